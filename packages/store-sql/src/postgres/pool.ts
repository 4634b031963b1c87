import { AgentError } from "@vellumai/runtime";
import type { Pool, PoolConfig } from "pg";
import type { Work } from "../sql/engine.js";
import { incompatible } from "../sql/migrate.js";
import { run } from "../sql/query.js";

/** Every connection of an open store shares this advisory lock. Copying or moving a store takes it alone. */
export const OPEN_LOCK = "hashtextextended('vellum_open ' || current_schema(), 0)";

/** An unescaped "/", "?" or "#" in a password would turn part of it into a host name, and errors print those. */
const URL_SHAPE = /^postgres(ql)?:\/\/([^/?#]*@)?[^/?#@]*(\/[^@?#]*(\?[^#]*)?|\?[^#@]*)?$/;

export function checkUrl(url: string): void {
  if (typeof url !== "string" || !URL_SHAPE.test(url)) throw invalidUrl();
}

export function invalidUrl(): AgentError {
  return new AgentError(
    "invalid_config",
    "The database URL must look like postgres://user:password@host:5432/database, with special characters percent-encoded.",
  );
}

export async function openPool(url: string, config: PoolConfig): Promise<Pool> {
  const { default: pg } = await importPg().catch((cause) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const message = 'The Postgres store needs the "pg" package. Run: npm install pg';
    throw new AgentError("invalid_config", message, { cause });
  });
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    pipeline: true,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    ...config,
  });
  // Whoever uses a broken connection next hears of it; with no listener, the event would end the process.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

/** `pg` is CommonJS, which breaks inside an ES module bundle, and there the installed copy is taken instead. */
function importPg(name = "pg"): Promise<typeof import("pg")> {
  return import("pg").catch(() => import(/* webpackIgnore: true */ /* @vite-ignore */ name));
}

export function* requireEncoding(): Work<void> {
  const [{ server_encoding: encoding } = {}] = yield* run("show server_encoding");
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    throw incompatible(`The database's encoding, ${encoding}, cannot hold all text. Use a UTF8 database.`);
  }
}

/** When a host name has several addresses, the failure to reach them has no message of its own. */
export function explain(error: Error): string {
  return error instanceof AggregateError ? error.errors.map(explain).join("; ") : error.message;
}
