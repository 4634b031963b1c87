import type { ToolContext } from "@vellumai/plugin-api";
import type { Run } from "../loop/run.js";
import type { Tool } from "../plugins/tool.js";
import type { Deadline } from "../waiting/deadline.js";

export function contextFor(run: Run, tool: Tool, toolUseId: string, deadline: Deadline): ToolContext {
  const { scope, options } = run;
  return {
    host: run.plugins.hostOf(tool),
    conversationId: scope.conversationId,
    workingDir: run.engine.workingDir(scope),
    trustClass: options.trustClass,
    requestId: scope.turnId,
    toolUseId,
    signal: deadline.signal,
    isInteractive: !options.isNonInteractive,
    supportsDynamicUi: options.supportsDynamicUi,
    scope,
    idempotencyKey: `${run.journal.lease.incarnation}:${run.state.round?.seq}:${toolUseId}`,
    onOutput(chunk) {
      if (deadline.isOver || run.pipeline.isGuarded("post-tool-use")) return;
      run.emit(Object.freeze({ type: "tool_output", ...run.ids, toolUseId, text: String(chunk) }));
    },
  };
}
