import type { DueTimer, Timer, TimerTable } from "@vellumai/runtime";
import sql from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, query, queryBodies } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import { answer } from "./approvals.js";
import { addItem, admission } from "./inbox.js";
import { lockConversation } from "./locks.js";

export function timerTable(engine: Runner, tenant: Tenant): TimerTable {
  return {
    add: ({ id, incarnation }, item, at, maxQueued) =>
      engine.write({ lane: tenant.lane(id) }, function* () {
        const row = yield* lockConversation(tenant, id, "change");
        if (row?.incarnation !== incarnation) return "missing";
        const [known] = yield* query<{ due_at: number; body: string }>(
          sql`select due_at, body from vellum_timers where conversation_id = ${tenant.key(id)} and id = ${item.id}`,
        );
        if (known) return { at: known.due_at, item: JSON.parse(known.body) };
        const outcome = yield* admission(tenant, row, item, at === null ? maxQueued : Infinity);
        if (outcome !== "queued") return outcome;
        if (at !== null) {
          const [timed] = yield* query<{ total: number }>(
            sql`select count(*) as total from vellum_timers where conversation_id = ${tenant.key(id)} and kind = 'send'`,
          );
          if (Number(timed?.total) >= maxQueued) return "full";
        }
        yield* at === null ? addItem(tenant, id, item) : addTimer(tenant, id, { at, item });
        return outcome;
      }),
    async due(now, limit) {
      const rows = await engine.select<DueTimer>(sql`
        select tenant_id as "tenantId", conversation_id as "conversationId", id, due_at as at from vellum_timers
        where due_at <= ${now} ${ifGiven(tenant.id || undefined, (id) => sql`and tenant_id = ${id}`)}
        order by due_at, position limit ${limit}`);
      return rows.map(({ tenantId, ...timer }) => (tenantId ? { ...timer, tenantId } : timer));
    },
    async dueAt(conversationId, id) {
      const [row] = await engine.select<{ due_at: number }>(
        sql`select due_at from vellum_timers where conversation_id = ${tenant.key(conversationId)} and id = ${id}`,
      );
      return row?.due_at ?? null;
    },
    fire: (conversationId, id) =>
      engine.write({ lane: tenant.lane(conversationId) }, function* () {
        yield* lockConversation(tenant, conversationId, "change");
        const [item] = yield* queryBodies<Timer["item"]>(
          sql`delete from vellum_timers where conversation_id = ${tenant.key(conversationId)} and id = ${id} returning body`,
        );
        if (item?.kind === "answer") yield* answer(tenant, id, item.answer);
        else if (item) yield* addItem(tenant, conversationId, item);
      }),
    async cancel(id, conversationId) {
      const removal = sql`delete from vellum_timers where id = ${id} and kind = 'send' and tenant_id = ${tenant.id}
        ${ifGiven(conversationId, (given) => sql`and conversation_id = ${tenant.key(given)}`)} returning id`;
      return (await engine.write({ deletes: true }, () => query(removal))).length > 0;
    },
  };
}

export function* addTimer(tenant: Tenant, conversationId: string, { at, item }: Timer): Work<void> {
  yield* query(sql`
    insert into vellum_timers (tenant_id, conversation_id, id, kind, due_at, body)
    values (${tenant.id}, ${tenant.key(conversationId)}, ${item.id}, ${item.kind}, ${at}, ${JSON.stringify(item)})
    on conflict do nothing`);
}
