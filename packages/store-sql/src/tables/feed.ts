import type { ConversationDeletion, UserErasure } from "@vellumai/plugin-api";
import { AgentError, type FeedTable, type NewFeedEntry } from "@vellumai/runtime";
import sql, { bulk, join } from "sql-template-tag";
import type { Runner, Work } from "../sql/engine.js";
import { ifGiven, inPieces, query } from "../sql/query.js";
import { digestOf } from "./locks.js";

interface Publication {
  readonly userId: string | null;
  readonly fact: NewFeedEntry | Omit<ConversationDeletion, "cursor"> | Omit<UserErasure, "cursor">;
}

export function feedTable(engine: Runner): FeedTable {
  return {
    async head() {
      const [newest] = await engine.read(() =>
        query(sql`select position from vellum_feed order by position desc limit 1`),
      );
      return newest ? String(newest.position) : null;
    },
    async read({ userId, conversationId, after, limit }) {
      if (after !== null && !/^\d{1,15}$/.test(after)) {
        throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
      }
      const page = sql`
        select position, body from vellum_feed where position > ${Number(after)}
        ${ifGiven(userId, (id) => sql`and user_digest = ${digestOf(id)}`)}
        ${ifGiven(conversationId, (id) => sql`and conversation_id = ${id}`)}
        order by position limit ${limit}`;
      const rows = await engine.read(() => query<{ position: number; body: string }>(page));
      return rows.map(({ position, body }) => ({ ...JSON.parse(body), cursor: String(position) }));
    },
  };
}

export function* publish(publications: readonly Publication[]): Work<void> {
  yield* inPieces(
    publications,
    (piece) =>
      sql`insert into vellum_feed (user_digest, conversation_id, turn_id, body) values ${bulk(piece.map(toRow))}`,
  );
}

export function* removeTurns(id: string, turnIds: readonly string[]): Work<void> {
  yield* inPieces(
    turnIds,
    (piece) => sql`delete from vellum_feed where conversation_id = ${id} and turn_id in (${join(piece)})`,
  );
}

/** Only finished turns have a `turn_id`. */
function toRow({ userId, fact }: Publication): unknown[] {
  return [
    userId === null ? null : digestOf(userId),
    fact.type === "user_erased" ? null : fact.conversationId,
    fact.type === "turn" ? fact.turnId : null,
    JSON.stringify(fact),
  ];
}
