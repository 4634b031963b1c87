import { AgentError, type Store } from "@vellumai/runtime";
import { postgres } from "../sql/dialects.js";
import type { Engine, Work } from "../sql/engine.js";
import { incompatible, migrate } from "../sql/migrate.js";
import { requireInteger } from "../sql/options.js";
import { run } from "../sql/query.js";
import { sqlStore } from "../sql-store.js";
import { drive, MAX_RETRY_MS, postgresEngine, withClient } from "./engine.js";

export interface PostgresStoreOptions {
  /** The most connections that this store opens: 10. */
  maxConnections?: number;
  /** How long a call keeps trying while the server is away: 30 seconds. */
  retryTimeoutMs?: number;
}

const LABEL = "The Postgres store";

/** An unescaped "/", "?" or "#" in a password would turn part of it into a host name, and errors print those. */
const URL_SHAPE = /^postgres(ql)?:\/\/([^/?#]*@)?[^/?#@]*(\/[^@?#]*(\?[^#]*)?|\?[^#@]*)?$/;

/** Keeps conversations in the `vellum_*` tables of a database. It needs the `pg` package. */
export function postgresStore(url: string, options: PostgresStoreOptions = {}): Store {
  const { maxConnections = 10, retryTimeoutMs = 30_000 } = options;
  if (typeof url !== "string" || !URL_SHAPE.test(url)) throw invalidUrl();
  requireInteger("maxConnections", maxConnections, 1, 1000);
  requireInteger("retryTimeoutMs", retryTimeoutMs, 0, MAX_RETRY_MS);
  return sqlStore({ label: LABEL, connect: () => connect(url, { maxConnections, retryTimeoutMs }), explain });
}

async function connect(url: string, options: Required<PostgresStoreOptions>): Promise<Engine> {
  const { default: pg } = await importPg().catch((cause) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new AgentError("invalid_config", `${LABEL} needs the "pg" package. Run: npm install pg`, { cause });
  });
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: options.maxConnections,
    types,
    pipeline: true,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // A process that freezes mid-transaction must not keep its conversation locked.
    idle_in_transaction_session_timeout: 5000,
  });
  // Whoever uses a broken connection next hears of it; with no listener, the event would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  try {
    await withClient(pool, (client) => drive(client, prepare()));
  } catch (error) {
    await pool.end();
    throw (error as NodeJS.ErrnoException).code === "ERR_INVALID_URL" ? invalidUrl() : error;
  }
  return postgresEngine(pool, options.retryTimeoutMs);
}

/** `pg` is CommonJS, which breaks inside an ES module bundle, and there the installed copy is taken instead. */
function importPg(name = "pg"): Promise<typeof import("pg")> {
  return import("pg").catch(() => import(/* webpackIgnore: true */ /* @vite-ignore */ name));
}

function* prepare(): Work<void> {
  const [{ server_encoding: encoding } = {}] = yield* run("show server_encoding");
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    throw incompatible(`The database's encoding, ${encoding}, cannot hold all text. Use a UTF8 database.`);
  }
  yield* run("begin isolation level read committed");
  yield* run("select pg_advisory_xact_lock(hashtextextended('vellum_schema', 0))");
  yield* migrate(postgres, "The Postgres database");
  yield* run("commit");
}

function invalidUrl(): AgentError {
  return new AgentError(
    "invalid_config",
    "The database URL must look like postgres://user:password@host:5432/database, with special characters percent-encoded.",
  );
}

/** When a host name has several addresses, the failure to reach them has no message of its own. */
function explain(error: Error): string {
  return error instanceof AggregateError ? error.errors.map(explain).join("; ") : error.message;
}
