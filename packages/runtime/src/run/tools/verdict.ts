import type { Approval, ToolDecision } from "@vellumai/plugin-api";
import type { Opinion } from "./gates.js";

export type ApprovalRequest = Pick<Approval, "reason" | "scope" | "approver" | "rejections" | "canRemember">;

/** `scopes` has each deferring plugin's own label, to hand back to it with the answer. */
type Verdict =
  | { readonly type: "run" }
  | { readonly type: "refuse"; readonly reason: string }
  | { readonly type: "ask"; readonly request: ApprovalRequest; readonly scopes: Record<string, string> };

type Decision<Type> = Extract<ToolDecision, { type: Type }> & { plugin: string };

/** The precedence table. After a person's yes, only `forbid` still counts. */
export function verdictOf(opinions: readonly Opinion[], isApproved: boolean, userId: string | null): Verdict {
  if (opinions.every(({ decision }) => decision.type === "approve")) return { type: "run" };
  const decisions = opinions.map(({ plugin, decision }) => ({ ...decision, plugin }));
  const all = <Type extends ToolDecision["type"]>(type: Type): Decision<Type>[] =>
    decisions.filter((decision): decision is Decision<Type> => decision.type === type);
  const [forbids, defers, rejections] = [all("forbid"), all("defer"), all("reject")];

  if (forbids.length > 0) return { type: "refuse", reason: joinReasons(forbids) };
  if (isApproved) return { type: "run" };
  const objections = rejections.map(({ reason }) => reason);
  if (defers.length > 0) return approvalFor(defers, objections, userId);
  const isRejected = rejections.length > 0 && all("consent").length === 0;
  return isRejected ? { type: "refuse", reason: joinReasons(rejections) } : { type: "run" };
}

function approvalFor(defers: Decision<"defer">[], rejections: string[], userId: string | null): Verdict {
  const approvers = defers.flatMap(({ approver }) => approver ?? []);
  const strangers = [...new Set(approvers)].filter((approver) => approver !== userId);
  // "operator" asks only for someone other than the user, which any named approver is.
  const others = strangers.length > 1 ? strangers.filter((approver) => approver !== "operator") : strangers;
  if (others.length > 1) {
    const reason = `it needs the approval of ${others.join(" and ")}, and a call can have only one approver.`;
    return { type: "refuse", reason };
  }
  const scoped = defers.filter(({ scope }) => scope !== undefined);
  const request = {
    reason: joinReasons(defers),
    scope: [...new Set(scoped.map(({ scope }) => scope))].join("; ") || null,
    approver: others[0] ?? approvers[0] ?? null,
    rejections,
    canRemember: defers.every(({ canRemember }) => canRemember),
  };
  const scopes = Object.fromEntries(scoped.map(({ plugin, scope }) => [plugin, scope as string]));
  return { type: "ask", request, scopes };
}

/** Whether the approval of `asked` also covers the new request that the approver's edit caused. */
export function isCovered({ approver, rejections }: ApprovalRequest, asked: Approval): boolean {
  const isSameApprover = approver === null || approver === (asked.approver ?? asked.userId);
  return isSameApprover && rejections.every((reason) => asked.rejections.includes(reason));
}

function joinReasons(decisions: readonly { reason: string }[]): string {
  return decisions.map(({ reason }) => reason).join("; ");
}
