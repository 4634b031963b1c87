import sql, { empty, raw, type Sql } from "sql-template-tag";
import type { Dialect, Work } from "../sql/engine.js";
import { query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import type { ConversationRow } from "./rows.js";

// SQLite has one writer at a time, so only Postgres takes these locks. All last until the commit.

export type RowLock = "update" | "no key update" | "no key update skip locked" | "key share";

export function rowLock({ name }: Dialect, strength: RowLock): Sql {
  return name === "postgres" ? raw(`for ${strength}`) : empty;
}

/** `keep` holds off its deletion. `change` also waits for its other writers. */
export function* lockConversation(
  tenant: Tenant,
  id: string,
  purpose: "keep" | "change",
): Work<ConversationRow | undefined> {
  const strength = purpose === "change" ? "no key update" : "key share";
  const [row] = yield* query<ConversationRow>(
    (dialect) =>
      sql`select * from vellum_conversations where id = ${tenant.key(id)} ${rowLock(dialect, strength)}`,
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
