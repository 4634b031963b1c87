import { Chat } from "../chat.js";
import { explainPending } from "../follow-turn.js";
import type { Invocation } from "../invocation.js";
import { startAgentFor } from "../local-agent.js";
import { Status } from "../status.js";
import { LineReader } from "../terminal/line-reader.js";
import { note, print } from "../terminal/output.js";
import { configuredModels, howToConfigure } from "../workspace/models.js";
import { findWorkspace, openStore } from "../workspace/workspace.js";

export async function chat(invocation: Invocation<{ conversation?: string }>): Promise<number | void> {
  const { flags, lifetime } = invocation;
  const workspace = await findWorkspace(flags);
  const [active] = configuredModels(flags, workspace).values();
  if (!active) {
    print(`${howToConfigure(workspace)}\n`);
    return (await import("./tour.js")).tour(invocation);
  }

  const store = await openStore(invocation, workspace);
  const runtime = await startAgentFor(invocation, workspace, store, flags.conversation);
  const reader = new LineReader(lifetime.signal);
  lifetime.defer(() => reader.close());
  if (reader.isTerminal) note(`${active.model}, in ${process.cwd()}. /help lists the commands.`);

  const session = new Chat(runtime, reader, lifetime.signal, flags.conversation);
  const hadFailure = await session.run();
  const { conversationId } = session;
  const pending = await runtime.approvals.list({ conversationId });
  await explainPending(pending, flags, workspace);
  if (await runtime.conversations.get(conversationId)) note(`(conversation ${conversationId})`);

  if (lifetime.signal.aborted) return lifetime.stopped;
  if (pending.length > 0) return Status.awaitingApproval;
  return hadFailure && !reader.isTerminal ? Status.failed : Status.ok;
}
