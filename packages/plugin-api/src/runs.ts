import type { JsonObject } from "./messages.js";

/**
 * Types the `context` of `send` and of every scope. Add your fields by declaration merging:
 * `declare module "@vellumai/plugin-api" { interface CallerContext { locale: string } }`.
 */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be merged into
export interface CallerContext {}

/**
 * Where and for whom a hook or tool is running. One object serves a whole run, so it can key a `WeakMap`.
 * If a plugin's process is replaced during the run, the data that it kept under this key is copied to the next.
 */
export interface RunScope {
  /** The conversation; a subagent has its own. */
  readonly conversationId: string;
  /** One user message and all the work that it causes. Also the stored id of that message. */
  readonly turnId: string;
  /** One unbroken stretch of the turn. A turn that waits or survives a crash has several. */
  readonly runId: string;
  /** The run that spawned this one, or null outside a subagent. */
  readonly parentRunId: string | null;
  /** The conversation's tenant, or null. Ids of users and conversations are unique only within a tenant. */
  readonly tenantId: string | null;
  /** The conversation's owner, or null if it has none. */
  readonly userId: string | null;
  /** What the conversation was created with. A subagent has its parent's. */
  readonly metadata: JsonObject;
  /** What the caller passed to `send`. It survives queues and restarts, and reaches no model or event. */
  readonly context: Readonly<CallerContext> & JsonObject;
}

/** Why a run ended. Stored and sent as spelled here; minor releases add more. */
export type AgentLoopExitReason =
  /** The kept reply calls no tool. */
  | "no_tool_calls"
  /** The output limit cut a reply and nothing continued it. */
  | "max_tokens_reached"
  /** A tool result set `yieldToUser`. */
  | "yield_to_user"
  /** A queued message took over. Reaches `stop`, but has no `agent_loop_exit` event. */
  | "checkpoint_handoff"
  /** Cancelled before a model call. */
  | "aborted_pre_call"
  /** Cancelled during a model call. Text that had streamed is kept. */
  | "aborted_via_error"
  /** Cancelled between a reply and its tools. */
  | "aborted_post_response"
  /** Cancelled while tools ran. Finished results are kept. */
  | "aborted_during_tools"
  /** Cancelled between a handoff and its own run. An event only: it never reaches `stop`. */
  | "aborted_after_checkpoint"
  /** Every compaction step left the turn over its budget. */
  | "budget_yield_unrecovered"
  /** The provider still reported overflow after every recovery step. */
  | "context_too_large"
  /** Anything else that went unhandled. */
  | "error"
  /** A hook set `abortReason`, or failed closed. */
  | "aborted_by_hook"
  /** A hook set `refusal`. */
  | "refused"
  /** The turn has cost as much as it may. */
  | "cost_limit_reached"
  /** A call waits for a person's answer. */
  | "awaiting_approval"
  /** A call waits for its result from outside, and none for an approval. */
  | "suspended"
  /** The turn made as many model calls as it may. */
  | "step_limit_reached";

/** What set off a compaction. After `turn_start`, `user-prompt-submit` is still to come. */
export type CompactionTrigger = "turn_start" | "mid_turn" | "overflow" | "manual";
