import type { Store } from "@vellumai/runtime";
import type { Engine, Work } from "../sql/engine.js";
import { migrate } from "../sql/migrate.js";
import { run } from "../sql/query.js";
import { requireInteger, sqlStore } from "../sql-store.js";
import { drive, MAX_RETRY_MS, postgresEngine, withClient } from "./engine.js";
import { checkUrl, explain, invalidUrl, OPEN_LOCK, openPool, requireEncoding } from "./pool.js";

export interface PostgresStoreOptions {
  /** The most connections that this store opens: 10. */
  maxConnections?: number;
  /** How long a call keeps trying while the server is away: 30 seconds. */
  retryTimeoutMs?: number;
}

/** Keeps conversations in the `vellum_*` tables of a database. It needs the `pg` package. */
export function postgresStore(url: string, options: PostgresStoreOptions = {}): Store {
  const { maxConnections = 10, retryTimeoutMs = 30_000 } = options;
  checkUrl(url);
  requireInteger("maxConnections", maxConnections, 1, 1000);
  requireInteger("retryTimeoutMs", retryTimeoutMs, 0, MAX_RETRY_MS);
  return sqlStore({
    label: "The Postgres store",
    connect: () => connect(url, { maxConnections, retryTimeoutMs }),
    explain,
  });
}

async function connect(url: string, options: Required<PostgresStoreOptions>): Promise<Engine> {
  const pool = await openPool(url, {
    max: options.maxConnections,
    // One connection stays, with its lock, to show that the store is open. It keeps no process alive.
    min: 1,
    allowExitOnIdle: true,
    // A process that freezes mid-transaction must not keep its conversation locked.
    idle_in_transaction_session_timeout: 5000,
  });
  pool.on("connect", (client) =>
    client.query(`select pg_advisory_lock_shared(${OPEN_LOCK})`).catch(() => {}),
  );
  try {
    await withClient(pool, (client) => drive(client, prepare()));
  } catch (error) {
    await pool.end();
    throw (error as NodeJS.ErrnoException).code === "ERR_INVALID_URL" ? invalidUrl() : error;
  }
  return postgresEngine(pool, options.retryTimeoutMs);
}

function* prepare(): Work<void> {
  yield* requireEncoding();
  yield* run("begin isolation level read committed");
  yield* run("select pg_advisory_xact_lock(hashtextextended('vellum_schema', 0))");
  yield* migrate("postgres", "The Postgres database");
  yield* run("commit");
}
