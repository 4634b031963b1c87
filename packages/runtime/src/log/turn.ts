import type {
  Approval,
  JsonObject,
  JsonSchema,
  Suspension,
  SuspensionOutcome,
  ToolCall,
  ToolResultContent,
  ToolUseContent,
  Usage,
} from "@vellumai/plugin-api";
import type { Answer, PendingCall, TurnOptions } from "../store/store.js";

/** What must be known of an unfinished turn between tool rounds. Plain data, so a checkpoint can hold it. */
export interface TurnProgress {
  readonly id: string;
  readonly options: TurnOptions;
  userText: string;
  /** What the first request had in its place, if `pre-model-call` changed it. */
  sentText?: string;
  isSubmitted: boolean;
  /** Whether a request has taken the user's message to a model. */
  wasSent: boolean;
  /** The last reply's text, joined to the cut-off replies that it continues. */
  text: string;
  /** The text of every reply. */
  allText: string;
  /** Whether the next reply continues `text`. */
  isCutOff: boolean;
  usage: Usage;
  /** Its main model calls, and those of its subagents. */
  steps?: number;
  /** Whether the last main request has had its reply. */
  isAnswered: boolean;
  /** Of the last main call. */
  model: string | null;
  profile: string | null;
  stopReason: string | null;
  /** Set when a result of the last round asked for the turn to end. */
  yields: boolean;
  /** Set until the first reply, if the turn replaces earlier ones. */
  replaces?: Replaced;
  /** How many processes died while running it, and the entry that counted the last. */
  crashes?: number;
  crashSeq?: number;
}

/** The end of a log, with what belongs to it. */
export interface Undone {
  readonly fromSeq: number;
  readonly turnIds: readonly string[];
  readonly childIds: readonly string[];
}

/** Entries that an edit is to replace. They stay in the log until it has a reply, but count for nothing in its state. */
export interface Replaced extends Undone {
  readonly toSeq: number;
  /** The log's, with those entries. */
  readonly checkpointSeq: number;
}

/** What a tool has asked of its result, which may come later, from a subagent or a suspension. */
export interface Retention {
  /** The deferred tools that it makes known. */
  readonly reveals?: readonly string[];
  /** Whether it is to outlast compaction. */
  readonly keeps?: boolean;
}

export interface SpawnEntry extends Retention {
  readonly type: "spawned";
  readonly callId: string;
  readonly childId: string;
  readonly task: SubagentTask;
}

export interface SuspendEntry extends Retention {
  readonly type: "suspended";
  readonly suspension: Suspension;
  /** Whether the result goes to the tool's `resume`, which is given `gateData` again. */
  readonly resumes: boolean;
  readonly gateData: readonly JsonObject[];
}

export interface SubagentTask {
  readonly prompt: string;
  readonly tools: readonly string[];
  readonly showsAllTools?: true;
  readonly systemPrompt?: string | null;
  readonly modelProfile?: string;
  readonly outputSchema?: JsonSchema;
}

/** The gates made a call wait for a person. */
export interface Deferral {
  readonly approval: Approval;
  /** Each deferring plugin's own label. */
  readonly scopes: Readonly<Record<string, string>>;
  /** What the gates were asked about, if an earlier approver had edited the model's call. */
  readonly edited?: ToolCall;
  /** The results of `CallParser`. */
  readonly parsed?: Readonly<Record<string, ToolCall["input"]>>;
  /** Digests. If either changes, the person is asked again. */
  readonly toolVersion?: string;
  readonly gateData?: string;
}

/** How far one call of the open round has got. */
export interface CallProgress {
  readonly block: ToolUseContent;
  /** The final call, once its start is logged. */
  started?: Readonly<ToolCall>;
  /** Whether it has had its `tool_call` event. */
  isAnnounced?: boolean;
  deferred?: Deferral;
  spawned?: SpawnEntry;
  suspended?: SuspendEntry;
  /** How often it has been suspended. */
  suspensions?: number;
  subagentUsage?: Usage;
  note?: string | null;
  result?: ToolResultContent;
}

/** A reply's calls, until every one has its result. */
export interface Round {
  /** Of the reply's entry. With a call's id, it names that call for good. */
  readonly seq: number;
  readonly calls: ReadonlyMap<string, CallProgress>;
  /** The tools that were offered, if hooks removed some. */
  readonly offered: readonly string[] | null;
  /** The calls that have been listed as pending, a subagent's included. Only an approval's answer is logged. */
  readonly listed: Map<string, { readonly call: PendingCall; answer?: Answer | SuspensionOutcome }>;
  unanswered: number;
}

const CUT_OFF = new Set(["length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"]);

export function isCutOff(stopReason: string | null): boolean {
  return stopReason !== null && CUT_OFF.has(stopReason.trim().toLowerCase());
}

export function isDeclined(stopReason: string | null): boolean {
  return stopReason === "refusal" || stopReason === "content_filter";
}

/** The vendor wants its reply sent back so that it can go on. */
export function isPaused(stopReason: string | null): boolean {
  return stopReason === "pause_turn";
}

/** Whether this exit reason or status is that of a turn which waits for an answer. */
export function isWaiting(reason: string | undefined): reason is "awaiting_approval" | "suspended" {
  return reason === "awaiting_approval" || reason === "suspended";
}
