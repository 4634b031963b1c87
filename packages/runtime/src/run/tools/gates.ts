import type {
  Approval,
  ApprovalGrant,
  JsonObject,
  PreToolUseContext,
  ToolCall,
  ToolDecision,
} from "@vellumai/plugin-api";
import { messageOf } from "../../errors/errors.js";
import type { HookValues } from "../../hooks/definitions.js";
import { dispatch } from "../../hooks/dispatch.js";
import type { BoundHook, HookSite } from "../../hooks/pipeline.js";
import { same } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import type { Tool } from "../../plugins/tool.js";
import type { TurnOptions } from "../../store/store.js";
import { throwIfCancelled } from "../../waiting/cancellation.js";
import { withDeadline } from "../../waiting/deadline.js";
import type { Run } from "../run.js";
import type { CallParser, ParsedCall } from "./parse-call.js";

const APPROVE: ToolDecision = Object.freeze({ type: "approve" });

/** What one gate said of the final call. */
export interface Opinion extends Partial<Pick<PreToolUseContext, "call" | "result" | "gateData">> {
  readonly plugin: string;
  readonly decision: ToolDecision;
}

interface Question {
  readonly originalCall: ToolCall;
  /** What the first gate is asked about. */
  readonly first: ParsedCall;
  readonly parser: CallParser;
}

/** The final call, and what the gates said of it. */
export interface Gated {
  readonly parsed: ParsedCall;
  readonly tool: Tool | undefined;
  readonly opinions: Opinion[];
  readonly gateData: readonly JsonObject[];
}

/** What a gate is told besides the call. */
interface Facts extends Pick<HookValues<"pre-tool-use">, "originalCall" | "messages"> {
  readonly options: Pick<TurnOptions, "callSite" | "isNonInteractive" | "trustClass">;
  readonly offered: Catalog;
  readonly grantFor?: (plugin: string) => ApprovalGrant;
}

export async function askGate(
  site: HookSite & Pick<Run, "engine" | "scope">,
  gate: BoundHook,
  call: ToolCall,
  facts: Facts,
): Promise<Opinion> {
  const { options, messages, offered, originalCall, grantFor } = facts;
  const tool = offered.get(call.name)?.info ?? null;
  const question = {
    callSite: options.callSite,
    isNonInteractive: options.isNonInteractive,
    trustClass: options.trustClass,
    messages,
    riskLevel: tool?.riskLevel ?? "high",
    tool,
    workingDir: site.engine.workingDir(site.scope),
    originalCall,
    approval: grantFor?.(gate.plugin) ?? null,
    call,
    decision: APPROVE,
    result: null,
    gateData: null,
  };
  const { values } = await dispatch(site, "pre-tool-use", question, { hooks: [gate] });
  const { decision, result, gateData } = values;
  return { plugin: gate.plugin, call: values.call, decision, result, gateData };
}

/** Asks every gate, parsing each rewrite, then asks again each one that had not seen the final call. */
export async function askGates(
  run: Run,
  { originalCall, first, parser }: Question,
  grantFor?: (plugin: string) => ApprovalGrant,
): Promise<Gated> {
  const { offered } = parser;
  const facts = { options: run.options, messages: run.history.messages, offered, originalCall, grantFor };

  const gates = run.pipeline.chains["pre-tool-use"];
  const opinions: Opinion[] = [];
  let parsed = first;
  for (const gate of gates) {
    const opinion = await askGate(run, gate, parsed.call, facts);
    opinions.push(opinion);
    if (opinion.call && opinion.call !== parsed.call) parsed = await parser.rewrite(parsed, opinion.call);
  }
  for (const [at, gate] of gates.entries()) {
    if (!same(opinions[at]?.call, parsed.call)) opinions[at] = await askGate(run, gate, parsed.call, facts);
  }
  const gateData = Object.freeze(opinions.flatMap(({ gateData }) => (gateData ? [gateData] : [])));
  return { parsed, tool: offered.get(parsed.call.name), opinions, gateData };
}

/** A tool's own `needsApproval`, as one more gate. Only `false` lets a call run unasked. */
export async function askTool(run: Run, { definition, info }: Tool, parsed: ParsedCall): Promise<Opinion> {
  const { signal, scope, ids, engine } = run;
  const plugin = info.plugin ?? "";
  const ask = (): unknown =>
    typeof definition.needsApproval !== "function" ||
    definition.needsApproval(parsed.value as never, scope, parsed.call.id);
  try {
    const enter = (): unknown => engine.enter({ plugin: info.plugin, tool: info.name }, ask, ids);
    const isNeeded = await withDeadline(enter, { signal, ms: engine.limits.hookTimeoutMs });
    if (isNeeded === false) return { plugin, decision: APPROVE };
    return { plugin, decision: { type: "defer", reason: `${info.name} needs approval.` } };
  } catch (thrown) {
    throwIfCancelled(signal);
    const reason = `its needsApproval function failed: ${messageOf(thrown)}`;
    return { plugin, decision: { type: "forbid", reason } };
  }
}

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
