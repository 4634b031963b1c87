import type {
  ApprovalGrant,
  JsonObject,
  PreToolUseContext,
  ToolCall,
  ToolDecision,
} from "@vellumai/plugin-api";
import { messageOf } from "../../errors/errors.js";
import { dispatch } from "../../hooks/dispatch.js";
import type { BoundHook, HookSite } from "../../hooks/pipeline.js";
import { same } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import type { Tool } from "../../plugins/tool.js";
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
  readonly offered: Catalog;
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
interface Facts extends Pick<Question, "offered" | "originalCall"> {
  readonly options: Pick<Run["options"], "callSite" | "isNonInteractive" | "trustClass">;
  readonly messages: Run["history"]["messages"];
  readonly approval: ApprovalGrant | null;
}

export async function askGate(
  site: HookSite & Pick<Run, "engine" | "scope">,
  gate: BoundHook,
  call: ToolCall,
  { options, messages, offered, originalCall, approval }: Facts,
): Promise<Required<Opinion>> {
  const { scope, engine } = site;
  const tool = offered.get(call.name)?.info ?? null;
  const question = {
    conversationId: scope.conversationId,
    scope,
    callSite: options.callSite,
    isNonInteractive: options.isNonInteractive,
    trustClass: options.trustClass,
    messages,
    riskLevel: tool?.riskLevel ?? "high",
    tool,
    workingDir: engine.workingDir(scope),
    originalCall,
    approval,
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
  { originalCall, first, offered, parser }: Question,
  grantFor?: (plugin: string) => ApprovalGrant,
): Promise<Gated> {
  const facts = { options: run.options, messages: run.history.messages, offered, originalCall };
  const ask = (gate: BoundHook, call: ToolCall): Promise<Required<Opinion>> =>
    askGate(run, gate, call, { ...facts, approval: grantFor?.(gate.plugin) ?? null });

  const gates = run.pipeline.chains["pre-tool-use"];
  const opinions: Opinion[] = [];
  let parsed = first;
  for (const gate of gates) {
    const opinion = await ask(gate, parsed.call);
    opinions.push(opinion);
    if (opinion.call !== parsed.call) parsed = await parser.rewrite(parsed, opinion.call);
  }
  for (const [at, gate] of gates.entries()) {
    if (!same(opinions[at]?.call, parsed.call)) opinions[at] = await ask(gate, parsed.call);
  }
  const gateData = Object.freeze(opinions.flatMap(({ gateData }) => (gateData ? [gateData] : [])));
  return { parsed, tool: offered.get(parsed.call.name), opinions, gateData };
}

/** A tool's own `needsApproval`, as one more gate. Only `false` lets a call run unasked. */
export async function askTool(run: Run, { definition, info }: Tool, parsed: ParsedCall): Promise<Opinion> {
  const { signal, scope, ids, pipeline } = run;
  const ask = (): unknown =>
    typeof definition.needsApproval !== "function" ||
    definition.needsApproval(parsed.value as never, scope, parsed.call.id);
  let decision: ToolDecision;
  try {
    const callee = { plugin: info.plugin, tool: info.name };
    const ms = pipeline.services.timeoutMs;
    const isNeeded = await withDeadline(() => pipeline.services.enter(callee, ask, ids), { signal, ms });
    decision =
      isNeeded === false ? { type: "approve" } : { type: "defer", reason: `${info.name} needs approval.` };
  } catch (thrown) {
    throwIfCancelled(signal);
    decision = { type: "forbid", reason: `its needsApproval function failed: ${messageOf(thrown)}` };
  }
  return { plugin: info.plugin ?? "", decision };
}
