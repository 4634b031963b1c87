import type {
  AgentLoopExitReason,
  HookFailedEvent,
  HookName,
  LLMCallSite,
  ModelRequest,
  OperationOutcome,
  PrefixChangedEvent,
  ToolDecision,
  Usage,
} from "@vellumai/plugin-api";

/** What is stored of one run: names, timings and outcomes, and no text of any message. */
export interface RunTrace {
  runId: string;
  /** In epoch milliseconds. */
  startedAt: number;
  /** Absent while it runs. */
  ms?: number;
  exitReason?: AgentLoopExitReason;
  /** In the order in which they began. */
  steps: Step[];
  /** How many steps came after the most that a trace holds. */
  omitted: number;
}

/** Work that takes time, or something that happened at one moment. */
export type Step = StepKind & {
  /** Milliseconds after the run began; negative for `user-input`. */
  at: number;
  /** Absent while it runs, and 0 for a moment. */
  ms?: number;
  status?: OperationOutcome["status"];
  /** A provider error's kind, or else an error's code. */
  errorCode?: string;
};

export type StepKind =
  | HookStep
  | ModelStep
  | { type: "tool"; name: string; toolUseId: string }
  | { type: "subagent"; conversationId: string }
  | { type: "broadcast"; plugin: string; hook: HookName }
  | { type: "history_repaired"; plugin: string; problems: readonly string[] }
  | ({ type: "prefix_changed" } & Pick<PrefixChangedEvent, "plugin" | "cause" | "tokensLost">)
  | { type: "compacted"; how: string; tokensBefore: number; tokensAfter: number }
  | { type: "request_adapted"; profile: string; changes: readonly string[] }
  | { type: "compaction_failed" }
  | { type: "reply_discarded" };

export interface HookStep {
  type: "hook";
  plugin: string;
  hook: HookName;
  toolUseId?: string;
  /** How often it ran, if it was given a stream piece by piece. `ms` is then their sum. */
  calls?: number;
  /** The fields that it changed. */
  changed?: string[];
  /** A gate's verdict. */
  decision?: ToolDecision["type"];
  /** Why it was rolled back. */
  failure?: HookFailedEvent["cause"];
}

export interface ModelStep {
  type: "model";
  model: string;
  profile: string;
  callSite: LLMCallSite | null;
  attempt: number;
  usage?: Usage;
  stopReason?: string | null;
}

/** The part of a step that can hold text. It is never stored. */
export interface StepDetail {
  changes?: FieldChange[];
  request?: ModelRequest;
  broadcast?: Readonly<Record<string, unknown>>;
  error?: string;
}

export interface FieldChange {
  field: string;
  before: unknown;
  after: unknown;
  /** Of a list, the unchanged ends are left out; this many items were at its start. */
  skipped: number;
}
