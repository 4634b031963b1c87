import type { Json, Message, ToolResultContent } from "./messages.js";
import type { LLMCallSite, ProviderErrorKind, Usage } from "./models.js";
import type { HookName } from "./plugin.js";
import type { AgentLoopExitReason, CompactionTrigger } from "./runs.js";
import type { Suspension, SuspensionRequestedEvent, SuspensionResolvedEvent } from "./suspensions.js";
import type { Approval, ToolCall, ToolOutcome } from "./tools.js";

/** Anything that the runtime announces. Events are frozen JSON; minor releases add types. */
export type RuntimeEvent = StoredEvent | LiveEvent;

/** An event that is stored before it is announced, and can be read again. */
export type StoredEvent =
  | TurnStartedEvent
  | MessageEvent
  | ModelCallEvent
  | ToolCallEvent
  | ToolResultEvent
  | ApprovalRequestedEvent
  | ApprovalResolvedEvent
  | SuspensionRequestedEvent
  | SuspensionResolvedEvent
  | CompactedEvent
  | RewoundEvent
  | AgentLoopExitEvent
  | TurnCompletedEvent
  | TurnFailedEvent;

/** An event that only present listeners hear. */
export type LiveEvent =
  | DeltaEvent
  | ToolInputDeltaEvent
  | ReplyDiscardedEvent
  | ToolOutputEvent
  | HookEvent
  | HookFailedEvent
  | PluginFaultEvent
  | HistoryRepairedEvent
  | PrefixChangedEvent
  | RequestAdaptedEvent
  | CompactionFailedEvent;

/** The ids of the run that an event belongs to. */
export interface RunIds {
  /** Set on a tenant's events as they are announced. It is not stored with them. */
  readonly tenantId?: string | null;
  readonly conversationId: string;
  readonly turnId: string;
  readonly runId: string;
}

/** What every stored event has. */
export interface BaseStoredEvent extends RunIds {
  /** Rises within a conversation, with gaps. 0 on the closing events of a run whose store failed. */
  readonly seq: number;
  /** When it happened, in epoch milliseconds. */
  readonly at: number;
}

/** A run has begun. */
export interface TurnStartedEvent extends BaseStoredEvent {
  readonly type: "turn_started";
  /** False for a turn's first run. */
  readonly isResumed: boolean;
  /** The run that spawned this one, or null outside a subagent. */
  readonly parentRunId: string | null;
}

/** The user's message or a settled reply has joined the transcript. Results come as `tool_result`. */
export interface MessageEvent extends BaseStoredEvent {
  readonly type: "message";
  /** Its id in the transcript. */
  readonly id: string;
  /** The message, which replaces any deltas that led to it. */
  readonly message: Message;
  /** True for a hidden prompt, which end users should not see. */
  readonly isHidden: boolean;
}

/** A model call has been answered, or has cost something without being answered. */
export interface ModelCallEvent extends BaseStoredEvent {
  readonly type: "model_call";
  /** Why it was made. */
  readonly callSite: LLMCallSite | null;
  /** The model, as the provider reported it. */
  readonly model: string;
  /** The profile that took the call. */
  readonly profile: string;
  /** The provider's word for why the reply ended. */
  readonly stopReason: string | null;
  readonly usage: Usage;
  /** The prompt's size, where `usage` is a sum or an estimate. 0 if it is not known. */
  readonly contextTokens?: number;
  /** Set if the call was cancelled, or broke off, before its reply was complete. */
  readonly isIncomplete?: true;
  /** Set for a summary or a plugin's own call. */
  readonly isSideCall?: true;
  /** The plugin whose `reply` stood in for the model's. */
  readonly plugin?: string;
}

/** A call has passed the gates or been stopped by them. Its `tool_result` follows. */
export interface ToolCallEvent extends BaseStoredEvent {
  readonly type: "tool_call";
  /** The call after every rewrite. */
  readonly call: Readonly<ToolCall>;
  /** True if the tool is about to start. */
  readonly willRun: boolean;
}

/** A call has its one result. */
export interface ToolResultEvent extends BaseStoredEvent {
  readonly type: "tool_result";
  readonly name: string;
  /** The result, after `post-tool-use`. */
  readonly result: Readonly<ToolResultContent>;
  readonly outcome: ToolOutcome;
  /** The plugin whose `result` stood in for the tool. */
  readonly plugin?: string;
}

/** A call waits for a person. */
export interface ApprovalRequestedEvent extends BaseStoredEvent {
  readonly type: "approval_requested";
  readonly approval: Approval;
}

/** An approval was answered, or declined by a new message, a cancellation or its expiry. */
export interface ApprovalResolvedEvent extends BaseStoredEvent {
  readonly type: "approval_resolved";
  readonly approvalId: string;
  readonly approve: boolean;
  /** Who answered, if the embedder said. */
  readonly by: string | null;
  /** True if they asked not to be asked again. */
  readonly remember: boolean;
  /** What the model is told of a decline. */
  readonly message: string | null;
  /** With a yes, the input that the approver put in place of the model's. */
  readonly input?: Readonly<Record<string, unknown>>;
  /** How many of the turn's approvals still wait. At 0 the turn resumes. */
  readonly remaining: number;
}

/** One way of making the model history smaller. */
export type CompactionStep = "summary" | "cut_tool_results" | "stub_media" | "minimal_injection";

/** The model history was made smaller. The transcript is untouched. */
export interface CompactedEvent extends BaseStoredEvent {
  readonly type: "compacted";
  readonly trigger: CompactionTrigger;
  readonly step: CompactionStep;
  /** The estimated size of a request before. */
  readonly tokensBefore: number;
  /** The estimated size of a request after. */
  readonly tokensAfter: number;
}

/** Turns were undone, and their events are gone. */
export interface RewoundEvent extends BaseStoredEvent {
  readonly type: "rewound";
  /** The undone turns, oldest first. */
  readonly turnIds: readonly string[];
}

/** The loop has ended. Not emitted for `checkpoint_handoff`. */
export interface AgentLoopExitEvent extends BaseStoredEvent {
  readonly type: "agent_loop_exit";
  readonly exitReason: AgentLoopExitReason;
}

/** What a run's last event says. */
export interface RunEndEvent extends BaseStoredEvent {
  /** Why it ended. After `awaiting_approval` or `suspended` the turn goes on in a later run. */
  readonly exitReason: AgentLoopExitReason;
  /** The last reply's text, joined to the cut-off replies that it continues. */
  readonly text: string;
  /** The tokens of the whole turn so far, with summaries and subagents. */
  readonly usage: Usage;
  /** What the turn waits for; empty unless it ended as `awaiting_approval`. */
  readonly approvals: readonly Approval[];
  /** The suspended calls that the turn waits for, if there are any. */
  readonly suspensions?: readonly Suspension[];
  /** The typed answer, if one was asked for and given. */
  readonly output?: Json;
  /** A plugin's words for the end user, if the run ended as `refused`. */
  readonly refusal?: string;
}

/** A run ended without an error; it may have been cancelled. */
export interface TurnCompletedEvent extends RunEndEvent {
  readonly type: "turn_completed";
}

/** An error, as plain data. */
export interface ErrorData {
  /** Stable across releases. */
  readonly code: string;
  /** What went wrong and what to do. Written for the embedder, not for end users. */
  readonly message: string;
  /** Set when a provider failed. */
  readonly kind?: ProviderErrorKind;
  /** With the code `aborted_by_hook` or `refused`: who stopped the work. */
  readonly plugin?: string;
  /** With `plugin`: its `abortReason` or `refusal`, or how its hook failed. */
  readonly reason?: string;
}

/** A run ended with an error. */
export interface TurnFailedEvent extends RunEndEvent {
  readonly type: "turn_failed";
  readonly error: ErrorData;
}

/** More of a reply, or of its reasoning. */
export interface DeltaEvent extends RunIds {
  readonly type: "text_delta" | "thinking_delta";
  /** To be added to what came before. */
  readonly text: string;
}

/** More of a call's arguments, as the model writes them. No hook or gate has seen them. */
export interface ToolInputDeltaEvent extends RunIds {
  readonly type: "tool_input_delta";
  /** The call's id, which it keeps in the `message` that follows. */
  readonly toolUseId: string;
  readonly name: string;
  /** JSON text, to be added to what came before. A call's first delta may be empty. */
  readonly text: string;
}

/** The deltas since the last `message` belong to a reply that was not kept: drop them. */
export interface ReplyDiscardedEvent extends RunIds {
  readonly type: "reply_discarded";
}

/** Progress from a running tool or its subagent, after the `tool-output` hook. */
export interface ToolOutputEvent extends RunIds {
  readonly type: "tool_output";
  readonly toolUseId: string;
  /** To be added to what came before. */
  readonly text: string;
}

/** A hook's broadcast. It has only the ids that the hook's context has. */
export interface HookEvent extends Partial<RunIds> {
  readonly type: "hook_event";
  readonly hookName: HookName;
  /** The plugin, or the standalone workspace hook, that sent it. */
  readonly owner: { readonly kind: "plugin" | "workspace"; readonly id: string };
  /** A copy of what it sent; `{ unserializableDetail: true }` if that was not JSON. */
  readonly detail: Readonly<Record<string, unknown>>;
}

/** A hook was rolled back. */
export interface HookFailedEvent extends Partial<RunIds> {
  readonly type: "hook_failed";
  readonly plugin: string;
  readonly hook: HookName;
  readonly cause: "threw" | "timeout" | "malformed";
  /** The details, for the plugin's author. */
  readonly message: string;
}

/** An error escaped a plugin or tool, or its process ended, and the runtime went on. The run may be over. */
export interface PluginFaultEvent extends Partial<RunIds> {
  readonly type: "plugin_fault";
  /** Whose code; null for the embedder's own tool. */
  readonly plugin: string | null;
  /** The hook that set the code going, if one did. */
  readonly hook?: HookName;
  /** The tool that set the code going, if one did. */
  readonly tool?: string;
  /** What happened. After `process_ended`, the process is replaced and `init` runs again. */
  readonly cause: "unhandled_rejection" | "uncaught_exception" | "process_ended";
  /** The details, for the plugin's author. */
  readonly message: string;
}

/** An edit left messages that a provider would refuse, and they were mended. */
export interface HistoryRepairedEvent extends RunIds {
  readonly type: "history_repaired";
  /** Who made the edit. */
  readonly plugin: string;
  /** The kinds of damage. */
  readonly problems: readonly string[];
}

/** A request does not extend the one before it, so the prompt cache is cold from that point. */
export interface PrefixChangedEvent extends RunIds {
  readonly type: "prefix_changed";
  /** The plugin at fault, or null if it was compaction or the embedder. */
  readonly plugin: string | null;
  readonly cause: "system_prompt" | "tools" | "messages" | "compaction";
  /** An estimate of the cached tokens that can no longer be read. */
  readonly tokensLost: number;
}

/** A server took a request only in another form. A change that loses meaning is announced each time. */
export interface RequestAdaptedEvent extends RunIds {
  readonly type: "request_adapted";
  /** The profile whose server refused. */
  readonly profile: string;
  /** What was left out or restated, such as `temperature` or `media`. */
  readonly changes: readonly string[];
  /** The refusal that led to the changes. */
  readonly error: ErrorData;
}

/** A summary could not be made, and the history is as it was. */
export interface CompactionFailedEvent extends RunIds {
  readonly type: "compaction_failed";
  readonly error: ErrorData;
}
