import { createHash } from "node:crypto";
import sql, { raw, type Sql } from "sql-template-tag";
import { Escaped, escapeText, TENANT_END, TENANT_START } from "./text.js";

/** What is kept of a user's id in the rows that outlive their erasure. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text, "utf16le").digest("base64url");
}

/**
 * Whose rows a statement reaches. A tenant's ids are stored behind a prefix that no other text can have, so a
 * lookup by id, a foreign key and a unique index are all confined to one tenant. Ids with no tenant have none.
 */
export class Tenant {
  /** As in the `tenant_id` columns, which serve the statements that name no id. Empty for no tenant. */
  readonly id: string;
  readonly #prefix: string;

  constructor(id = "") {
    this.id = id;
    this.#prefix = id && TENANT_START + escapeText(id) + TENANT_END;
  }

  /** How the id of a conversation, user or approval, or a plugin's name, is bound. Reading drops the prefix. */
  readonly key = (id: string | null | undefined): Escaped | null =>
    typeof id === "string" ? new Escaped(this.#prefix + escapeText(id)) : null;

  /** Matches the rows whose key in that column is this tenant's. */
  owns(column: string): Sql {
    const start = this.#prefix || TENANT_START;
    const end = start.slice(0, -1) + (Number(start.at(-1)) + 1);
    const isInRange = sql`(${raw(column)} >= ${new Escaped(start)} and ${raw(column)} < ${new Escaped(end)})`;
    return this.id ? isInRange : sql`not ${isInRange}`;
  }

  /** The lane of a conversation's writes. */
  lane(conversationId: string): string {
    return this.#prefix + escapeText(conversationId);
  }

  /** Differs between tenants for the same text. */
  digest(text: string): string {
    return this.id ? `${digestOf(JSON.stringify([this.id, text]))}.` : digestOf(text);
  }
}

export const NO_TENANT: Tenant = new Tenant();
