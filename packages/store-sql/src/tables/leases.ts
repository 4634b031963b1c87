import type { Lease, LeaseGrant, LeaseTable } from "@vellumai/runtime";
import sql, { empty, join, type Sql } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { readInbox } from "./inbox.js";
import { lockConversation, rowLock } from "./locks.js";
import { type ConversationRow, toGrant } from "./rows.js";

const RENEWED_AT_ONCE = 256;

export function leaseTable(engine: Runner): LeaseTable {
  return {
    acquire: (id, leaseMs, force = false) => engine.write(() => acquire(id, leaseMs, force), { lane: id }),
    async renew(leases, leaseMs) {
      // In the order in which groups of writes lock rows, and in writes short enough for the event loop.
      const sorted = leases.toSorted((a, b) => (a.conversationId < b.conversationId ? -1 : 1));
      const writes: Promise<Lease[]>[] = [];
      for (let start = 0; start < sorted.length; start += RENEWED_AT_ONCE) {
        writes.push(engine.write(() => extend(sorted.slice(start, start + RENEWED_AT_ONCE), leaseMs)));
      }
      const good = new Set((await Promise.all(writes)).flat().map(keyOf));
      return leases.filter((lease) => !good.has(keyOf(lease)));
    },
    async release(lease) {
      await engine.write(
        () => query(sql`update vellum_conversations set lease_expires_at = null where ${isHeld(lease)}`),
        { lane: lease.conversationId },
      );
    },
    async isAnyHeld() {
      const held = await engine.read(() =>
        query(
          ({ now }) =>
            sql`select id from vellum_conversations where status = 'running' and lease_expires_at > ${now} limit 1`,
        ),
      );
      return held.length > 0;
    },
  };
}

/** Matches the lease's conversation while the lease is good. */
export function isHeld({ conversationId, incarnation, epoch }: Lease): Sql {
  return sql`(id = ${conversationId} and incarnation = ${incarnation} and epoch = ${epoch} and lease_expires_at is not null)`;
}

function* acquire(id: string, leaseMs: number, force: boolean): Work<LeaseGrant | "busy" | "missing"> {
  const take = (when: (now: Sql) => Sql): Work<ConversationRow[]> =>
    query(
      ({ now }) => sql`
        update vellum_conversations set epoch = epoch + 1, lease_expires_at = ${now} + ${leaseMs}
        where id = ${id} ${when(now)} returning *`,
    );
  const [free] = yield* take(() => sql`and lease_expires_at is null`);
  const [row] = free ? [free] : yield* take((now) => (force ? empty : sql`and lease_expires_at <= ${now}`));
  if (!row) return (yield* lockConversation(id, "keep")) ? "busy" : "missing";
  return toGrant(row, row.inbox_length > 0 ? yield* readInbox(id) : [], !free);
}

/** Gives those that were still good. */
function extend(leases: readonly Lease[], leaseMs: number): Work<Lease[]> {
  return inPieces<Lease, Lease>(
    leases,
    (piece) => (dialect) =>
      sql`
      update vellum_conversations set lease_expires_at = ${dialect.now} + ${leaseMs} where id in (
        select id from vellum_conversations where ${join(piece.map(isHeld), " or ")}
        order by id ${rowLock(dialect, "no key update")})
      returning id as "conversationId", incarnation, epoch`,
  );
}

function keyOf({ conversationId, incarnation, epoch }: Lease): string {
  return JSON.stringify([conversationId, incarnation, epoch]);
}
