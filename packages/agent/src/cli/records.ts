import type { Plugin } from "@vellumai/plugin-api";
import { createRuntime, type Provider, type Runtime } from "@vellumai/runtime";
import type { Invocation } from "./invocation.js";
import { terminalLogger } from "./terminal/logger.js";
import { openStore, type Workspace } from "./workspace/workspace.js";

const NO_MODEL: Provider = {
  name: "none",
  model: "none",
  sendMessage: () => Promise.reject(new Error("This command calls no model.")),
};

/** A runtime for reading and deleting. It needs no model, and has only the plugins that it is given. */
export async function openRecords(
  invocation: Invocation,
  workspace: Workspace,
  plugins: readonly Plugin[] = [],
): Promise<Runtime> {
  const runtime = await createRuntime({
    profiles: { main: { provider: NO_MODEL } },
    store: await openStore(invocation, workspace),
    plugins,
    logger: terminalLogger(),
    pluginDataDir: workspace.pluginDataDir,
  });
  invocation.lifetime.defer(() => runtime.close());
  return runtime;
}
