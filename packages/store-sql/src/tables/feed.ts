import type { ConversationDeletion, UserErasure } from "@vellumai/plugin-api";
import { AgentError, type FeedTable, type NewFeedEntry } from "@vellumai/runtime";
import type { Insertable } from "kysely";
import type { Runner, Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import type { Tables } from "../sql/schema.js";
import { digestOf } from "./locks.js";

type FeedRow = Insertable<Tables["vellum_feed"]>;

interface Publication {
  readonly userId: string | null;
  readonly fact: NewFeedEntry | Omit<ConversationDeletion, "cursor"> | Omit<UserErasure, "cursor">;
}

interface Page {
  readonly digest: string | undefined;
  readonly conversationId: string | undefined;
  readonly after: number;
  readonly limit: number;
}

const insert = query(({ db }, rows: FeedRow[]) => db.insertInto("vellum_feed").values(rows));

const select = query(({ db }, { digest, conversationId, after, limit }: Page) => {
  let page = db.selectFrom("vellum_feed").select(["position", "body"]).where("position", ">", after);
  if (digest) page = page.where("user_digest", "=", digest);
  if (conversationId) page = page.where("conversation_id", "=", conversationId);
  return page.orderBy("position").limit(limit);
});

const selectHead = query(({ db }, _: void) =>
  db.selectFrom("vellum_feed").select("position").orderBy("position", "desc").limit(1),
);

export const removeTurns = query(({ db }, { id, turnIds }: { id: string; turnIds: string[] }) =>
  db.deleteFrom("vellum_feed").where("conversation_id", "=", id).where("turn_id", "in", turnIds),
);

export function feedTable(engine: Runner): FeedTable {
  return {
    async head() {
      const [newest] = await engine.read(selectHead);
      return newest ? String(newest.position) : null;
    },
    async read({ userId, conversationId, after, limit }) {
      if (after !== null && !/^\d{1,15}$/.test(after)) {
        throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
      }
      const digest = userId === undefined ? undefined : digestOf(userId);
      const rows = await engine.read(() => select({ digest, conversationId, after: Number(after), limit }));
      return rows.map(({ position, body }) => ({ ...JSON.parse(body), cursor: String(position) }));
    },
  };
}

export function* publish(publications: readonly Publication[]): Work<void> {
  yield* inPieces(publications, (piece) => insert(piece.map(toRow)));
}

function toRow({ userId, fact }: Publication): FeedRow {
  return {
    user_digest: userId === null ? null : digestOf(userId),
    conversation_id: fact.type === "user_erased" ? null : fact.conversationId,
    turn_id: fact.type === "turn" ? fact.turnId : null,
    body: JSON.stringify(fact),
  };
}
