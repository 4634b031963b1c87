import type { Host, StoreWrite } from "./host.js";
import type { ContentBlock, JsonObject, Message } from "./messages.js";
import type { LLMCallSite, ModelSettings, RunError, Usage } from "./models.js";
import type { HookName } from "./plugin.js";
import type { AgentLoopExitReason, RunScope } from "./runs.js";
import type { RunSnapshot } from "./snapshot.js";
import type { SpawnOptions, ToolCall, ToolExecutionResult, ToolSpec } from "./tools.js";

/**
 * Wraps an operation for tracing. Call `next` before returning or awaiting, and the work runs in your
 * async context. Whatever you do, the work runs once and its outcome is unchanged. `next` never rejects.
 */
export type Instrument = (operation: Operation, next: () => Promise<OperationOutcome>, host: Host) => unknown;

/** A piece of work that can be traced. Minor releases add types. */
export type Operation =
  SendOperation | RunOperation | ModelOperation | ToolOperation | HookOperation | StoreOperation;

/** A message's way through `user-input`. It may hold what a redactor will remove: do not export it. */
export interface SendOperation {
  readonly type: "send";
  readonly tenantId: string | null;
  /** No run has begun. */
  readonly scope: null;
  readonly conversationId: string;
  /** The turn that it will become. */
  readonly turnId: string;
  readonly userId: string | null;
  readonly metadata: JsonObject;
  /** The prompt, before any hook. */
  readonly content: ReadonlyArray<ContentBlock>;
  /** The options of `send` that shape the turn, defaults included. */
  readonly options: JsonObject;
}

/** One run, from `turn-begin` to `turn-end`. */
export interface RunOperation {
  readonly type: "run";
  readonly scope: RunScope;
  readonly callSite: LLMCallSite | null;
  /** False for a turn's first run. */
  readonly isResumed: boolean;
  /** How the run stands at the moment of the call. */
  snapshot(): RunSnapshot;
}

/** Exactly what a provider is sent. */
export interface ModelRequest {
  /** The system prompt, after hooks. */
  readonly systemPrompt: string | null;
  /** The messages, after hooks and repair. */
  readonly messages: ReadonlyArray<Message>;
  readonly tools: ReadonlyArray<ToolSpec>;
  /** The profile's settings with every override. */
  readonly settings: Readonly<ModelSettings>;
}

/** One attempt at a model call. A retry is another operation. */
export interface ModelOperation {
  readonly type: "model";
  readonly scope: RunScope;
  /** Why the model is being called. */
  readonly callSite: LLMCallSite | null;
  readonly provider: string;
  /** The model asked for. */
  readonly model: string;
  /** The profile's key. */
  readonly profile: string;
  /** Counts from 1 on each profile. */
  readonly attempt: number;
  readonly request: ModelRequest;
  /** The same as `request`. It is the provider that restates what its server refuses. */
  readonly originalRequest: ModelRequest;
}

/** One execution of a tool, with any subagent that it spawns. */
export interface ToolOperation {
  readonly type: "tool";
  readonly scope: RunScope;
  /** The call after every rewrite. */
  readonly call: Readonly<ToolCall>;
  /** Counts from 1. A `retry` is another operation. */
  readonly attempt: number;
}

/** One plugin's hook. */
export interface HookOperation {
  readonly type: "hook";
  readonly tenantId: string | null;
  /** The run, or null outside one. */
  readonly scope: RunScope | null;
  readonly plugin: string;
  readonly hook: HookName;
  /** The conversation that a `user-input` is for, since it has no scope. */
  readonly conversationId?: string;
  /** The turn that the message of a `user-input` will become. */
  readonly turnId?: string;
  /** The call that a `pre-tool-use` or `post-tool-use` is about. */
  readonly toolUseId?: string;
}

/**
 * One batch that a plugin writes to `host.store`, unless that plugin has an instrument itself. It counts as
 * `cancelled` if an `ifVersion` did not match.
 */
export interface StoreOperation {
  readonly type: "store";
  readonly tenantId: string | null;
  /** A write may come from anywhere. It runs in the async context of the hook or tool that made it. */
  readonly scope: null;
  readonly plugin: string;
  /** The plugin's own data: do not export it. */
  readonly writes: readonly StoreWrite[];
}

/** One field that a hook changed. */
export interface HookChange {
  /** The field's name in the context. */
  readonly field: string;
  /** Its value before. This may be the very text that the hook redacted: do not store or export it. */
  readonly before: unknown;
  /** Its committed value. */
  readonly after: unknown;
}

/** What a tool gave: a subagent's task, or a result with what `revealTools`, `keepResult` and `quoteResult` asked for. */
export type ToolReturn =
  | { readonly spawn: SpawnOptions }
  | {
      readonly result: ToolExecutionResult;
      readonly reveals: readonly string[];
      readonly isKept: boolean;
      readonly quoteOf?: JsonObject;
    };

/** How an operation ended. */
export interface OperationOutcome {
  /** `error` for a failed run or attempt, a tool's error result, and a hook that was rolled back. */
  readonly status: "ok" | "error" | "cancelled";
  /** The cause, if something was thrown or timed out. */
  readonly error?: RunError;
  /** What a hook threw, with its causes and their places in the code. It may quote anything: do not export it. */
  readonly thrown?: string;
  readonly exitReason?: AgentLoopExitReason;
  /** Of a model attempt, even one that was cancelled or broke off, or of a run's turn so far. */
  readonly usage?: Usage;
  /** The model that answered an attempt. */
  readonly model?: string;
  /** Why an attempt's reply ended. */
  readonly stopReason?: string | null;
  /** An attempt's reply before any hook. It may hold what a redactor will remove: do not export it. */
  readonly content?: ReadonlyArray<ContentBlock>;
  /** What a tool gave, before any hook. It may hold what a redactor will remove: do not export it. */
  readonly output?: ToolReturn;
  /** A plugin's words for the end user, if the run ended as `refused`. */
  readonly refusal?: string;
  /** What a hook committed. */
  readonly changes?: readonly HookChange[];
}
