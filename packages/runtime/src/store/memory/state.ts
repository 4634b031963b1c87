import type { StoreEntry } from "@vellumai/plugin-api";
import type {
  ConversationRecord,
  ConversationStatus,
  DueTimer,
  InboxItem,
  LogRecord,
  NewConversation,
  PendingCall,
  SendItem,
  Timer,
} from "../store.js";
import { Feed, type FeedSlot } from "./feed.js";
import { countLeading } from "./order.js";

/** A conversation, with everything that is erased with it. Rare parts are made on first use. */
export interface Row {
  identity: NewConversation;
  readonly tenantId: string | undefined;
  readonly createdAt: number;
  updatedAt: number;
  status: ConversationStatus;
  turnId: string | null;
  lastSeq: number;
  checkpointSeq: number;
  epoch: number;
  /** Null while nobody holds the lease. */
  leaseExpiresAt: number | null;
  readonly log: LogRecord[];
  /** The `seq` at which each turn first appears in the log. */
  readonly turnStarts: Map<string, number>;
  /** Replaced, never changed, so it can be handed out. */
  inbox: readonly InboxItem[];
  /** When the inbox last stopped being empty. */
  inboxSince: number;
  finishedTurns: FeedSlot[];
  approvalIds: Set<string> | null;
  timers?: Map<string, Timer>;
  children: Set<Row> | null;
  values: Set<StoredValue> | null;
}

export interface StoredValue {
  readonly plugin: string;
  readonly entry: StoreEntry;
  readonly conversation: Row | undefined;
  readonly userId: string | undefined;
}

export interface State {
  readonly tenantId: string | undefined;
  /** The tenants' own states. Empty in a tenant's. */
  readonly tenants: Map<string, State>;
  readonly rows: Map<string, Row>;
  /** The conversations with a cancellation in their inbox. */
  readonly cancelled: Set<string>;
  readonly approvals: Map<string, PendingCall>;
  /** The unanswered approvals and suspensions, oldest first. */
  readonly pending: Map<string, PendingCall>;
  /** The turn that each postponed call's answer will start. */
  readonly postponed: Map<string, SendItem>;
  /** Earliest first. */
  readonly timers: DueTimer[];
  readonly feed: Feed;
  /** Each plugin's values, in key order. */
  readonly values: Map<string, StoredValue[]>;
  lastVersion: number;
  /** Digests of user ids. */
  readonly erasedUsers: Set<string>;
}

export function emptyState(tenantId?: string): State {
  return {
    tenantId,
    tenants: new Map(),
    rows: new Map(),
    cancelled: new Set(),
    approvals: new Map(),
    pending: new Map(),
    postponed: new Map(),
    timers: [],
    feed: new Feed(),
    values: new Map(),
    lastVersion: 0,
    erasedUsers: new Set(),
  };
}

export function toRecord(row: Row): ConversationRecord {
  const { id, incarnation, userId, metadata, parentId } = row.identity;
  const { status, turnId, lastSeq, checkpointSeq, createdAt, updatedAt } = row;
  return {
    id,
    ...(row.tenantId && { tenantId: row.tenantId }),
    incarnation,
    userId,
    metadata,
    parentId,
    status,
    turnId,
    lastSeq,
    checkpointSeq,
    createdAt,
    updatedAt,
  };
}

/** The state's conversations, and those of its tenants. */
export function allRows(state: State): Row[] {
  return [state, ...state.tenants.values()].flatMap(({ rows }) => [...rows.values()]);
}

export function isLeased(row: Row, now: number): boolean {
  return row.leaseExpiresAt !== null && row.leaseExpiresAt > now;
}

export function addItem(row: Row, item: InboxItem): void {
  if (row.inbox.length === 0) row.inboxSince = Date.now();
  row.inbox = [...row.inbox, item];
}

export function removeTimer({ timers }: State, row: Row, id: string): Timer["item"] | undefined {
  const timer = row.timers?.get(id);
  if (!timer) return undefined;
  let place = countLeading(timers, ({ at }) => at < timer.at);
  while (timers[place]?.id !== id || timers[place]?.conversationId !== row.identity.id) place++;
  timers.splice(place, 1);
  row.timers?.delete(id);
  return timer.item;
}

export function addEntries(row: Row, entries: readonly LogRecord[]): void {
  let turnId: string | undefined;
  for (const entry of entries) {
    row.log.push(entry);
    row.lastSeq = entry.seq;
    if (entry.turnId !== turnId && !row.turnStarts.has(entry.turnId)) {
      row.turnStarts.set(entry.turnId, entry.seq);
    }
    turnId = entry.turnId;
  }
}

export function admission(
  row: Row,
  { turnId }: InboxItem,
  maxQueued: number,
): "queued" | "duplicate" | "full" {
  if (row.turnStarts.has(turnId) || isQueued(row, turnId)) return "duplicate";
  return row.inbox.filter(isSend).length >= maxQueued ? "full" : "queued";
}

function isSend(item: InboxItem): boolean {
  return item.kind === "send";
}

export function isQueued(row: Row, turnId: string): boolean {
  return row.inbox.some((item) => isSend(item) && item.turnId === turnId);
}
