import sql, { raw } from "sql-template-tag";
import type { Work } from "../sql/engine.js";
import { query } from "../sql/query.js";
import type { Tenant } from "../sql/tenant.js";
import type { ConversationRow } from "./rows.js";

// SQLite has one writer at a time, so only Postgres takes these locks. All last until the commit.

/** `keep` holds off its deletion. `change` also waits for its other writers. */
export function* lockConversation(
  tenant: Tenant,
  id: string,
  purpose: "keep" | "change",
): Work<ConversationRow | undefined> {
  const lock = purpose === "change" ? sql`for no key update` : sql`for key share`;
  const [row] = yield* query<ConversationRow>(
    sql`select * from vellum_conversations where id = ${tenant.key(id)} ${lock}`,
  );
  return row;
}

/** Erasing a user takes this alone; whatever adds data of theirs shares it. */
export function* lockUser(digest: string, purpose: "keep" | "erase"): Work<void> {
  const lock = raw(purpose === "erase" ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared");
  yield* query(sql`select ${lock}(hashtextextended(${digest}, 0))`, "postgres");
}
