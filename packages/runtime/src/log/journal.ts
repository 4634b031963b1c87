import type { RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { Semaphore } from "async-mutex";
import { type AgentError, toAgentError } from "../errors/errors.js";
import type {
  Commit,
  ConversationRecord,
  InboxItem,
  Lease,
  LeaseGrant,
  NewFeedEntry,
  PendingCall,
  SendItem,
  Store,
} from "../store/store.js";
import { expiryOf } from "./answers.js";
import { type LogEntry, type NewEntry, type Stamp, stamp, storedForm } from "./entries.js";
import { isStoredEvent } from "./events.js";
import { randomId } from "./ids.js";
import { deepFreeze, type Mutable } from "./plain.js";
import { readLog } from "./replay.js";
import type { ConversationState } from "./state.js";
import type { Undone } from "./turn.js";

/** What the next append will carry. */
interface Unwritten extends Mutable<Pick<Commit, "enqueue" | "approvals" | "timers" | "feed" | "discard">> {
  entries: LogEntry[];
  consume: string[];
  /** With `discard`: the stored entries after this one are written again. */
  keepAfter?: number;
  /** With `discard`, which may erase the checkpoint that the state has: the log's last one. */
  checkpointSeq?: number;
}

/** Its fields change only through its methods. */
export type Journal = Readonly<JournalWriter> & Pick<JournalWriter, "onInbox">;

/**
 * Writes a conversation's log under its lease. An entry changes the state at once, is stored by the next
 * `flush`, and is announced only after that. Once a write has failed, nothing more is stored.
 */
export class JournalWriter {
  readonly lease: Lease;
  conversation: ConversationRecord;
  /** As last seen, without what has been consumed. */
  inbox: readonly InboxItem[];
  /** Once set, the state is ahead of the store and must not be kept. */
  failure: AgentError | null = null;
  /** The commit that ends a run also gives the lease back, unless the inbox holds more work. */
  isReleased = false;
  /** Called when the inbox is seen to have grown. */
  onInbox: (() => void) | null = null;
  /** One call to the store at a time. */
  readonly #lock = new Semaphore(1);
  #lastSeq: number;
  #isStale = false;
  #unwritten: Unwritten = { entries: [], consume: [] };

  constructor(
    readonly store: Store,
    private readonly emit: (event: RuntimeEvent) => void,
    grant: LeaseGrant,
    public state: ConversationState,
  ) {
    this.lease = grant.lease;
    this.conversation = deepFreeze(grant.conversation);
    this.inbox = grant.inbox.map(deepFreeze);
    this.#lastSeq = grant.conversation.lastSeq;
  }

  /** Whether the state still matches the store, and so can be used for another run. */
  get isSound(): boolean {
    return !this.failure && !this.#isStale;
  }

  /** For entries that belong to no run. */
  idsFor(turnId: string): RunIds {
    return { conversationId: this.conversation.id, turnId, runId: randomId() };
  }

  /** Takes over `fields`, whose values must be frozen. */
  add<Fields extends NewEntry>(ids: RunIds, fields: Fields): Fields & Stamp {
    const entry = stamp(fields, ids, ++this.#lastSeq);
    this.state.apply(entry as LogEntry);
    this.#unwritten.entries.push(entry as LogEntry);
    return entry;
  }

  /** Announces a call that waits, and has the next commit list it and set its expiry. */
  addPending(ids: RunIds, call: PendingCall): void {
    const { approvals = [], timers = [] } = this.#unwritten;
    Object.assign(this.#unwritten, {
      approvals: [...approvals, call],
      timers: [...timers, ...expiryOf(call)],
    });
    if ("approver" in call) this.add(ids, { type: "approval_requested", approval: call });
    else this.add(ids, { type: "suspension_requested", suspension: call });
  }

  consume(item: InboxItem): void {
    this.inbox = this.inbox.filter(({ id }) => id !== item.id);
    this.#unwritten.consume.push(item.id);
  }

  publish(entry: NewFeedEntry): void {
    this.#unwritten.feed = [...(this.#unwritten.feed ?? []), entry];
  }

  /**
   * Erases the end of the log with the next commit. Either the entries after `keepAfter` stay, and the state
   * holds good, or all go, and the state has to be read again from `checkpointSeq`.
   */
  discard(undone: Undone, rest: { keepAfter: number } | { checkpointSeq: number }): void {
    const { fromSeq, turnIds, childIds } = undone;
    Object.assign(this.#unwritten, rest, { discard: { fromSeq, turnIds, childIds } });
    this.#isStale ||= "checkpointSeq" in rest;
  }

  /** Goes on from an earlier state. Only between runs. */
  restart(state: ConversationState): void {
    this.state = state;
  }

  fail(error: AgentError): void {
    this.failure ??= error;
  }

  /** The metadata may change while the lease is held. */
  async refreshConversation(): Promise<void> {
    const record = await this.store.conversations.get(this.lease.conversationId);
    if (record?.incarnation === this.lease.incarnation) this.conversation = deepFreeze(record);
  }

  /** Adds a message to the inbox with the next commit. */
  enqueue(item: SendItem): void {
    this.#unwritten.enqueue = item;
  }

  /** Stores everything added so far in one commit, then announces it. `what` names it if that fails. */
  async flush(what = "conversation"): Promise<void> {
    if (this.#isDirty || this.#lock.isLocked()) {
      await this.#lock.acquire();
      try {
        if (this.#isDirty) await this.#commit(what);
      } finally {
        this.#lock.release();
      }
    }
    if (this.failure) throw this.failure;
  }

  /** Looks for new items without writing anything. */
  checkInbox(): Promise<void> {
    return this.#lock.runExclusive(async () => {
      if (this.failure || this.isReleased) return;
      const known = this.inbox.length + this.#unwritten.consume.length;
      this.#see(await this.store.inbox.list(this.conversation.id, known));
    });
  }

  get #isDirty(): boolean {
    const { entries, consume, enqueue } = this.#unwritten;
    return (entries.length + consume.length > 0 || enqueue !== undefined) && !this.failure;
  }

  async #commit(what: string): Promise<void> {
    const { store, lease, state } = this;
    const { entries, keepAfter: after, checkpointSeq = state.checkpointSeq, ...changes } = this.#unwritten;
    const knownItems = this.inbox.length;
    const release = knownItems === 0 && entries.at(-1) === state.lastEnd;
    const status = this.#isStale ? "idle" : state.status;
    const turnId = this.#isStale ? null : (state.turn?.id ?? null);
    const stored = entries.map(storedForm);
    // On Node 20, fields that follow a leading spread give each object a hidden class of its own.
    const commit = { entries: stored, status, turnId, checkpointSeq, knownItems, release, ...changes };
    this.#unwritten = { entries: [], consume: [] };
    this.isReleased = release;
    let news: readonly InboxItem[];
    try {
      if (after !== undefined) stored.unshift(...(await readLog(store, lease.conversationId, { after })));
      news = await store.log.append(lease, commit);
    } catch (thrown) {
      this.isReleased = false;
      return this.fail(toAgentError(thrown, "store_failed", `The store could not save the ${what}`));
    }
    this.isReleased &&= news.length === 0;
    for (const entry of entries) if (isStoredEvent(entry)) this.emit(entry);
    this.#see(news);
  }

  #see(news: readonly InboxItem[]): void {
    if (news.length === 0) return;
    this.inbox = [...this.inbox, ...news.map(deepFreeze)];
    this.onInbox?.();
  }
}
