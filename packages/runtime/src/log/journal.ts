import type { Approval, HookName, Message, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { Semaphore } from "async-mutex";
import { type AgentError, toAgentError } from "../errors/errors.js";
import type {
  Commit,
  ConversationRecord,
  InboxItem,
  Lease,
  LeaseGrant,
  NewFeedEntry,
  SendItem,
  Store,
} from "../store/store.js";
import { isStoredEvent, type LogEntry, type NewEntry, type Stamp, storedForm } from "./entries.js";
import { randomId } from "./ids.js";
import { deepFreeze } from "./plain.js";
import { spliceBetween } from "./splice.js";
import type { ConversationState } from "./state.js";

/** What the next append will carry. */
interface Unwritten {
  entries: LogEntry[];
  consume: string[];
  enqueue?: SendItem;
  approvals?: Approval[];
  feed?: NewFeedEntry[];
  discard?: Commit["discard"];
}

/**
 * The leaseholder's pen. An entry changes the state at once, is stored by the next `flush`, and is
 * announced only after that. Once a write has failed, nothing more is stored.
 */
export class Journal {
  readonly state: ConversationState;
  conversation: ConversationRecord;
  readonly lease: Lease;
  /** As last seen, without what has been consumed. */
  inbox: readonly InboxItem[];
  /** Once set, the state is ahead of the store and must not be kept. */
  failure: AgentError | null = null;
  /** The commit that ends a run also gives the lease back, unless the inbox holds more work. */
  isReleased = false;
  /** Called when the inbox is seen to have grown. */
  onInbox: (() => void) | null = null;
  readonly #store: Store;
  readonly #emit: (event: RuntimeEvent) => void;
  /** One call to the store at a time. */
  readonly #line = new Semaphore(1);
  #isStale = false;
  #unwritten: Unwritten = { entries: [], consume: [] };

  constructor(
    store: Store,
    grant: LeaseGrant,
    state: ConversationState,
    emit: (event: RuntimeEvent) => void,
  ) {
    this.#store = store;
    this.#emit = emit;
    this.state = state;
    this.conversation = deepFreeze(grant.conversation);
    this.lease = grant.lease;
    this.inbox = grant.inbox.map(deepFreeze);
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
    const entry = stamp(fields, ids, this.state.lastSeq + 1);
    this.state.apply(entry as LogEntry);
    this.#unwritten.entries.push(entry as LogEntry);
    if (fields.type === "approval_requested") {
      this.#unwritten.approvals = [...(this.#unwritten.approvals ?? []), fields.approval];
    }
    return entry;
  }

  /** Logs whatever turns the model history into `messages`. */
  edit(ids: RunIds, messages: readonly Message[], plugin: string | null, hook: HookName | null): void {
    const { history } = this.state;
    const splice = spliceBetween(history.messages, messages, history.markOf);
    if (splice) this.add(ids, { type: "splice", plugin, hook, ...deepFreeze(splice) });
  }

  consume(item: InboxItem): void {
    this.inbox = this.inbox.filter(({ id }) => id !== item.id);
    this.#unwritten.consume.push(item.id);
  }

  publish(entry: NewFeedEntry): void {
    this.#unwritten.feed = [...(this.#unwritten.feed ?? []), entry];
  }

  /** Erases the end of the log. The state no longer matches it, and has to be read again. */
  discard(what: Commit["discard"], checkpointSeq: number): void {
    this.#unwritten.discard = what;
    this.state.turn = null;
    this.state.checkpointSeq = checkpointSeq;
    this.#isStale = true;
  }

  /** Adds a message to the inbox with the next commit. */
  enqueue(item: SendItem): void {
    this.#unwritten.enqueue = item;
  }

  /** Stores everything added so far in one commit, then announces it. */
  async flush(): Promise<void> {
    if (this.#isDirty || this.#line.isLocked()) {
      await this.#line.acquire();
      try {
        if (this.#isDirty) await this.#commit();
      } finally {
        this.#line.release();
      }
    }
    if (this.failure) throw this.failure;
  }

  /** Looks for new items without writing anything. */
  checkInbox(): Promise<void> {
    return this.#line.runExclusive(async () => {
      if (this.failure || this.isReleased) return;
      const known = this.inbox.length + this.#unwritten.consume.length;
      this.#see(await this.#store.inbox.list(this.conversation.id, known));
    });
  }

  get #isDirty(): boolean {
    return this.#unwritten.entries.length + this.#unwritten.consume.length > 0 && !this.failure;
  }

  async #commit(): Promise<void> {
    const { status, turn, checkpointSeq, lastEnd } = this.state;
    const { entries, consume, enqueue, approvals, feed, discard } = this.#unwritten;
    const knownItems = this.inbox.length;
    const release = knownItems === 0 && entries.at(-1) === lastEnd;
    const commit = {
      entries: entries.map(storedForm),
      consume,
      enqueue,
      approvals,
      feed,
      discard,
      status,
      turnId: turn?.id ?? null,
      checkpointSeq,
      knownItems,
      release,
    };
    this.#unwritten = { entries: [], consume: [] };
    this.isReleased = release;
    let news: readonly InboxItem[];
    try {
      news = await this.#store.log.append(this.lease, commit);
    } catch (thrown) {
      this.isReleased = false;
      this.failure = toAgentError(thrown, "store_failed", "The store could not save the conversation");
      return;
    }
    this.isReleased &&= news.length === 0;
    for (const entry of entries) if (isStoredEvent(entry)) this.#emit(entry);
    this.#see(news);
  }

  #see(news: readonly InboxItem[]): void {
    if (news.length === 0) return;
    this.inbox = [...this.inbox, ...news.map(deepFreeze)];
    this.onInbox?.();
  }
}

export function stamp<Fields extends NewEntry>(fields: Fields, ids: RunIds, seq: number): Fields & Stamp {
  const entry = fields as Fields & { -readonly [Key in keyof Stamp]: Stamp[Key] };
  entry.conversationId = ids.conversationId;
  entry.turnId = ids.turnId;
  entry.runId = ids.runId;
  entry.seq = seq;
  entry.at = Date.now();
  return Object.freeze(entry) as Fields & Stamp;
}
