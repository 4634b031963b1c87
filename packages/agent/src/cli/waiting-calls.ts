import type { PendingCall, TurnResult } from "@vellumai/runtime";
import { commandLine } from "./command-line.js";
import type { Invocation } from "./invocation.js";
import { showApproval } from "./terminal/approval-view.js";
import { localTime, note, print, printJson } from "./terminal/output.js";

/** Prints the commands that answer these calls. */
export async function explainWaiting(
  { approvals, suspensions }: Pick<TurnResult, "approvals" | "suspensions">,
  invocation: Invocation,
): Promise<void> {
  const suggest = (...words: string[]): void => note(commandLine(words, invocation), null);
  for (const approval of approvals) {
    await showApproval(approval);
    const as = approval.approver ? ["--as", approval.approver] : [];
    for (const answer of ["approve", "decline"]) suggest("approvals", answer, approval.id, ...as);
  }
  for (const { id } of suspensions) suggest("suspensions", "resolve", id, "RESULT");
}

/** Prints calls as JSON lines, or each under a heading. */
export async function printCalls<Call extends PendingCall>(
  calls: readonly Call[],
  { json, empty }: { json?: boolean; empty: string },
  show: (call: Call) => Promise<void> | void,
): Promise<void> {
  if (json) return calls.forEach(printJson);
  if (calls.length === 0) note(empty);
  for (const call of calls) {
    const { id, conversationId, requestedAt, expiresAt } = call;
    const expiry = expiresAt === undefined ? "" : `  until ${localTime(expiresAt)}`;
    print(`${id}  ${localTime(requestedAt)}${expiry}  conversation ${conversationId}`, "bold");
    await show(call);
  }
}
