import type { DeletionTarget } from "@vellumai/runtime";
import type { Work } from "../sql/engine.js";
import { inPieces, query } from "../sql/query.js";
import { publish } from "./feed.js";
import { digestOf, lockUser } from "./locks.js";

interface Selection {
  readonly id?: string;
  readonly userId?: string;
  readonly parentIds?: readonly string[];
}

/** Logs, inboxes, approvals and tied values go with them, by foreign key. */
const removeConversations = query(({ db }, { id, userId, parentIds }: Selection) => {
  const remove = db.deleteFrom("vellum_conversations").returning(["id", "user_id", "parent_id"]);
  if (id) return remove.where("id", "=", id);
  if (userId) return remove.where("user_id", "=", userId);
  return parentIds ? remove.where("parent_id", "in", parentIds) : remove;
});

const removeFinishedTurns = query(({ db }, ids: string[]) =>
  db.deleteFrom("vellum_feed").where("conversation_id", "in", ids).where("turn_id", "is not", null),
);

const removeUserValues = query(({ db }, userId: string) =>
  db.deleteFrom("vellum_values").where("user_id", "=", userId),
);

const recordErasure = query(({ db }, digest: string) =>
  db
    .insertInto("vellum_erased_users")
    .values({ digest })
    .onConflict((conflict) => conflict.doNothing()),
);

export function* erase(target: DeletionTarget): Work<string[]> {
  if (target === "all") return yield* eraseTrees({});
  // A missing id must match nothing, where a missing field would match everything.
  if ("id" in target) return yield* eraseTrees({ id: target.id ?? null });
  const { userId } = target;
  const digest = digestOf(userId);
  yield* lockUser({ digest, alone: true });
  const ids = yield* eraseTrees({ userId });
  yield* removeUserValues(userId);
  yield* recordErasure(digest);
  yield* publish([{ userId, fact: { type: "user_erased", at: Date.now() } }]);
  return ids;
}

function* eraseTrees(selection: Selection): Work<string[]> {
  const selected = yield* removeConversations(selection);
  const generations = [selected.map(({ id }) => id)];
  for (const ids of generations) {
    const children = yield* inPieces(ids, (parentIds) => removeConversations({ parentIds }));
    if (children.length > 0) generations.push(children.map(({ id }) => id));
  }
  const erased = generations.flat();
  yield* inPieces(erased, removeFinishedTurns);
  const at = Date.now();
  const roots = selected.filter((row) => row.parent_id === null).sort((a, b) => (a.id < b.id ? -1 : 1));
  yield* publish(
    roots.map(({ id, user_id }) => ({
      userId: user_id,
      fact: { type: "conversation_deleted", conversationId: id, at },
    })),
  );
  return erased;
}
