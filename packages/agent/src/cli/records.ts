import type { Plugin } from "@vellumai/plugin-api";
import { type ConversationInfo, createRuntime, type Provider, type Runtime } from "@vellumai/runtime";
import type { Invocation } from "./invocation.js";
import { terminalLogger } from "./terminal/logger.js";
import { excerpt } from "./terminal/printable.js";
import { textOf } from "./terminal/turn-view.js";
import { openStore } from "./workspace/workspace.js";

const NO_MODEL: Provider = {
  name: "none",
  model: "none",
  sendMessage: () => Promise.reject(new Error("This command calls no model.")),
};

/** A runtime for reading and deleting. It needs no model, and has only the plugins that it is given. */
export async function openRecords(invocation: Invocation, plugins: readonly Plugin[] = []): Promise<Runtime> {
  const runtime = await createRuntime({
    profiles: { main: { provider: NO_MODEL } },
    store: await openStore(invocation),
    plugins,
    logger: terminalLogger(),
    pluginDataDir: invocation.workspace.pluginDataDir,
  });
  invocation.lifetime.defer(() => runtime.close());
  return runtime;
}

/** A conversation that was given no title has the start of its first message. */
export function withTitles(
  conversations: Runtime["conversations"],
  found: readonly ConversationInfo[],
): Promise<(ConversationInfo & { title: string })[]> {
  const titled = found.map(async (conversation) => {
    const [first] = await conversations.events(conversation.id, { types: ["message"], limit: 1 });
    const text = first?.type === "message" && !first.isHidden ? textOf(first.message.content) : "";
    const { title } = conversation.metadata;
    return { ...conversation, title: excerpt(typeof title === "string" ? title : text, 60) };
  });
  return Promise.all(titled);
}
