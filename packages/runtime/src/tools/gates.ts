import type { ApprovalGrant, ToolCall, ToolDecision } from "@vellumai/plugin-api";
import { same } from "../history/plain.js";
import { dispatch } from "../hooks/dispatch.js";
import type { BoundHook } from "../hooks/pipeline.js";
import type { Run } from "../loop/run.js";

const APPROVE: ToolDecision = Object.freeze({ type: "approve" });

/** What one gate decided about the final call. */
export interface Opinion {
  readonly plugin: string;
  readonly decision: ToolDecision;
}

/** Asks every gate, then asks again each one that had not seen the final call. */
export async function askGates(
  run: Run,
  originalCall: ToolCall,
  grantFor: (plugin: string) => ApprovalGrant | null,
): Promise<{ call: ToolCall; opinions: Opinion[] }> {
  const { scope, options } = run;
  const workingDir = run.engine.workingDir(scope);
  const ask = (gate: BoundHook, call: ToolCall): ReturnType<typeof dispatch<"pre-tool-use">> => {
    const tool = run.plugins.catalog.get(call.name)?.info ?? null;
    const values = {
      conversationId: scope.conversationId,
      scope,
      callSite: options.callSite,
      isNonInteractive: options.isNonInteractive,
      messages: run.history.messages,
      riskLevel: tool?.riskLevel ?? "high",
      tool,
      workingDir,
      originalCall,
      approval: grantFor(gate.plugin),
      call,
      decision: APPROVE,
    };
    return dispatch(run, "pre-tool-use", values, { hooks: [gate] });
  };

  let call = originalCall;
  const answers: { gate: BoundHook; call: ToolCall; decision: ToolDecision }[] = [];
  for (const gate of run.pipeline.chains["pre-tool-use"]) {
    const { values } = await ask(gate, call);
    call = values.call;
    answers.push({ gate, call, decision: values.decision });
  }
  for (const answer of answers) {
    if (!same(answer.call, call)) answer.decision = (await ask(answer.gate, call)).values.decision;
  }
  return { call, opinions: answers.map(({ gate, decision }) => ({ plugin: gate.plugin, decision })) };
}
