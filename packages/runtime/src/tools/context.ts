import type { RunScope, ToolContext, TrustClass } from "@vellumai/plugin-api";
import type { Run } from "../loop/run.js";
import { WithSignal } from "../waiting/with-signal.js";

export class CallContext extends WithSignal implements ToolContext {
  readonly conversationId: string;
  readonly workingDir: string;
  readonly trustClass: TrustClass;
  readonly requestId: string;
  readonly toolUseId: string;
  readonly isInteractive: boolean;
  readonly supportsDynamicUi: boolean;
  readonly scope: RunScope;
  readonly idempotencyKey: string;
  readonly onOutput: (chunk: string) => void;

  constructor(
    run: Run,
    toolUseId: string,
    attempt: { readonly signal: AbortSignal; readonly isOver: boolean },
  ) {
    super(attempt);
    const { scope, options } = run;
    this.conversationId = scope.conversationId;
    this.workingDir = run.engine.workingDir(scope);
    this.trustClass = options.trustClass;
    this.requestId = scope.turnId;
    this.toolUseId = toolUseId;
    this.isInteractive = !options.isNonInteractive;
    this.supportsDynamicUi = options.supportsDynamicUi;
    this.scope = scope;
    this.idempotencyKey = `${run.journal.lease.incarnation}:${run.state.round?.seq}:${toolUseId}`;
    this.onOutput = (chunk) => {
      if (attempt.isOver || run.pipeline.isGuarded("post-tool-use")) return;
      run.emit(Object.freeze({ type: "tool_output", ...run.ids, toolUseId, text: String(chunk) }));
    };
  }
}
