import type { Lease, LeaseTable } from "@vellumai/runtime";
import sql, { empty, join, type Sql } from "sql-template-tag";
import { NOW } from "../sql/dialects.js";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { readInbox } from "./inbox.js";
import { lockConversation } from "./locks.js";
import { type ConversationRow, toGrant } from "./rows.js";

const RENEWED_AT_ONCE = 256;

export function leaseTable(engine: Runner, tenant: Tenant): LeaseTable {
  return {
    acquire: (id, leaseMs, force = false) =>
      engine.write({ lane: tenant.lane(id) }, function* () {
        const take = (when: Sql): Work<ConversationRow[]> =>
          query(sql`
            update vellum_conversations set epoch = epoch + 1, lease_expires_at = ${NOW} + ${leaseMs}
            where id = ${tenant.key(id)} ${when} returning *`);
        const [free] = yield* take(sql`and lease_expires_at is null`);
        const [row] = free ? [free] : yield* take(force ? empty : sql`and lease_expires_at <= ${NOW}`);
        if (!row) return (yield* lockConversation(tenant, id, "keep")) ? "busy" : "missing";
        return toGrant(row, row.inbox_length > 0 ? yield* readInbox(tenant, id) : [], !free);
      }),
    async renew(leases, leaseMs) {
      // In writes short enough for the event loop.
      const writes: Promise<Lease[]>[] = [];
      for (let start = 0; start < leases.length; start += RENEWED_AT_ONCE) {
        const some = leases.slice(start, start + RENEWED_AT_ONCE);
        writes.push(engine.write({}, () => extend(tenant, some, leaseMs, sql`skip locked`)));
      }
      const missed = without(leases, (await Promise.all(writes)).flat());
      if (missed.length === 0) return [];
      // One conversation's slow commit must not hold up the others, so its lease is extended behind that commit.
      const stillGood = (piece: Lease[]): Sql =>
        sql`select id as "conversationId", incarnation, epoch from vellum_conversations where ${isAnyOf(tenant, piece)}`;
      const locked = await engine.write({}, () => inPieces<Lease, Lease>(missed, stillGood));
      for (const lease of locked) {
        const lane = tenant.lane(lease.conversationId);
        engine.write({ lane }, () => extend(tenant, [lease], leaseMs)).catch(() => {});
      }
      return without(missed, locked);
    },
    async release(lease) {
      const release = sql`update vellum_conversations set lease_expires_at = null where ${isHeld(tenant, lease)}`;
      await engine.write({ lane: tenant.lane(lease.conversationId) }, () => query(release));
    },
    async isAnyHeld() {
      const live = sql`select id from vellum_conversations where status = 'running' and lease_expires_at > ${NOW} limit 1`;
      return (await engine.select(live)).length > 0;
    },
  };
}

/** Matches the lease's conversation while the lease is good. */
export function isHeld(tenant: Tenant, { conversationId, incarnation, epoch }: Lease): Sql {
  return sql`(id = ${tenant.key(conversationId)} and incarnation = ${incarnation} and epoch = ${epoch} and lease_expires_at is not null)`;
}

/** Gives those that it extended. */
function extend(tenant: Tenant, leases: readonly Lease[], leaseMs: number, ifLocked = empty): Work<Lease[]> {
  return inPieces<Lease, Lease>(
    leases,
    (piece) => sql`
      update vellum_conversations set lease_expires_at = ${NOW} + ${leaseMs} where id in (
        select id from vellum_conversations where ${isAnyOf(tenant, piece)} for no key update ${ifLocked})
      returning id as "conversationId", incarnation, epoch`,
  );
}

function isAnyOf(tenant: Tenant, leases: readonly Lease[]): Sql {
  return join(
    leases.map((lease) => isHeld(tenant, lease)),
    " or ",
  );
}

function without(leases: readonly Lease[], others: readonly Lease[]): Lease[] {
  const keys = new Set(others.map(keyOf));
  return leases.filter((lease) => !keys.has(keyOf(lease)));
}

function keyOf({ conversationId, incarnation, epoch }: Lease): string {
  return JSON.stringify([conversationId, incarnation, epoch]);
}
