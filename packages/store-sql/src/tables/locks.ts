import { createHash } from "node:crypto";
import sql, { empty, raw, type Sql } from "sql-template-tag";
import type { Dialect, Work } from "../sql/engine.js";
import { query } from "../sql/query.js";
import type { ConversationRow } from "./rows.js";

// SQLite has one writer at a time, so only Postgres takes these locks. All last until the commit.

export function rowLock({ name }: Dialect, strength: "update" | "no key update" | "key share"): Sql {
  return name === "postgres" ? raw(`for ${strength}`) : empty;
}

/** `keep` holds off its deletion. `change` also waits for its other writers. */
export function* lockConversation(id: string, purpose: "keep" | "change"): Work<ConversationRow | undefined> {
  const strength = purpose === "change" ? "no key update" : "key share";
  const [row] = yield* query<ConversationRow>(
    (dialect) => sql`select * from vellum_conversations where id = ${id} ${rowLock(dialect, strength)}`,
  );
  return row;
}

/** Erasing a user takes this alone; whatever adds data of theirs shares it. */
export function* lockUser(digest: string, purpose: "keep" | "erase"): Work<void> {
  const lock = raw(purpose === "erase" ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared");
  yield* query(({ name }) =>
    name === "postgres" ? sql`select ${lock}(hashtextextended(${digest}, 0))` : null,
  );
}

/** What is kept of a user's id in the rows that outlive their erasure. */
export function digestOf(userId: string): string {
  return createHash("sha256").update(userId, "utf16le").digest("base64url");
}
