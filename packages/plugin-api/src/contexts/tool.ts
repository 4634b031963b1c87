import type { ContentBlock, JsonObject, Message, ToolResultContent } from "../messages.js";
import type { LLMCallSite, RunError, Usage } from "../models.js";
import type {
  ApprovalGrant,
  RiskLevel,
  ToolCall,
  ToolDecision,
  ToolExecutionResult,
  ToolInfo,
  ToolOutcome,
  TrustClass,
} from "../tools.js";
import type { RunHookContext } from "./base.js";

/** `pre-tool-use`: the gate. Every call of a reply is gated before any runs, and a failure ends the run. */
export interface PreToolUseContext extends RunHookContext {
  /** The call site of the reply that made the call. */
  readonly callSite: LLMCallSite | null;
  /** True when nobody is there to answer. */
  readonly isNonInteractive: boolean;
  /** As the caller of `send` gave it; `unknown` by default. */
  readonly trustClass: TrustClass;
  /** The model history, ending with the reply that made the call. */
  readonly messages: ReadonlyArray<Message>;
  /** The risk of the tool that `call` now names; `high` if there is no such tool. */
  readonly riskLevel: RiskLevel;
  /** The tool that `call` now names, or null if there is none. */
  readonly tool: ToolInfo | null;
  /** The `workingDir` that the tool will get. */
  readonly workingDir: string;
  /** The call as the model meant it: mended if it had a slip, and parsed by its tool's schema. */
  readonly originalCall: Readonly<ToolCall>;
  /** The answer when resuming after a yes; otherwise null. */
  readonly approval: ApprovalGrant | null;
  /** The call to run, with input that fits its tool's schema. If a later gate rewrites it, this one is asked again about the final call. */
  call: ToolCall;
  /** This gate's own verdict. It starts as `approve`, so no gate can erase another's. */
  decision: ToolDecision;
  /** Stands in for running the tool, if the final call would have run. It starts as null; the first gate's wins. */
  result: string | ToolExecutionResult | null;
  /** Facts for the tool, which neither the model nor the approver sees. If they change after a yes, it is asked for again. */
  gateData: JsonObject | null;
}

/**
 * `tool-output`: on a running tool's progress, which is shown and never stored. While a critical plugin has
 * `post-tool-use` but not this hook, no progress is shown at all.
 */
export interface ToolOutputContext extends RunHookContext {
  /** The call after every rewrite. */
  readonly call: Readonly<ToolCall>;
  /** What this plugin held back last time, followed by what is new. */
  text: string;
  /** How much of the end of `text` waits for the next call. Starts at 0, and never splits a character. */
  hold: number;
  /** True on the last call, which holds nothing back. There is none if the tool throws or is cut short. */
  readonly isFinal: boolean;
}

/** `post-tool-use`: once an attempt, in call order, before it is shown or stored. */
export interface PostToolUseContext extends RunHookContext {
  /** The model history, ending with the reply that made the call. */
  readonly messages: ReadonlyArray<Message>;
  /** The model that made the call, as the provider reported it. */
  readonly model: string;
  /** The call site of that reply. */
  readonly callSite: LLMCallSite | null;
  /** True unless the caller said otherwise. */
  readonly supportsDynamicUi: boolean;
  /** The context window of the profile that made the call. */
  readonly maxInputTokens: number;
  /** The call after every rewrite. */
  readonly call: Readonly<ToolCall>;
  /** How it ended. The text of a `not_executed` result starts with `Not run:`. */
  readonly outcome: ToolOutcome;
  /** The plugin whose `result` stood in for the tool, or null. */
  readonly resultFrom: string | null;
  /** Counts from 1. */
  readonly attempt: number;
  /** True if the tool ran, is `idempotent` or `readOnly`, and has had fewer than three attempts. */
  readonly canRetry: boolean;
  /** The result to store and send. Its `tool_use_id` is fixed. */
  toolResponse: ToolResultContent;
  /** Text for the model alone, sent after the batch's results. It reaches no event or transcript. */
  additionalContext: string | null;
  /** Drops this result and runs the same call again, if `canRetry`. Only the last result is stored. */
  retry: boolean;
}

/** A settled reply. */
export interface Completion {
  /** The blocks, after `post-model-call`. */
  readonly content: ReadonlyArray<ContentBlock>;
  /** The model, as the provider reported it. */
  readonly model: string;
  /** The provider's word for why the reply ended. */
  readonly stopReason: string | null;
  readonly usage: Usage;
  /** The vendor's explanation, if the model declined to answer. */
  readonly refusal?: string;
}

/** What `post-event` reports. `tool_failed` means that the tool threw or timed out. */
export type PostEventStage =
  | { readonly type: "model_completed"; readonly completion: Completion }
  | { readonly type: "model_failed"; readonly error: RunError }
  | { readonly type: "tool_completed"; readonly call: Readonly<ToolCall>; readonly outcome: ToolOutcome }
  | { readonly type: "tool_failed"; readonly call: Readonly<ToolCall>; readonly reason: string };

/** `post-event`: read-only and awaited, after the effect is stored. */
export interface PostEventContext extends RunHookContext {
  readonly stage: PostEventStage;
}
