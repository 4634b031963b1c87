import type { ConversationRecord, ConversationStatus, InboxItem, LeaseGrant } from "@vellumai/runtime";

export interface ConversationRow {
  id: string;
  tenant_id: string;
  incarnation: string;
  user_id: string | null;
  parent_id: string | null;
  status: ConversationStatus;
  turn_id: string | null;
  last_seq: number;
  checkpoint_seq: number;
  created_at: number;
  updated_at: number;
  epoch: number;
  /** Null while nobody holds the lease. */
  lease_expires_at: number | null;
  /** Kept here so that most commits need not look at the inbox. */
  inbox_length: number;
  metadata: string;
}

export function toRecord(row: ConversationRow): ConversationRecord {
  return {
    id: row.id,
    ...(row.tenant_id && { tenantId: row.tenant_id }),
    incarnation: row.incarnation,
    userId: row.user_id,
    metadata: JSON.parse(row.metadata),
    parentId: row.parent_id,
    status: row.status,
    turnId: row.turn_id,
    lastSeq: row.last_seq,
    checkpointSeq: row.checkpoint_seq,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
  };
}

export function toGrant(row: ConversationRow, inbox: InboxItem[], isTakeover: boolean): LeaseGrant {
  const lease = { conversationId: row.id, incarnation: row.incarnation, epoch: row.epoch };
  return { lease, conversation: toRecord(row), inbox, isTakeover };
}
