import { createHash } from "node:crypto";
import { sql } from "kysely";
import { query } from "../sql/query.js";

// SQLite has one writer at a time, so only Postgres takes these locks. All last until the commit.

/** Holds off its deletion. With `change`, also waits for its other writers. */
export const lockConversation = query(({ db, name }, { id, change }: { id: string; change: boolean }) =>
  db
    .selectFrom("vellum_conversations")
    .select(["user_id", "parent_id"])
    .where("id", "=", id)
    .$if(name === "postgres", (select) => (change ? select.forNoKeyUpdate() : select.forKeyShare())),
);

/** Erasing a user takes this alone; whatever adds data of theirs shares it. */
export const lockUser = query(({ db, name }, { digest, alone }: { digest: string; alone: boolean }) => {
  const lock = sql.raw(alone ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared");
  return name === "postgres"
    ? db.selectNoFrom(sql`${lock}(hashtextextended(${digest}, 0))`.as("locked"))
    : null;
});

/** What is kept of a user's id in the rows that outlive their erasure. */
export function digestOf(userId: string): string {
  return createHash("sha256").update(userId, "utf16le").digest("base64url");
}
