import { createRuntime, type Runtime, type RuntimeOptions, type Store } from "@vellumai/runtime";
import { type DefaultPluginOptions, defaultPlugins } from "./default-plugins.js";
import { type ModelOptions, resolveProfiles } from "./models/profiles.js";
import { withGateRequired } from "./replacements.js";
import { storeAt } from "./store-at.js";

/** Everything that `createRuntime` takes, with shorter ways to name a model and a store. */
export interface AgentOptions
  extends Omit<RuntimeOptions, "profiles" | "store">,
    ModelOptions,
    Pick<DefaultPluginOptions, "defaults" | "mcpServers" | "skills" | "sandbox"> {
  /** A store, the path of a SQLite file or a `postgres://` URL. In memory by default. */
  store?: Store | string;
}

/** Creates a runtime with the default plugins, which run before those in `plugins`. */
export async function createAgent(options: AgentOptions): Promise<Runtime> {
  const { model, baseUrl, apiKey, maxInputTokens, profiles, ...others } = options ?? {};
  const { defaults, mcpServers, skills, sandbox, store, ...rest } = others;
  const { plugins = [], workingDir } = rest;
  const [resolved, builtIn, opened] = await Promise.all([
    resolveProfiles({ model, baseUrl, apiKey, maxInputTokens, profiles }),
    defaultPlugins({ defaults, mcpServers, skills, sandbox, workingDir, plugins }),
    typeof store === "string" ? storeAt(store) : store,
  ]);
  return createRuntime({
    ...rest,
    profiles: resolved,
    store: opened,
    plugins: [...builtIn, ...withGateRequired(plugins)],
  });
}
