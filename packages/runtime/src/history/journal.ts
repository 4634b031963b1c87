import type { Approval, HookName, Message, RunIds, RuntimeEvent } from "@vellumai/plugin-api";
import { type AgentError, toAgentError } from "../errors/errors.js";
import type {
  Commit,
  ConversationRecord,
  InboxItem,
  Lease,
  LeaseGrant,
  NewFeedEntry,
  Store,
} from "../store/store.js";
import { isStoredEvent, type LogEntry, type NewEntry, type Stamp } from "./entries.js";
import { randomId } from "./ids.js";
import { deepFreeze } from "./plain.js";
import { spliceBetween } from "./splice.js";
import type { ConversationState } from "./state.js";

/** What the next append will carry. */
interface Unwritten {
  entries: LogEntry[];
  consume?: string[];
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
  readonly conversation: ConversationRecord;
  readonly lease: Lease;
  /** As last seen, without what has been consumed. */
  inbox: readonly InboxItem[];
  /** Once set, the state is ahead of the store and must not be kept. */
  failure: AgentError | null = null;
  /** Called when the inbox is seen to hold something. */
  onInbox: (() => void) | null = null;
  readonly #store: Store;
  readonly #emit: (event: RuntimeEvent) => void;
  readonly #consumed = new Set<string>();
  #isStale = false;
  #unwritten: Unwritten = { entries: [] };
  #writing: Promise<void> | null = null;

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

  get hasUnwritten(): boolean {
    return this.#unwritten.entries.length > 0 || this.#unwritten.consume !== undefined;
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
    this.#consumed.add(item.id);
    this.inbox = this.inbox.filter(({ id }) => id !== item.id);
    this.#unwritten.consume ??= [];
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

  /** Stores everything added so far in one commit, then announces it. */
  flush(): Promise<void> {
    if (this.#writing) return this.#writing.then(() => this.flush());
    if (this.failure) return Promise.reject(this.failure);
    if (!this.hasUnwritten) return Promise.resolve();

    const { entries, consume, approvals, feed, discard } = this.#unwritten;
    const { status, turn, checkpointSeq } = this.state;
    const commit = {
      entries,
      status,
      turnId: turn?.id ?? null,
      checkpointSeq,
      consume,
      approvals,
      feed,
      discard,
    };
    this.#unwritten = { entries: [] };
    this.#writing = this.#store.log
      .append(this.lease, commit)
      .then((inbox) => this.#announce(entries, inbox), this.#fail);
    return this.#writing;
  }

  /** Looks for new items without writing anything. */
  async checkInbox(): Promise<void> {
    this.#see(await this.#store.inbox.list(this.conversation.id));
  }

  #announce(entries: readonly LogEntry[], inbox: readonly InboxItem[]): void {
    this.#writing = null;
    for (const entry of entries) if (isStoredEvent(entry)) this.#emit(entry);
    this.#see(inbox);
    if (this.failure) throw this.failure;
  }

  readonly #fail = (thrown: unknown): never => {
    this.#writing = null;
    this.failure = toAgentError(thrown, "store_failed", "The store could not save the conversation");
    throw this.failure;
  };

  #see(inbox: readonly InboxItem[]): void {
    this.inbox =
      inbox.length === 0 ? inbox : inbox.filter(({ id }) => !this.#consumed.has(id)).map(deepFreeze);
    if (this.inbox.length > 0) this.onInbox?.();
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
