import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { AgentError } from "@vellumai/runtime";
import { drive, withClient } from "../postgres/engine.js";
import {
  checkUrl,
  explain as explainPostgres,
  OPEN_LOCK,
  openPool,
  requireEncoding,
} from "../postgres/pool.js";
import { type Dialect, NOW } from "../sql/dialects.js";
import type { Work } from "../sql/engine.js";
import { schemaVersion } from "../sql/migrate.js";
import { run } from "../sql/query.js";
import { retry } from "../sql/retry.js";
import { toStoreError } from "../sql-store.js";
import { Connection, SETTINGS } from "../sqlite/connection.js";
import { driver, explain as explainSqlite, isBusy } from "../sqlite/driver.js";
import { claimFile, restrictToOwner } from "../sqlite/file.js";

/** One transaction on a database that no store has open. */
export interface Session {
  readonly dialect: Dialect;
  /** Names the database in errors. It has no password. */
  readonly label: string;
  run<Result>(work: Work<Result>): Promise<Result>;
}

/** `create` also makes a SQLite file that is missing. */
type Access = "read" | "change" | "create";
type Task<Result> = (session: Session) => Promise<Result>;

/** Commits if `task` resolves. `location` is a Postgres URL or the path of a SQLite file. */
export function withSession<Result>(location: string, access: Access, task: Task<Result>): Promise<Result> {
  return (location.includes("://") ? onPostgres : onSqlite)(location, access, task);
}

/** Gives the schema version of the store that the database must hold. */
export async function requireStore({ dialect, label, run }: Session): Promise<number> {
  const version = await run(schemaVersion(dialect, label));
  if (version === 0) throw new AgentError("invalid_config", `${label} holds no store.`);
  return version;
}

async function onSqlite<Result>(path: string, access: Access, task: Task<Result>): Promise<Result> {
  const label = resolve(path);
  if (access !== "create" && !existsSync(label))
    throw new AgentError("invalid_config", `There is no file ${label}.`);
  const fail = (cause: unknown): never => {
    throw toStoreError({ label, explain: explainSqlite }, cause);
  };
  claimFile(label);
  if (access === "create") restrictToOwner(label);
  const connection = new Connection(label, 2000);
  const session: Session = {
    dialect: "sqlite",
    label,
    run: (work) => connection.read(() => work).catch(fail),
  };
  try {
    await connection.configure(SETTINGS);
    const attempt = (): Promise<{ result: Result } | null> =>
      connection.alone(async () => ({ result: await inTransaction(session, "begin", task) }));
    const done = (await attempt()) ?? (await driver.releaseClosed().then(attempt));
    if (!done) throw inUse(label);
    return done.result;
  } catch (error) {
    return fail(isBusy(error) ? inUse(label) : error);
  } finally {
    connection.close();
  }
}

async function onPostgres<Result>(url: string, access: Access, task: Task<Result>): Promise<Result> {
  checkUrl(url);
  const label = `The Postgres database ${url.match(/\/\/(?:[^/?#]*@)?([^?#]*)/)?.[1]}`;
  const fail = (cause: unknown): never => {
    throw toStoreError({ label, explain: explainPostgres }, cause);
  };
  const pool = await openPool(url, { max: 1 });
  try {
    return await withClient(pool, async (client) => {
      const session: Session = { dialect: "postgres", label, run: (work) => drive(client, work).catch(fail) };
      await session.run(requireEncoding());
      await lockAlone(session);
      if (await session.run(hasLiveLease())) throw inUse(label);
      const begin = `begin isolation level repeatable read ${access === "read" ? "read only" : ""}`;
      return inTransaction(session, begin, task);
    });
  } catch (error) {
    return fail(error);
  } finally {
    await pool.end();
  }
}

/** A store's `close` resolves a moment before the server ends its sessions, and frees their locks. */
function lockAlone(session: Session): Promise<void> {
  const refusal = inUse(session.label);
  return retry({ timeoutMs: 1_000, maxDelayMs: 100, isTransient: (error) => error === refusal }, async () => {
    const [{ alone } = {}] = await session.run(run(`select pg_try_advisory_lock(${OPEN_LOCK}) as alone`));
    if (!alone) throw refusal;
  });
}

/** An earlier release takes no lock, and shows itself only by its leases. */
function* hasLiveLease(): Work<boolean> {
  const [{ found } = {}] = yield* run("select to_regclass('vellum_conversations') is not null as found");
  const live = `select id from vellum_conversations where lease_expires_at > ${NOW.text} limit 1`;
  return found === true && (yield* run(live)).length > 0;
}

async function inTransaction<Result>(session: Session, begin: string, task: Task<Result>): Promise<Result> {
  await session.run(run(begin));
  try {
    const result = await task(session);
    await session.run(run("commit"));
    return result;
  } catch (error) {
    // After a full disk or a lost connection, it has been rolled back already.
    await session.run(run("rollback")).catch(() => {});
    throw error;
  }
}

function inUse(label: string): AgentError {
  return new AgentError(
    "store_failed",
    `${label} is in use. Stop every process that has it open, and try again.`,
  );
}
