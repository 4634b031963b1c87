import type { ApprovalGrant, PreToolUseContext, ToolCall, ToolDecision } from "@vellumai/plugin-api";
import { dispatch } from "../../hooks/dispatch.js";
import type { BoundHook } from "../../hooks/pipeline.js";
import { same } from "../../log/plain.js";
import type { Catalog } from "../../plugins/catalog.js";
import type { Run } from "../run.js";

const APPROVE: ToolDecision = Object.freeze({ type: "approve" });

/** What one gate said of the final call. */
export interface Opinion {
  readonly plugin: string;
  readonly decision: ToolDecision;
  readonly result?: PreToolUseContext["result"];
}

export interface Question {
  readonly originalCall: ToolCall;
  /** What the first gate is asked about. */
  readonly call: ToolCall;
  readonly offered: Catalog;
  readonly grantFor?: (plugin: string) => ApprovalGrant;
}

/** Asks every gate, then asks again each one that had not seen the final call. */
export async function askGates(
  run: Run,
  { originalCall, call: first, offered, grantFor }: Question,
): Promise<{ call: ToolCall; opinions: Opinion[] }> {
  const { scope, options } = run;
  const ask = async (gate: BoundHook, call: ToolCall): Promise<Opinion & { call: ToolCall }> => {
    const tool = offered.get(call.name)?.info ?? null;
    const question = {
      conversationId: scope.conversationId,
      scope,
      callSite: options.callSite,
      isNonInteractive: options.isNonInteractive,
      trustClass: options.trustClass,
      messages: run.state.history.messages,
      riskLevel: tool?.riskLevel ?? "high",
      tool,
      workingDir: run.engine.workingDir(scope),
      originalCall,
      approval: grantFor?.(gate.plugin) ?? null,
      call,
      decision: APPROVE,
      result: null,
    };
    const { values } = await dispatch(run, "pre-tool-use", question, { hooks: [gate] });
    return { plugin: gate.plugin, call: values.call, decision: values.decision, result: values.result };
  };

  const gates = run.pipeline.chains["pre-tool-use"];
  const opinions: (Opinion & { call: ToolCall })[] = [];
  for (const gate of gates) opinions.push(await ask(gate, opinions.at(-1)?.call ?? first));
  const call = opinions.at(-1)?.call ?? first;
  for (const [at, gate] of gates.entries()) {
    if (!same(opinions[at]?.call, call)) opinions[at] = await ask(gate, call);
  }
  return { call, opinions };
}
