import { hash } from "node:crypto";
import { setImmediate as afterIo } from "node:timers/promises";
import { AgentError } from "@vellumai/runtime";
import sql, { bulk, raw } from "sql-template-tag";
import type { Row, Work } from "../sql/engine.js";
import { migrate, schemaVersion, tableNames } from "../sql/migrate.js";
import { inPieces, run } from "../sql/query.js";
import { APPLICATION_ID } from "../sqlite/file.js";
import { requireStore, type Session, withSession } from "./session.js";
import { countRows, dataTables, lastPosition, readPage, type Table, valuesOf } from "./tables.js";

export interface CopyProgress {
  readonly phase: "copying" | "checking";
  /** How many rows this phase has done, of `totalRows`. */
  readonly rows: number;
  readonly totalRows: number;
}

/**
 * Copies a store that no process has open to an empty one, and reads the copy back to check it. Each is a SQLite
 * path or a Postgres URL. The source is only read, and the target gets everything or nothing.
 */
export async function copyStore(
  from: string,
  to: string,
  onProgress?: (progress: CopyProgress) => void,
): Promise<{ conversations: number; rows: number }> {
  if (from === to) throw new AgentError("invalid_config", "The source and the target are the same store.");
  return withSession(from, "read", async (source) => {
    const version = await requireStore(source);
    const tables = await source.run(dataTables(source.dialect));
    const counts: number[] = [];
    for (const table of tables) counts.push(await source.run(countRows(table)));
    const totalRows = counts.reduce((sum, count) => sum + count, 0);
    const counter =
      (phase: CopyProgress["phase"], rows = 0): ((page: Row[]) => void) =>
      (page) => {
        rows += page.length;
        onProgress?.({ phase, rows, totalRows });
      };

    await withSession(to, "create", async (target) => {
      // The copy is made in the source's format and then migrated, since the source must stay as it is.
      await target.run(makeEmpty(target, version));
      const [copied, checked] = [counter("copying"), counter("checking")];
      const sums = new Map<Table, bigint>();
      for (const table of tables) {
        const write = (page: Row[]): Promise<void> =>
          target.run(insert(table, page)).then(() => copied(page));
        sums.set(table, await scan(source, table, write));
      }
      for (const [table, sum] of sums) {
        if ((await scan(target, table, checked)) === sum) continue;
        throw new AgentError(
          "store_failed",
          `The copy of ${table.name} differs from its source, so nothing was kept.`,
        );
      }
      await target.run(finish(target, tables, await source.run(lastPosition(source.dialect))));
    });
    return { conversations: counts[0] ?? 0, rows: totalRows };
  });
}

/** Reads a table a page at a time, and gives a checksum of its rows. */
async function scan(session: Session, table: Table, take: (page: Row[]) => unknown): Promise<bigint> {
  let sum = 0n;
  for (let last: Row | undefined; ; ) {
    const page = await session.run(readPage(table, last));
    if (page.length === 0) return sum;
    for (const row of page) sum += BigInt(`0x${hash("sha256", JSON.stringify(row))}`);
    await take(page);
    last = page.at(-1);
    // SQLite answers without leaving the event loop's turn.
    await afterIo();
  }
}

function insert({ name, columns }: Table, page: readonly Row[]): Work<unknown> {
  const into = raw(`${name} (${columns.join(", ")})`);
  return inPieces(
    page,
    (rows) => sql`insert into ${into} values ${bulk(rows.map((row) => valuesOf(row, columns)))}`,
  );
}

function* makeEmpty({ dialect, label }: Session, version: number): Work<void> {
  yield* schemaVersion(dialect, label);
  for (const { name } of yield* dataTables(dialect)) {
    if ((yield* run(`select 1 from ${name} limit 1`)).length === 0) continue;
    throw new AgentError("invalid_config", `${label} is not empty. Copy to a new file or an empty database.`);
  }
  const isPostgres = dialect === "postgres";
  for (const name of yield* tableNames(dialect)) {
    if (/^vellum_\w+$/.test(name)) yield* run(`drop table ${name} ${isPostgres ? "cascade" : ""}`);
  }
  if (isPostgres) yield* run("drop function if exists vellum_feed_place");
  yield* migrate(dialect, label, version);
  // Plugins have stored the feed's positions, so its entries must keep them.
  if (isPostgres) yield* run("alter table vellum_feed disable trigger vellum_feed_place");
}

/** Makes the numbering go on from where the source's had got to, and brings the format up to date. */
function* finish({ dialect, label }: Session, tables: readonly Table[], feedPosition: number): Work<void> {
  if (dialect === "sqlite") {
    yield* run("delete from sqlite_sequence where name = 'vellum_feed'");
    yield* run(`insert into sqlite_sequence values ('vellum_feed', ${feedPosition})`);
    yield* run(`pragma application_id = ${APPLICATION_ID}`);
    return yield* migrate(dialect, label);
  }
  yield* run("alter table vellum_feed enable trigger vellum_feed_place");
  for (const { name } of tables.filter(({ key }) => key.join() === "position")) {
    const last = name === "vellum_feed" ? feedPosition : `(select coalesce(max(position), 0) from ${name})`;
    yield* run(`select setval(pg_get_serial_sequence('${name}', 'position'), ${last} + 1, false)`);
  }
  yield* migrate(dialect, label);
  for (const { name } of tables) yield* run(`analyze ${name}`);
}
