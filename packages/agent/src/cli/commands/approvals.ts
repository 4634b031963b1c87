import type { ResolveOptions } from "@vellumai/runtime";
import { finishTurn } from "../follow-turn.js";
import type { Invocation } from "../invocation.js";
import { directoryIn, startAgentFor } from "../local-agent.js";
import { UsageError } from "../status.js";
import { showApproval } from "../terminal/approval-view.js";
import { print } from "../terminal/output.js";
import { printCalls } from "../waiting-calls.js";
import { localUser, openStore } from "../workspace/workspace.js";

type Answering = Invocation<{ as?: string; remember?: boolean; message?: string }>;

export async function list(invocation: Invocation<{ conversation?: string }>): Promise<void> {
  const { conversation, json } = invocation.flags;
  const store = await openStore(invocation);
  const approvals = await store.approvals.list({ conversationId: conversation });
  await printCalls(approvals, { json, empty: "Nothing waits for approval." }, async (approval) => {
    const found = await store.conversations.get(approval.conversationId);
    await showApproval(approval, directoryIn(found?.metadata), print);
  });
}

export function approve(invocation: Answering, id: string): Promise<number> {
  return answer(invocation, id, { approve: true, remember: invocation.flags.remember });
}

export function decline(invocation: Answering, id: string): Promise<number> {
  return answer(invocation, id, { approve: false, message: invocation.flags.message });
}

/** The agent starts before the answer is stored, so a bad flag cannot use the approval up. */
async function answer(invocation: Answering, id: string, options: ResolveOptions): Promise<number> {
  const { flags, lifetime } = invocation;
  const store = await openStore(invocation);
  const approval = await store.approvals.get(id);
  const by = flags.as ?? localUser();
  if (approval?.approver && approval.approver !== by) {
    throw new UsageError(`This is for ${approval.approver} to answer. If that is you, say so with --as.`);
  }
  if (options.remember && approval && !approval.canRemember) {
    throw new UsageError("This call has to be approved each time. Leave out --remember.");
  }
  const { runtime } = await startAgentFor(invocation, store, approval?.conversationId);
  const turn = runtime.approvals.resolve(id, { ...options, by, signal: lifetime.signal });
  return finishTurn(turn, invocation);
}
