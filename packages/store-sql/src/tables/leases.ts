import type { Lease, LeaseGrant, LeaseTable } from "@vellumai/runtime";
import sql, { empty, join, type Sql } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { type ConversationRow, toRecord } from "./conversations.js";
import { readInbox } from "./inbox-items.js";
import { lockConversation } from "./locks.js";

export function leaseTable(engine: Runner): LeaseTable {
  return {
    acquire: (id, leaseMs, force = false) => engine.write(() => acquire(id, leaseMs, force)),
    async renew(leases, leaseMs) {
      if (leases.length === 0) return [];
      const good = new Set((await engine.write(() => extend(leases, leaseMs))).map(keyOf));
      return leases.filter((lease) => !good.has(keyOf(lease)));
    },
    async release(lease) {
      await engine.write(() =>
        query(sql`update vellum_conversations set lease_expires_at = null where ${isHeld(lease)}`),
      );
    },
  };
}

/** Matches the lease's conversation while the lease is good. */
export function isHeld({ conversationId, incarnation, epoch }: Lease): Sql {
  return sql`(id = ${conversationId} and incarnation = ${incarnation} and epoch = ${epoch} and lease_expires_at is not null)`;
}

function* acquire(id: string, leaseMs: number, force: boolean): Work<LeaseGrant | "busy" | "missing"> {
  const [row] = yield* query<ConversationRow>(
    ({ now }) => sql`
      update vellum_conversations set epoch = epoch + 1, lease_expires_at = ${now} + ${leaseMs}
      where id = ${id} ${force ? empty : sql`and coalesce(lease_expires_at, 0) <= ${now}`} returning *`,
  );
  if (!row) return (yield* lockConversation(id, "keep")) ? "busy" : "missing";
  return {
    lease: { conversationId: id, incarnation: row.incarnation, epoch: row.epoch },
    conversation: toRecord(row),
    inbox: row.has_inbox ? yield* readInbox(id) : [],
  };
}

/** Gives those that were still good. */
function extend(leases: readonly Lease[], leaseMs: number): Work<Lease[]> {
  return inPieces<Lease, Lease>(
    leases,
    (piece) =>
      ({ now }) =>
        sql`
        update vellum_conversations set lease_expires_at = ${now} + ${leaseMs}
        where ${join(piece.map(isHeld), " or ")} returning id as "conversationId", incarnation, epoch`,
  );
}

function keyOf({ conversationId, incarnation, epoch }: Lease): string {
  return JSON.stringify([conversationId, incarnation, epoch]);
}
