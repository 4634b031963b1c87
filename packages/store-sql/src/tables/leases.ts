import type { Lease, LeaseGrant, LeaseTable } from "@vellumai/runtime";
import { type Expression, sql } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { toRecord } from "./conversations.js";
import { readInbox } from "./inbox-items.js";
import { lockConversation } from "./locks.js";

const take = query(({ db, now }, { id, leaseMs, force }: { id: string; leaseMs: number; force: boolean }) =>
  db
    .updateTable("vellum_conversations")
    .set({ epoch: sql`epoch + 1`, lease_expires_at: sql`${now} + ${leaseMs}` })
    .where("id", "=", id)
    .$if(!force, (update) => update.where(sql<number>`coalesce(lease_expires_at, 0)`, "<=", now))
    .returningAll(),
);

const extend = query(({ db, now }, { leases, leaseMs }: { leases: Lease[]; leaseMs: number }) =>
  db
    .updateTable("vellum_conversations")
    .set({ lease_expires_at: sql`${now} + ${leaseMs}` })
    .where(({ or }) => or(leases.map(isHeld)))
    .returning(["id as conversationId", "incarnation", "epoch"]),
);

const release = query(({ db }, lease: Lease) =>
  db.updateTable("vellum_conversations").set({ lease_expires_at: null }).where(isHeld(lease)),
);

export function leaseTable(engine: Runner): LeaseTable {
  return {
    acquire: (id, leaseMs, force = false) => engine.write(() => acquire(id, leaseMs, force)),
    async renew(leases, leaseMs) {
      if (leases.length === 0) return [];
      const extended = await engine.write(() =>
        inPieces(leases, (piece) => extend({ leases: piece, leaseMs })),
      );
      const good = new Set(extended.map(keyOf));
      return leases.filter((lease) => !good.has(keyOf(lease)));
    },
    async release(lease) {
      await engine.write(() => release(lease));
    },
  };
}

/** Matches the lease's conversation while the lease is good. */
export function isHeld({ conversationId, incarnation, epoch }: Lease): Expression<boolean> {
  return sql`(id = ${conversationId} and incarnation = ${incarnation} and epoch = ${epoch} and lease_expires_at is not null)`;
}

function* acquire(id: string, leaseMs: number, force: boolean): Work<LeaseGrant | "busy" | "missing"> {
  const [row] = yield* take({ id, leaseMs, force });
  if (!row) return (yield* lockConversation({ id, change: false })).length > 0 ? "busy" : "missing";
  return {
    lease: { conversationId: id, incarnation: row.incarnation, epoch: row.epoch },
    conversation: toRecord(row),
    inbox: row.has_inbox ? yield* readInbox(id) : [],
  };
}

function keyOf({ conversationId, incarnation, epoch }: Lease): string {
  return JSON.stringify([conversationId, incarnation, epoch]);
}
