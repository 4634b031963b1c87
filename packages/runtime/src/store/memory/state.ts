import type { StoreEntry } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import type {
  ConversationRecord,
  InboxItem,
  Lease,
  LeaseGrant,
  LogRecord,
  NewConversation,
  PendingCall,
  SendItem,
  Timer,
} from "../store.js";
import { Feed, userDigest } from "./feed.js";

/** What is kept outside a conversation's row, and erased with it. With a `turnId`, it also goes with that turn. */
interface Dependent {
  readonly turnId?: string;
  erase(): void;
}

export interface StoredValue extends Dependent {
  readonly entry: StoreEntry;
  /** What it is tied to: a conversation, and the digest of a user's id. */
  readonly row: Row | undefined;
  readonly user: string | undefined;
}

export interface StoredTimer extends Timer, Dependent {
  readonly row: Row;
}

/** One conversation. Its `record` and `inbox` are replaced, never changed, so they can be handed out. */
export class Row {
  /** The digest of its user's id. */
  readonly user: string | null;
  inbox: readonly InboxItem[] = [];
  /** When the inbox last stopped being empty. */
  inboxSince = 0;
  epoch = 0;
  /** Null while nobody holds the lease. */
  leaseExpiresAt: number | null = null;
  readonly log: LogRecord[] = [];
  /** The `seq` at which each turn first appears in the log. */
  readonly turnStarts = new Map<string, number>();
  readonly timers = new Map<string, StoredTimer>();
  readonly children = new Set<Row>();
  readonly dependents = new Set<Dependent>();

  constructor(public record: ConversationRecord) {
    this.user = record.userId === null ? null : userDigest(record.userId);
  }

  grant(leaseMs: number): LeaseGrant {
    const { id: conversationId, incarnation } = this.record;
    const isTakeover = this.leaseExpiresAt !== null;
    this.leaseExpiresAt = Date.now() + leaseMs;
    const lease = { conversationId, incarnation, epoch: ++this.epoch };
    return { lease, conversation: this.record, inbox: this.inbox, isTakeover };
  }

  isLeasedAt(time: number): boolean {
    return this.leaseExpiresAt !== null && this.leaseExpiresAt > time;
  }

  isQueued(turnId: string): boolean {
    return this.inbox.some((item) => item.kind === "send" && item.turnId === turnId);
  }

  admits({ turnId }: SendItem, maxQueued: number): "queued" | "duplicate" | "full" {
    if (this.turnStarts.has(turnId) || this.isQueued(turnId)) return "duplicate";
    return this.inbox.filter(({ kind }) => kind === "send").length >= maxQueued ? "full" : "queued";
  }

  enqueue(item: InboxItem): void {
    if (this.inbox.length === 0) this.inboxSince = Date.now();
    this.inbox = [...this.inbox, item];
  }

  append(entries: readonly LogRecord[], changes?: Partial<ConversationRecord>): void {
    for (const entry of entries) {
      this.log.push(entry);
      if (!this.turnStarts.has(entry.turnId)) this.turnStarts.set(entry.turnId, entry.seq);
    }
    this.record = { ...this.record, ...changes, lastSeq: entries.at(-1)?.seq ?? this.record.lastSeq };
  }
}

/** All that one tenant has stored, or all that has no tenant. */
export class State {
  /** Empty in a tenant's own state. */
  readonly tenants = new Map<string, State>();
  readonly rows = new Map<string, Row>();
  /** The conversations with a cancellation in their inbox. */
  readonly cancelled = new Set<string>();
  readonly calls = new Map<string, PendingCall>();
  /** The unanswered calls, oldest first. A postponed one has the turn that its answer will start. */
  readonly openCalls = new Map<string, SendItem | undefined>();
  /** Earliest first. */
  readonly timers: StoredTimer[] = [];
  readonly feed = new Feed();
  /** Each plugin's values, in key order. */
  readonly values = new Map<string, StoredValue[]>();
  lastVersion = 0;
  /** Digests of user ids. */
  readonly erasedUsers = new Set<string>();

  constructor(private readonly tenantId?: string) {}

  insert(conversation: NewConversation): Row {
    const { id, parentId } = conversation;
    const parent = parentId === null ? null : this.rows.get(parentId);
    if (parent === undefined) {
      throw new AgentError("conversation_not_found", `The parent conversation "${parentId}" does not exist.`);
    }
    const now = Date.now();
    const start = { status: "idle", turnId: null, lastSeq: 0, checkpointSeq: 0 } as const;
    const tenant = this.tenantId && { tenantId: this.tenantId };
    const row = new Row({ ...conversation, ...tenant, ...start, createdAt: now, updatedAt: now });
    this.rows.set(id, row);
    parent?.children.add(row);
    if (row.user) this.erasedUsers.delete(row.user);
    return row;
  }

  /** The lease's conversation, if the lease is still good. */
  held({ conversationId: id, incarnation, epoch }: Lease): Row | undefined {
    const row = this.find({ id, incarnation });
    return row?.epoch === epoch && row.leaseExpiresAt !== null ? row : undefined;
  }

  /** Undefined too if an `incarnation` is given, and the conversation has another. */
  find({ id, incarnation }: { readonly id: string; readonly incarnation?: string }): Row | undefined {
    const row = this.rows.get(id);
    return incarnation === undefined || incarnation === row?.record.incarnation ? row : undefined;
  }

  get withTenants(): State[] {
    return [this, ...this.tenants.values()];
  }

  get allRows(): Row[] {
    return this.withTenants.flatMap(({ rows }) => [...rows.values()]);
  }
}
