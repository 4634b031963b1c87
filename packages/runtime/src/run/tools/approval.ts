import type { Approval, ApprovalGrant } from "@vellumai/plugin-api";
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
  const { conversationId, turnId, userId } = run.root.scope;
  const subagentId = run.depth === 0 ? null : run.scope.conversationId;
  const ids = { id: randomId(), conversationId, turnId, userId, subagentId };
  const approval = { ...request, ...ids, requestedAt: Date.now() };
  const deferral = frozenCopy({ approval, scopes, edited, parsed, toolVersion, gateData });
  run.log({ type: "deferred", ...deferral });
  return { type: "waiting", approvals: [deferral.approval] };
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
