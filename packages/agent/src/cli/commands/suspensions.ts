import type { Json } from "@vellumai/plugin-api";
import type { Runtime, Turn } from "@vellumai/runtime";
import { finishTurn } from "../follow-turn.js";
import type { Invocation } from "../invocation.js";
import { startAgentFor } from "../local-agent.js";
import { UsageError } from "../status.js";
import { print } from "../terminal/output.js";
import { describeSuspension } from "../terminal/turn-view.js";
import { printCalls } from "../waiting-calls.js";
import { localUser, openStore } from "../workspace/workspace.js";

export async function list(invocation: Invocation<{ conversation?: string }>): Promise<void> {
  const { conversation, json } = invocation.flags;
  const store = await openStore(invocation);
  const suspensions = await store.suspensions.list({ conversationId: conversation });
  const empty = "No call is suspended.";
  await printCalls(suspensions, { json, empty }, (call) => print(describeSuspension(call)));
}

export function resolve(
  invocation: Invocation<{ error?: boolean }>,
  id: string,
  text: string,
): Promise<number> {
  const given = invocation.flags.error ? { error: text } : { result: resultIn(text) };
  const options = { ...given, by: localUser(), signal: invocation.lifetime.signal };
  return answer(invocation, id, (runtime) => runtime.suspensions.resolve(id, options));
}

export function cancel(invocation: Invocation, id: string): Promise<number> {
  const { signal } = invocation.lifetime;
  return answer(invocation, id, (runtime) => runtime.suspensions.cancel(id, { signal }));
}

/** The agent starts before the answer is stored, so a bad flag cannot use the suspension up. */
async function answer(invocation: Invocation, id: string, give: (runtime: Runtime) => Turn): Promise<number> {
  const store = await openStore(invocation);
  const conversationId = (await store.suspensions.get(id))?.conversationId;
  const { runtime } = await startAgentFor(invocation, store, conversationId);
  return finishTurn(give(runtime), invocation);
}

function resultIn(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new UsageError(`The result begins as JSON does, but is not valid: ${(cause as Error).message}`);
  }
}
