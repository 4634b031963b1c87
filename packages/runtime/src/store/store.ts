import type {
  Approval,
  ApprovalResolvedEvent,
  ContentBlock,
  ConversationRewind,
  FinishedTurn,
  Json,
  JsonObject,
  JsonSchema,
  LLMCallSite,
  ModelSettings,
  RunScope,
  StoreEntry,
  StoreScan,
  StoreWrite,
  Suspension,
  TrustClass,
  TurnFeedEntry,
} from "@vellumai/plugin-api";

/**
 * Where conversations live. Every method is atomic, and durable once it resolves. Arguments are JSON
 * that nobody changes afterwards, so a store may keep them; results may be frozen.
 */
export interface Store {
  /** Connects and migrates. Called before anything else; calling it again does nothing. */
  open(): Promise<void>;
  close(): Promise<void>;
  /**
   * One tenant's part of the store, open while this is. Its ids and cursors are its own, and nothing done in it
   * shows anywhere else but in this store's `unattended`, `cancelled`, `isAnyHeld` and `due`. A store without
   * this has no tenants.
   */
  tenant?(id: string): Store;
  readonly conversations: ConversationTable;
  readonly leases: LeaseTable;
  readonly log: LogTable;
  readonly inbox: InboxTable;
  readonly approvals: PendingTable<Approval>;
  readonly suspensions: PendingTable<Suspension>;
  readonly timers: TimerTable;
  readonly feed: FeedTable;
  readonly values: ValueTable;
}

export interface NewConversation {
  readonly id: string;
  /** Random. Tells this conversation from a deleted one that had the same id. */
  readonly incarnation: string;
  readonly userId: string | null;
  readonly metadata: JsonObject;
  /** Set on a subagent's conversation. */
  readonly parentId: string | null;
}

/** `running` means that a turn is unfinished, whether or not its process is alive. */
export type ConversationStatus = "idle" | "running" | "awaiting_approval" | "suspended";

export interface ConversationRecord extends NewConversation {
  /** Set on a tenant's conversation. */
  readonly tenantId?: string;
  readonly status: ConversationStatus;
  /** The unfinished turn; null when idle. */
  readonly turnId: string | null;
  /** The highest `seq` ever appended; 0 at first. */
  readonly lastSeq: number;
  /** The entry that replay starts from; 0 for the beginning. */
  readonly checkpointSeq: number;
  readonly createdAt: number;
  /** The time of the last append, or of creation. In the midst of a turn, it may lag by a second. */
  readonly updatedAt: number;
}

export interface ConversationQuery {
  readonly userId?: string;
  /** Lists this conversation's subagents. Without it, only conversations with no parent are listed. */
  readonly parentId?: string;
  /** Only those whose metadata has every one of these keys, with that value. */
  readonly metadata?: Readonly<Record<string, string | number | boolean>>;
  /** The last record of the previous page. */
  readonly after?: { readonly updatedAt: number; readonly id: string };
  readonly limit?: number;
}

/** With an `incarnation`, a conversation that has another one is left alone. */
export type DeletionTarget =
  { readonly id: string; readonly incarnation?: string } | { readonly userId: string } | "all" | "everything";

export interface ConversationTable {
  /**
   * Gives false, and changes nothing, if the id is taken. Lifts an earlier erasure of the user.
   * Rejects with `conversation_not_found` if the parent does not exist.
   */
  create(conversation: NewConversation, entries: readonly LogRecord[]): Promise<boolean>;
  get(id: string): Promise<ConversationRecord | null>;
  /** Ordered by `updatedAt`, then `id`, both descending. */
  list(query: ConversationQuery): Promise<ConversationRecord[]>;
  /**
   * Sets these keys of the metadata, removes those that are null, and gives the new record. Null if there is
   * no such conversation, or it has another `incarnation`.
   */
  update(id: string, metadata: JsonObject, incarnation?: string): Promise<ConversationRecord | null>;
  /**
   * Those with no parent and no live lease that are `running` or have something in their inbox. With
   * `forMs`, only those whose lease has expired, and whose last append or oldest item came, that long ago.
   */
  unattended(forMs?: number): Promise<ConversationRecord[]>;
  /**
   * Erases conversations with their descendants, leases, logs, inboxes, pending calls, timers, finished turns and
   * tied values, and gives their ids. Each without a parent gets a `conversation_deleted` feed entry.
   * A user also loses the values tied to them, and one `user_erased` entry takes the place of all their
   * entries; only digests of their id and their conversations' ids are kept. `"all"` takes every conversation.
   * `"everything"`, which only a tenant's part need know, also takes every value, and erases every user.
   * Many conversations may take several transactions, if each goes whole and all else goes in the last. Each
   * of the earlier ones gives its ids to `onErased`, since a later one may fail.
   */
  delete(target: DeletionTarget, onErased?: (ids: readonly string[]) => void): Promise<string[]>;
}

/** The right to append. It is good until it is released, taken over or its conversation is deleted. */
export interface Lease {
  readonly conversationId: string;
  readonly incarnation: string;
  readonly epoch: number;
}

export interface LeaseGrant {
  readonly lease: Lease;
  readonly conversation: ConversationRecord;
  readonly inbox: readonly InboxItem[];
  /** True if the last holder never released it, as when its process died. */
  readonly isTakeover: boolean;
}

export interface LeaseTable {
  /** Expiry goes by the store's clock. `force` takes over a live lease. */
  acquire(conversationId: string, leaseMs: number, force?: boolean): Promise<LeaseGrant | "busy" | "missing">;
  /** Extends the leases that are still good, and gives those that are not. */
  renew(leases: readonly Lease[], leaseMs: number): Promise<Lease[]>;
  /** Does nothing if the lease is no longer good. */
  release(lease: Lease): Promise<void>;
  /** Whether any `running` conversation has a live lease. */
  isAnyHeld(): Promise<boolean>;
}

/** What a store must know of a log entry. It keeps the other fields too, exactly. */
export interface LogRecord {
  /** Given by the leaseholder; above that of every entry which the log still has. */
  readonly seq: number;
  readonly type: string;
  readonly turnId: string;
}

export type NewFeedEntry = Omit<FinishedTurn, "cursor"> | Omit<ConversationRewind, "cursor">;

/** Everything that one append changes. */
export interface Commit {
  readonly entries: readonly LogRecord[];
  readonly status: ConversationStatus;
  readonly turnId: string | null;
  readonly checkpointSeq: number;
  /** Inbox items to remove, by id. */
  readonly consume?: readonly string[];
  /** A message to add to the inbox, after `consume`. */
  readonly enqueue?: SendItem;
  /** How many of the items that stay in the inbox the holder has seen. They are the oldest ones. */
  readonly knownItems?: number;
  /** Releases the lease too, provided that the commit leaves the inbox empty. */
  readonly release?: boolean;
  /** Approvals and suspensions to list as pending. */
  readonly approvals?: readonly PendingCall[];
  readonly timers?: readonly Timer[];
  /** Entries for the feed, under the conversation's user. */
  readonly feed?: readonly NewFeedEntry[];
  /**
   * Done first: erases entries from `fromSeq` on, the pending calls and finished turns of `turnIds`, and the
   * conversations `childIds` as `delete` would.
   */
  readonly discard?: {
    readonly fromSeq: number;
    readonly turnIds: readonly string[];
    readonly childIds: readonly string[];
  };
}

export interface LogQuery {
  /** Only entries with a higher `seq`. */
  readonly after?: number;
  /** Only entries with a lower `seq`. */
  readonly before?: number;
  readonly turnId?: string;
  readonly types?: readonly string[];
  readonly limit?: number;
  /** Newest first. */
  readonly reverse?: boolean;
}

export interface LogTable {
  /**
   * Gives the inbox as the commit leaves it, less its `knownItems`. Rejects with `lease_lost` if the lease is
   * no longer good.
   */
  append(lease: Lease, commit: Commit): Promise<readonly InboxItem[]>;
  /** In `seq` order. Empty for an unknown conversation. */
  read(conversationId: string, query: LogQuery): Promise<readonly LogRecord[]>;
}

/** How a turn was asked for. It stays with the turn through queues and restarts. */
export interface TurnOptions {
  readonly context: RunScope["context"];
  readonly callSite: LLMCallSite | null;
  readonly modelProfile: string | null;
  readonly settings: ModelSettings;
  readonly trustClass: TrustClass;
  readonly isNonInteractive: boolean;
  readonly isHiddenPrompt: boolean;
  readonly supportsDynamicUi: boolean;
  readonly messageKind: string | null;
  readonly whenBusy: "handoff" | "wait";
  readonly whenPending: "decline" | "queue";
  /** What a typed answer must fit. */
  readonly outputSchema: JsonSchema | null;
  /** The only tools that the turn has; null for all. */
  readonly toolNames: readonly string[] | null;
  /** Set if none of `toolNames` is deferred, as for a subagent that was given them by name. */
  readonly showsAllTools?: true;
  /** A subagent's own, in place of the runtime's. */
  readonly systemPrompt?: string | null;
  readonly maxSteps?: number;
  /** The postponed suspension whose answer started the turn. */
  readonly resumes?: Suspension;
}

export interface SendItem {
  readonly kind: "send";
  readonly id: string;
  readonly turnId: string;
  readonly content: readonly ContentBlock[];
  readonly options: TurnOptions;
  /** Its options are brought up to date when its turn begins. */
  readonly isNotice?: true;
  /** With an idempotency key: a short digest of the message as it was sent. */
  readonly fingerprint?: string;
  /** The turn that this message replaces, with all later ones. */
  readonly replaces?: string;
}

export interface CancelItem {
  readonly kind: "cancel";
  readonly id: string;
  readonly turnId: string;
}

/** An approval's answer. */
export type Answer = Pick<ApprovalResolvedEvent, "approve" | "by" | "remember" | "message" | "input">;

/** A suspension's answer. */
export type Resolution = { readonly by: string | null } & (
  | { readonly outcome: "result"; readonly result: Json }
  | { readonly outcome: "error"; readonly error: string }
  | { readonly outcome: "cancelled" | "expired" | "postponed" }
);

export interface AnswerItem {
  readonly kind: "answer";
  /** The pending call's id. */
  readonly id: string;
  readonly turnId: string;
  readonly answer: Answer | Resolution;
}

export type InboxItem = SendItem | CancelItem | AnswerItem;

/**
 * `foreign`: the conversation has another `userId`, or a parent. `duplicate`: the inbox or the log has
 * this turn already. `full`: `maxQueued` sends are waiting. They are tested in that order.
 */
export type SendOutcome = "queued" | "foreign" | "duplicate" | "full";

export interface InboxTable {
  /**
   * Adds a message, first creating the conversation, as `create` would, if there is none. With `leaseMs`, if
   * the lease has been released or never taken, it also takes that, and gives the grant in place of `queued`.
   */
  send(
    conversation: NewConversation,
    item: SendItem,
    maxQueued: number,
    leaseMs?: number,
  ): Promise<SendOutcome | LeaseGrant>;
  /**
   * Adds a cancellation to the parentless conversation in which that turn is unfinished or queued, and
   * gives the conversation's id; null if there is none. A repeat of one that is still waiting adds nothing.
   */
  cancel(item: CancelItem): Promise<string | null>;
  /** In the order in which the items were added, less the first `skip`. */
  list(conversationId: string, skip?: number): Promise<readonly InboxItem[]>;
  /** The conversations that have a cancellation waiting. Polled, so it must be cheap. */
  cancelled(): Promise<string[]>;
}

export interface ApprovalQuery {
  readonly conversationId?: string;
  readonly userId?: string;
  readonly approver?: string;
}

/** A stored call that waits for one answer, from any process. Only a suspension has a `resolver`. */
export type PendingCall = Approval | Suspension;

export interface PendingTable<Call extends PendingCall> {
  /** The unanswered ones, in the order in which they were added. */
  list(query: ApprovalQuery & { readonly resolver?: string }): Promise<Call[]>;
  /** Answered or not. */
  get(id: string): Promise<Call | null>;
  /**
   * Marks it answered and adds an `AnswerItem` to its conversation's inbox. Only one caller succeeds. With
   * `later` it stays open for one more answer. That one goes into the inbox behind `later`, under the id
   * `late:<id>`, and both it and the call that is given back have the `turnId` of `later`. The last answer
   * removes the call's timer.
   */
  answer(id: string, answer: AnswerItem["answer"], later?: SendItem): Promise<Call | "missing" | "answered">;
}

/** An inbox item that waits for its time, in epoch milliseconds. */
export interface Timer {
  readonly at: number;
  readonly item: SendItem | AnswerItem;
}

export interface DueTimer {
  readonly tenantId?: string;
  readonly conversationId: string;
  /** The id of the timer's item. */
  readonly id: string;
  readonly at: number;
}

export interface TimerTable {
  /**
   * Keeps a message until `at` or, with null, adds it to the inbox as `send` would. If a timer has its id
   * already, that timer is given back. With `at`, it is `full` if `maxQueued` messages have timers.
   */
  add(
    conversation: Pick<NewConversation, "id" | "incarnation">,
    item: SendItem,
    at: number | null,
    maxQueued: number,
  ): Promise<Exclude<SendOutcome, "foreign"> | "missing" | Timer>;
  /** Earliest first, then in the order in which they were added. Polled, so it must be cheap. */
  due(now: number, limit: number): Promise<DueTimer[]>;
  /** One timer's time; null if there is no such timer. Polled, so it must only read. */
  dueAt(conversationId: string, id: string): Promise<number | null>;
  /** Removes the timer, if it is there. A message goes to the inbox, and an answer is given as by `answer`. */
  fire(conversationId: string, id: string): Promise<void>;
  /** Removes the timer of the message with that id. False if there is none. */
  cancel(id: string, conversationId?: string): Promise<boolean>;
}

export interface FeedTable {
  /** A cursor that every later entry follows; null if there has never been one. */
  head(): Promise<string | null>;
  /** In commit order: an entry never appears behind a cursor that was already handed out. */
  read(query: {
    userId?: string;
    conversationId?: string;
    after: string | null;
    limit: number;
  }): Promise<TurnFeedEntry[]>;
}

/** `PluginStore`, for every plugin. */
export interface ValueTable {
  get(plugin: string, key: string): Promise<StoreEntry | undefined>;
  scan(plugin: string, query: StoreScan): Promise<StoreEntry[]>;
  /** A key appears once in a batch. Each write replaces the conversation and user that the key is tied to. */
  write(plugin: string, batch: readonly StoreWrite[]): Promise<boolean>;
}
