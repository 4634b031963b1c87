import type { ToolCall, ToolOutcome, ToolResultContent } from "@vellumai/plugin-api";
import { errorResult } from "../../log/blocks.js";
import { meantCall } from "../../log/deferred-call.js";
import type { CallProgress } from "../../log/turn.js";
import type { PendingCall } from "../../store/store.js";

/** A call's result, before `post-tool-use`. */
export interface Finished {
  readonly type: "finished";
  readonly result: ToolResultContent;
  readonly outcome: ToolOutcome;
  readonly yields?: boolean;
  /** Set if the tool threw or timed out. */
  readonly failure?: string;
  /** The gate whose `result` stood in for the tool. */
  readonly plugin?: string;
  /** The deferred tools that it makes known. */
  readonly reveals?: readonly string[];
  /** Whether it is to outlast compaction. */
  readonly keeps?: boolean;
}

/** The call, or its subagent, waits for an answer. */
interface Waiting {
  readonly type: "waiting";
  readonly calls: readonly PendingCall[];
}

/** The run was cancelled before the call had a result. */
export interface Interrupted {
  readonly type: "interrupted";
}

export type Ending = Finished | Waiting | Interrupted;

export const INTERRUPTED: Interrupted = { type: "interrupted" };

export function success(callId: string, text: string): Finished {
  const result = { type: "tool_result", tool_use_id: callId, content: text.toWellFormed() } as const;
  return { type: "finished", result: Object.freeze(result), outcome: "success" };
}

export function notRun(callId: string, reason: string): Finished {
  return { type: "finished", result: errorResult(callId, `Not run: ${reason}`), outcome: "not_executed" };
}

export function failed(callId: string, text: string, failure?: string): Finished {
  return { type: "finished", result: errorResult(callId, text), outcome: "error", failure };
}

export function callOf({ started, block }: CallProgress): ToolCall {
  return started ?? meantCall(block);
}
