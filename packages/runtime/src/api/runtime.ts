import type {
  AgentLoopExitReason,
  Approval,
  ContentBlock,
  HookName,
  JsonObject,
  Message,
  ModelCallEvent,
  NotifyOptions,
  Plugin,
  RuntimeEvent,
  ShutdownReason,
  StoredEvent,
  Suspension,
  ToolCall,
  TrustClass,
} from "@vellumai/plugin-api";
import type { ApprovalQuery, ConversationQuery, ConversationRecord, LogQuery } from "../store/store.js";
import type { Limits, LoadedPlugin } from "./options.js";
import type { ResolveOptions, SendOptions, SuspensionAnswer, Turn } from "./turn.js";

/** What the runtime offers for data with no tenant, and a tenant for its own. */
export interface RuntimeMethods {
  /** Starts or queues a turn. It never throws: bad input rejects `result`. */
  send<Output = unknown>(options: SendOptions<Output>): Turn<Output>;
  /** Wakes a conversation with a hidden message, at once or at a time. It waits its turn, and declines nothing. */
  notify(conversationId: string, text: string, options?: NotifyOptions): Turn;
  /**
   * Continues an interrupted turn, or the last turn if it failed. Fails with `conversation_busy` while its
   * process may be alive.
   */
  resume(conversationId: string, options?: { signal?: AbortSignal }): Turn;
  /**
   * Cancels a running, queued, timed or waiting turn, in any process. False if it is over, unknown, or not in
   * the conversation given.
   */
  cancel(turnId: string, options?: { conversationId?: string }): Promise<boolean>;
  /** Listens to every conversation, until the returned function is called. A listener's throw harms nobody.
   * The runtime's listeners hear its tenants too. */
  subscribe(listener: (event: RuntimeEvent) => void): () => void;
  readonly conversations: Conversations;
  readonly approvals: Approvals;
  readonly suspensions: Suspensions;
  readonly users: Users;
  readonly plugins: Plugins;
  /**
   * For workers: resumes the conversation's interrupted turn and runs all that is queued. Rejects with
   * `conversation_busy` if another process holds it, and with the cause if the store fails.
   */
  work(conversationId: string): Promise<void>;
}

/** One customer's part of a runtime. Its ids are its own, and it can learn nothing of any other. */
export interface Tenant extends RuntimeMethods {
  readonly id: string;
  /** Erases its conversations, its users and all that plugins keep for it in the store, and unloads its plugins. */
  erase(): Promise<void>;
}

export interface Runtime extends RuntimeMethods {
  /** A tenant needs no creating: any id of up to 256 bytes is one. */
  tenant(id: string): Tenant;
  /** Those that were given, and the defaults of the rest. */
  readonly limits: Readonly<Limits>;
  /**
   * For long-lived processes: resumes interrupted turns, runs queued messages and starts timed work, whichever
   * process stored them, until the returned function is called. With `dispatch`, the workers run the turns.
   */
  autoResume(): () => void;
  /**
   * For processes that something restarts: from now until `close`, kills this one if its event loop is blocked
   * for `limits.frozenMs`, as by an endless loop in a tool.
   */
  exitWhenFrozen(): void;
  /** Whether the store answers, and stored work is being taken up by some process. It never rejects. */
  health(): Promise<Health>;
  /**
   * For relays: gives another process's event to this one's listeners and waiting turns, which read from the
   * log any that were lost. `previous`, the `seq` of the run's stored event before this one, spares that read.
   */
  receive(event: RuntimeEvent, previous?: number): void;
  /**
   * Refuses new work, gives running turns `graceMs` (0) to end, and shuts down. The rest are cancelled, or
   * left to be resumed if `autoResume` or `work` has been called.
   */
  close(options?: { graceMs?: number }): Promise<void>;
}

export interface Health {
  readonly ok: boolean;
  /** What is wrong, in words that are safe to show to anyone. */
  readonly reason: string | null;
}

/** Binds a call to one conversation, and not to a later one that was given the same id. */
export interface Incarnation {
  /** From `ConversationInfo`. If the conversation has another, it counts as not found. */
  readonly incarnation?: string;
}

export interface Conversations {
  /** Optional, since `send` creates one. `messages` imports a history. */
  create(options?: CreateConversationOptions): Promise<ConversationInfo>;
  get(id: string): Promise<ConversationInfo | null>;
  /** Sets these keys of its metadata, and removes those that are null. Later runs see the change. */
  update(id: string, options: { metadata: JsonObject } & Incarnation): Promise<ConversationInfo>;
  /** Most recently active first. */
  list(query?: ListQuery): Promise<ConversationInfo[]>;
  /** Those with unfinished work and no live process, which `resume` continues. The runtime's has its tenants' too. */
  interrupted(): Promise<ConversationInfo[]>;
  /** What was said, untouched by injections and compaction. */
  transcript(id: string, query?: TranscriptQuery): Promise<TranscriptEntry[]>;
  /** The accepted messages whose turns have not begun, in order. */
  queued(id: string): Promise<QueuedMessage[]>;
  /** What the model is sent. */
  history(id: string): Promise<readonly Message[]>;
  /** The stored events, in order. */
  events(id: string, query?: EventQuery): Promise<StoredEvent[]>;
  /** Every answered model call. The last of each finished run has its `exitReason`. */
  modelCalls(id: string): Promise<ModelCallRecord[]>;
  /** Summarises the model history now. False if there was nothing to summarise. */
  compact(id: string, options?: { instructions?: string; signal?: AbortSignal }): Promise<boolean>;
  /** Takes both views back to before that turn. What its tools did stays done. */
  rewind(id: string, turnId: string, options?: Incarnation): Promise<void>;
  /** Erases it, cancelling any turn. False if there was no such conversation. */
  delete(id: string, options?: Incarnation): Promise<boolean>;
  /** Erases every conversation, and gives their number. */
  clear(): Promise<number>;
}

export interface CreateConversationOptions {
  id?: string;
  userId?: string | null;
  metadata?: JsonObject;
  messages?: readonly Message[];
}

export interface ListQuery extends ConversationQuery {
  /** A part of the id, or words that each begin a word of the title or of some message, in any letter case. */
  readonly search?: string;
}

export interface ConversationInfo extends Omit<ConversationRecord, "lastSeq" | "checkpointSeq"> {}

export interface TranscriptQuery extends Incarnation {
  readonly includeHidden?: boolean;
  /** Only the last so many entries. */
  readonly limit?: number;
  /** Only entries before the one with this id. */
  readonly before?: string;
  /** Stops after the entry that takes the messages, as JSON, past this size. */
  readonly maxBytes?: number;
}

export interface QueuedMessage {
  readonly turnId: string;
  readonly content: readonly ContentBlock[];
  readonly isHidden?: true;
}

export interface TranscriptEntry {
  readonly id: string;
  /** Null for an imported message. */
  readonly turnId: string | null;
  readonly at: number;
  readonly message: Message;
  /** Set on a hidden prompt. */
  readonly isHidden?: true;
}

export interface EventQuery extends LogQuery, Incarnation {
  readonly types?: readonly StoredEvent["type"][];
}

export interface ModelCallRecord extends ModelCallEvent {
  readonly exitReason?: AgentLoopExitReason;
}

export interface Approvals {
  /** The pending ones, oldest first. */
  list(query?: ApprovalQuery): Promise<Approval[]>;
  /** Answered or not; null if unknown. */
  get(id: string): Promise<Approval | null>;
  /** Answers one. The last answer resumes the turn; earlier ones give `awaiting_approval` again. */
  resolve(id: string, options: ResolveOptions): Turn;
  /** What the gates would say to a call, which is not run. One that a gate would rewrite or answer is refused. */
  check(check: CallCheck): Promise<CallVerdict>;
}

export interface CallCheck {
  readonly call: Pick<ToolCall, "name" | "input">;
  readonly conversationId: string;
  /** Its owner, if the conversation does not exist yet. */
  readonly userId?: string | null;
  readonly trustClass?: TrustClass;
}

export type CallVerdict =
  | { readonly type: "run" }
  | { readonly type: "refuse"; readonly reason: string }
  | { readonly type: "ask"; readonly reason: string; readonly approver: string | null };

export interface Suspensions {
  /** The open ones, oldest first. */
  list(query?: Omit<ApprovalQuery, "approver"> & { readonly resolver?: string }): Promise<Suspension[]>;
  /** Resolved or not; null if unknown. */
  get(id: string): Promise<Suspension | null>;
  /** Answers one, which resumes its turn. If the user has moved on, it starts a hidden turn instead. */
  resolve(id: string, answer: SuspensionAnswer): Turn;
  /** Ends the call with an error, and lets its turn go on. */
  cancel(id: string, options?: { signal?: AbortSignal }): Turn;
}

export interface Users {
  /** Erases the user's conversations and every plugin key tied to them. */
  erase(userId: string): Promise<void>;
}

export interface Plugins {
  /** In chain order, followed by those that were skipped. */
  list(): PluginInfo[];
  /**
   * Adds a plugin, or replaces the one of that name. Runs under way finish with the old one, which then
   * shuts down. If the new one cannot start, this rejects and nothing changes.
   */
  load(plugin: Plugin | LoadedPlugin): Promise<void>;
  /** Removes a plugin from later runs, and shuts it down after those under way. */
  unload(name: string, reason?: ShutdownReason): Promise<void>;
}

export interface PluginInfo {
  readonly name: string;
  readonly order: "first" | "last" | null;
  readonly critical: boolean;
  readonly hooks: readonly HookName[];
  readonly tools: readonly string[];
  /** Why it was skipped; null if it is running. */
  readonly problem: string | null;
}
