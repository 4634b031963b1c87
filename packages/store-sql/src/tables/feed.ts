import type { ConversationDeletion, ConversationsMove, UserErasure } from "@vellumai/plugin-api";
import { AgentError, type FeedTable, type NewFeedEntry } from "@vellumai/runtime";
import sql, { bulk, empty, raw } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";

interface Publication {
  readonly userDigest: string | null;
  readonly fact:
    | NewFeedEntry
    | Omit<ConversationDeletion, "cursor">
    | Omit<ConversationsMove, "cursor">
    | Omit<UserErasure, "cursor">;
}

/** A tenant's entries are numbered apart, so that its cursors say nothing of what others have done. */
const CURSOR = raw("coalesce(ordinal, position)");

export function feedTable(engine: Runner, tenant: Tenant): FeedTable {
  return {
    async head() {
      const [newest] = await engine.select(
        sql`select ${CURSOR} as cursor from vellum_feed where tenant_id = ${tenant.id} order by ${CURSOR} desc limit 1`,
      );
      return newest ? String(newest.cursor) : null;
    },
    async read({ userId, conversationId, after, limit }) {
      if (after !== null && !/^\d{1,15}$/.test(after)) {
        throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
      }
      const rows = await engine.select<{ cursor: number; body: string }>(sql`
        select ${CURSOR} as cursor, body from vellum_feed where ${CURSOR} > ${Number(after)}
        ${userId === undefined && conversationId === undefined ? sql`and tenant_id = ${tenant.id}` : empty}
        ${ifGiven(userId, (id) => sql`and user_digest = ${tenant.digest(id)}`)}
        ${ifGiven(conversationId, (id) => sql`and conversation_id = ${tenant.key(id)}`)}
        order by ${CURSOR} limit ${limit}`);
      return rows.map(({ cursor, body }) => ({ ...JSON.parse(body), cursor: String(cursor) }));
    },
  };
}

/** A fact for the feed, under that user. */
export function about(tenant: Tenant, userId: string | null, fact: Publication["fact"]): Publication {
  return { userDigest: userId === null ? null : tenant.digest(userId), fact };
}

export function* publish(tenant: Tenant, publications: readonly Publication[]): Work<void> {
  yield* inPieces(
    publications,
    (piece) =>
      sql`insert into vellum_feed (tenant_id, user_digest, conversation_id, turn_id, body)
        values ${bulk(piece.map((each) => toRow(tenant, each)))}`,
  );
}

/** Only finished turns have a `turn_id`. */
function toRow(tenant: Tenant, { userDigest, fact }: Publication): unknown[] {
  return [
    tenant.id,
    userDigest,
    "conversationId" in fact ? tenant.key(fact.conversationId) : null,
    fact.type === "turn" ? fact.turnId : null,
    JSON.stringify(fact),
  ];
}
