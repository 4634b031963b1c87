import type { PendingCall, TurnResult } from "@vellumai/runtime";
import type { Invocation } from "./invocation.js";
import { showApproval } from "./terminal/approval-view.js";
import { localTime, note, print, printJson } from "./terminal/output.js";

/** Prints the commands that answer these calls. */
export async function explainWaiting(
  { approvals, suspensions }: Pick<TurnResult, "approvals" | "suspensions">,
  invocation: Invocation,
): Promise<void> {
  const suggest = (...words: string[]): void =>
    note(`  vellum-agent ${[...words, ...flagsToRepeat(invocation)].map(quoted).join(" ")}`, null);
  for (const approval of approvals) {
    await showApproval(approval);
    const as = approval.approver ? ["--as", approval.approver] : [];
    for (const answer of ["approve", "decline"]) suggest("approvals", answer, approval.id, ...as);
  }
  for (const { id } of suspensions) suggest("suspensions", "resolve", id, "RESULT");
}

/** What the answering process needs to be the same agent. A database URL may hold a password, and is left out. */
function flagsToRepeat({ flags, workspace: { dir, sources } }: Invocation): string[] {
  const values = {
    "--workspace": flags.workspace && dir,
    "--database": flags.database && "DATABASE_URL",
    "--model": flags.model,
    "--base-url": flags.baseUrl,
    "--api-key-env": flags.apiKeyEnv,
    "--max-input-tokens": flags.maxInputTokens?.toString(),
    "--profile": flags.profile,
    "--plugin": sources.paths,
    "--skills": sources.skills.slice(0, flags.skills?.length ?? 0),
    "--record": flags.record,
    "--allow": flags.allow,
    "--deny": flags.deny,
    "--read-only": flags.readOnly,
    "--sandbox": flags.sandbox,
  };
  return Object.entries(values).flatMap(([flag, value]) =>
    value === true ? flag : [value || []].flat().flatMap((one) => [flag, one]),
  );
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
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
