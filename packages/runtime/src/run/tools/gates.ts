import type {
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
