import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_LIMITS, type Store } from "@vellumai/runtime";
import { finishTurn } from "../follow-turn.js";
import type { Invocation } from "../invocation.js";
import { startAgentFor } from "../local-agent.js";
import { UsageError } from "../status.js";
import { note } from "../terminal/output.js";
import { openStore, type Workspace } from "../workspace/workspace.js";

const POLL_MS = 250;

export async function run(
  invocation: Invocation<{ conversation?: string }>,
  words: readonly string[],
): Promise<number> {
  const { flags, lifetime, workspace } = invocation;
  const prompt = await lifetime.unlessStopped(readPrompt(words, workspace));
  const store = await openStore(invocation);
  const { runtime } = await startAgentFor(invocation, store, flags.conversation);

  const { conversation: conversationId } = flags;
  const status = conversationId && (await runtime.conversations.get(conversationId))?.status;
  if (status === "running") note("(this follows the conversation's unfinished turn)");
  if (status === "awaiting_approval") {
    note("(this declines the calls that wait for you, and follows any that wait for others)");
  }
  const turn = runtime.send({ conversationId, prompt, whenBusy: "wait", signal: lifetime.signal });
  const exitStatus = await finishTurn(turn, invocation);
  if (!conversationId && !flags.json) note(`(conversation ${(await turn.accepted).conversationId})`);
  return exitStatus;
}

export async function resume(invocation: Invocation, id?: string): Promise<number | void> {
  const store = await openStore(invocation);
  const { signal } = invocation.lifetime;
  const { leaseMs = DEFAULT_LIMITS.leaseMs } = invocation.workspace.config.limits ?? {};
  const lapsed = await interrupted(store, id, leaseMs, signal);
  const ids = id === undefined ? lapsed : [id];
  const [conversationId] = ids;
  if (conversationId === undefined) return note("Nothing is interrupted.");
  if (ids.length > 1) throw new UsageError(`Name the conversation to resume:\n  ${ids.join("\n  ")}`);

  const { runtime } = await startAgentFor(invocation, store, conversationId);
  return finishTurn(runtime.resume(conversationId, { signal }), invocation);
}

/** A process that has just died looks alive until its lease expires, so this waits that long for one. */
async function interrupted(
  { conversations }: Store,
  id: string | undefined,
  leaseMs: number,
  signal: AbortSignal,
): Promise<string[]> {
  const deadline = performance.now() + leaseMs + POLL_MS;
  for (let isFirst = true; ; isFirst = false) {
    const isLast = performance.now() > deadline;
    const ids = (await conversations.unattended()).flatMap((found) => (found.tenantId ? [] : found.id));
    if (isLast || ids.some((other) => id === undefined || other === id)) return ids;
    const recent =
      id === undefined ? await conversations.list({ limit: 100 }) : [await conversations.get(id)];
    if (!recent.some((found) => found?.status === "running")) return [];
    if (isFirst) {
      note(`(waiting up to ${Math.ceil(leaseMs / 1000)} s, to be sure that the turn's process is dead)`);
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Stdin is read only when asked for, since a caller may leave it open for ever. */
async function readPrompt(words: readonly string[], { config }: Workspace): Promise<string> {
  const parts = [words.filter((word) => word !== "-").join(" ")];
  if (words.includes("-") || (words.length === 0 && !process.stdin.isTTY)) {
    const { readText } = await import("../read-text.js");
    const { maxPromptBytes = DEFAULT_LIMITS.maxPromptBytes } = config.limits ?? {};
    const text = await readText(process.stdin, "stdin", maxPromptBytes);
    parts.push(text.replace(/\r?\n$/, ""));
  }
  const prompt = parts.filter(Boolean).join("\n\n");
  if (prompt.trim() === "") throw new UsageError("The prompt is empty. Give it as an argument or on stdin.");
  return prompt;
}
