import type { Approval, ApprovalGrant, Suspension } from "@vellumai/plugin-api";
import { digest, randomId } from "../../log/ids.js";
import { frozenCopy, same } from "../../log/plain.js";
import type { Deferral } from "../../log/turn.js";
import type { Answer } from "../../store/store.js";
import type { Run } from "../run.js";
import type { Gated, Opinion } from "./gates.js";
import type { Ending } from "./results.js";
import type { ApprovalRequest } from "./verdict.js";

/** Logs a call that must wait for a person's answer. */
export function requestApproval(
  run: Run,
  request: ApprovalRequest & Pick<Approval, "call">,
  { scopes, edited, parsed, toolVersion, gateData }: Omit<Deferral, "approval">,
): Ending {
  const approval = { ...request, id: randomId(), ...placeOf(run, run.engine.limits.approvalTimeoutMs) };
  const deferral = frozenCopy({ approval, scopes, edited, parsed, toolVersion, gateData });
  run.log({ type: "deferred", ...deferral });
  return { type: "waiting", calls: [deferral.approval] };
}

/** Where and when a call waits, which approvals and suspensions have in common. */
export function placeOf(
  { root, depth, scope }: Run,
  expiresInMs = Infinity,
): Omit<Suspension, "id" | "call" | "data" | "resolver" | "isClient"> {
  const { conversationId, turnId, userId } = root.scope;
  const subagentId = depth === 0 ? null : scope.conversationId;
  const requestedAt = Date.now();
  const expiresAt = Number.isFinite(expiresInMs) ? requestedAt + Math.ceil(expiresInMs) : undefined;
  return { conversationId, turnId, userId, subagentId, requestedAt, expiresAt };
}

/** An approver's edit was refused, so the call that they were asked about waits again. */
export function askAgain(run: Run, deferral: Deferral, refusal: string): Ending {
  const asked = deferral.approval.reason.replace(/ \(The edited input was refused: .*/s, "");
  const reason = `${asked} (The edited input was refused: ${refusal})`;
  return requestApproval(run, { ...deferral.approval, reason }, deferral);
}

/** What a yes is bound to, besides the call. */
export function bindingOf({ tool, gateData }: Gated): Pick<Deferral, "toolVersion" | "gateData"> {
  return {
    toolVersion: digest(JSON.stringify([tool?.digest, tool?.info])),
    gateData: digest(JSON.stringify(gateData)),
  };
}

/** A demand to ask again, if the tool or what the gates tell it has changed since the person was asked. */
export function outdatedBy(deferral: Deferral, gated: Gated, isEdited: boolean): Opinion | null {
  const { approval, toolVersion, gateData } = deferral;
  const now = bindingOf(gated);
  // An approval from an earlier release has only its call to go by.
  const isSame = toolVersion
    ? toolVersion === now.toolVersion && (isEdited || gateData === now.gateData)
    : isEdited || same(gated.parsed.call, approval.call);
  if (isSame) return null;
  const isAskedAnyway = gated.opinions.some(({ decision }) => decision.type === "defer");
  const approver = isAskedAnyway ? undefined : (approval.approver ?? undefined);
  const reason = "What this call would do has changed since it was approved.";
  return { plugin: "", decision: { type: "defer", reason, approver } };
}

/** The yes as each gate is told of it. */
export function grantsOf({ by, remember }: Answer, deferral: Deferral): (plugin: string) => ApprovalGrant {
  const scopes = new Map(Object.entries(deferral.scopes));
  return (plugin) => Object.freeze({ by, remember, scope: scopes.get(plugin) ?? deferral.approval.scope });
}
