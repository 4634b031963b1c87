import { finishTurn } from "../follow-turn.js";
import type { Invocation } from "../invocation.js";
import { startAgentFor } from "../local-agent.js";
import { UsageError } from "../status.js";
import { note } from "../terminal/output.js";
import { findWorkspace, openStore, type Workspace } from "../workspace/workspace.js";

const MAX_PROMPT_BYTES = 32 << 20;

export async function run(
  invocation: Invocation<{ conversation?: string; json?: boolean }>,
  words: readonly string[],
): Promise<number> {
  const { flags, lifetime } = invocation;
  const workspace = await findWorkspace(flags);
  const prompt = await lifetime.unlessStopped(readPrompt(words, workspace));
  const store = await openStore(invocation, workspace);
  const runtime = await startAgentFor(invocation, workspace, store, flags.conversation);

  const { conversation: conversationId } = flags;
  const status = conversationId && (await runtime.conversations.get(conversationId))?.status;
  if (status === "running") note("(this follows the conversation's unfinished turn)");
  if (status === "awaiting_approval")
    note("(this declines the calls that wait for you, and follows any that wait for others)");
  const turn = runtime.send({ conversationId, prompt, whenBusy: "wait", signal: lifetime.signal });
  const exitStatus = await finishTurn(turn, invocation, workspace);
  if (!conversationId && !flags.json) note(`(conversation ${(await turn.accepted).conversationId})`);
  return exitStatus;
}

export async function resume(
  invocation: Invocation<{ json?: boolean }>,
  id?: string,
): Promise<number | void> {
  const workspace = await findWorkspace(invocation.flags);
  const store = await openStore(invocation, workspace);
  const ids = id === undefined ? (await store.conversations.unattended()).map((found) => found.id) : [id];
  const [conversationId] = ids;
  if (conversationId === undefined) {
    return note("Nothing is interrupted. A turn counts as alive for some seconds after its process dies.");
  }
  if (ids.length > 1) throw new UsageError(`Name the conversation to resume:\n  ${ids.join("\n  ")}`);

  const runtime = await startAgentFor(invocation, workspace, store, conversationId);
  const { signal } = invocation.lifetime;
  return finishTurn(runtime.resume(conversationId, { signal }), invocation, workspace);
}

/** Stdin is read only when asked for, since a caller may leave it open for ever. */
async function readPrompt(words: readonly string[], { config }: Workspace): Promise<string> {
  const parts = [words.filter((word) => word !== "-").join(" ")];
  if (words.includes("-") || (words.length === 0 && !process.stdin.isTTY)) {
    const { readText } = await import("../read-text.js");
    const text = await readText(process.stdin, "stdin", config.limits?.maxPromptBytes ?? MAX_PROMPT_BYTES);
    parts.push(text.replace(/\r?\n$/, ""));
  }
  const prompt = parts.filter(Boolean).join("\n\n");
  if (prompt.trim() === "") throw new UsageError("The prompt is empty. Give it as an argument or on stdin.");
  return prompt;
}
