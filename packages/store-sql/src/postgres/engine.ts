import { hash, randomUUID } from "node:crypto";
import { AgentError } from "@vellumai/runtime";
import type { Pool, PoolClient } from "pg";
import type { Sql } from "sql-template-tag";
import { translate } from "../sql/dialects.js";
import type { Engine, Row, Work } from "../sql/engine.js";
import { Lanes } from "../sql/lanes.js";
import { parametersOf } from "../sql/query.js";
import { type RetryPolicy, retry } from "../sql/retry.js";
import { inGroups } from "./groups.js";

/** A receipt outlives every retry that could ask for it. */
export const MAX_RETRY_MS = 300_000;
const DROP_RECEIPTS = "delete from vellum_receipts where at < now() - interval '10 minutes'";

/** Lost connections, restarts, too many clients, deadlocks, and a transaction that was ended for idling. */
const TRANSIENT_STATES = /^(08|57P0[123]|53300|40001|40P01|25P03)/;

/** A group does not keep its other conversations locked while it waits for one that a frozen process holds. */
const IMPATIENT = "set local lock_timeout = 250";

/** A named statement is parsed and planned once for each connection. */
const named = new Map<string, { name: string; text: string }>();

export function postgresEngine(pool: Pool, retryTimeoutMs: number): Engine {
  const policy: RetryPolicy = { timeoutMs: retryTimeoutMs, maxDelayMs: 500, isTransient };
  const lanes = new Lanes();
  let receiptsDroppedAt = 0;

  /**
   * When a connection is lost during a commit, nobody knows whether it happened. So each transaction files a
   * receipt, and a retry that finds it gives the first attempt's result instead of doing the work twice.
   */
  function transact(works: readonly (() => Work<unknown>)[], settings = ""): Promise<unknown[]> {
    const receipt = randomUUID();
    let results: unknown[];
    return retry(policy, () =>
      withClient(pool, async (client) => {
        const begin = `begin isolation level read committed; insert into vellum_receipts (id) values ('${receipt}') on conflict do nothing; ${settings}`;
        const [, filed] = (await client.query(begin)) as unknown as { rowCount: number }[];
        if (filed?.rowCount === 1) {
          const running = works.map((work) => drive(client, work()));
          // None may still be sending statements when a rollback goes out.
          results = await Promise.all(running).finally(() => Promise.allSettled(running));
        }
        await client.query("commit");
        return results;
      }),
    );
  }

  const alone = async <Result>(work: () => Work<Result>): Promise<Result> =>
    (await transact([work]))[0] as Result;
  // After a lost connection nobody knows what was committed, so those writes are not tried again.
  const together = inGroups(
    (works) =>
      transact(works, IMPATIENT).catch((error) => (isTransient(error) ? Promise.reject(error) : null)),
    alone,
  );

  function dropOldReceipts(): void {
    if (Date.now() - receiptsDroppedAt < 60_000) return;
    receiptsDroppedAt = Date.now();
    pool.query(DROP_RECEIPTS).catch(() => {});
  }

  return {
    read: (work) => retry(policy, () => withClient(pool, (client) => drive(client, work()))),
    write({ lane, erases }, work) {
      dropOldReceipts();
      if (lane === undefined) return alone(work);
      return lanes.run(lane, () => (erases ? alone(work) : together(lane, work)));
    },
    close: () => pool.end(),
  };
}

/** A client goes back to the pool only if it is sound and outside a transaction. */
export async function withClient<Result>(
  pool: Pool,
  use: (client: PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  let isBroken = false;
  try {
    return await use(client);
  } catch (error) {
    isBroken = await client.query("rollback").then(
      () => false,
      () => true,
    );
    throw error;
  } finally {
    client.release(isBroken);
  }
}

export async function drive<Result>(client: PoolClient, work: Work<Result>): Promise<Result> {
  for (let step = work.next([]); ; ) {
    if (step.done) return step.value;
    step = work.next(step.value.only === "sqlite" ? [] : await execute(client, step.value.statement));
  }
}

async function execute(client: PoolClient, statement: Sql): Promise<Row[]> {
  const { text } = statement;
  if (!named.has(text))
    named.set(text, { name: hash("sha256", text, "base64url"), text: translate(text, "postgres") });
  // A group's statements go out in one packet.
  const { stream } = client.connection;
  stream.cork();
  process.nextTick(() => stream.uncork());
  return (await client.query({ text, ...named.get(text), values: parametersOf(statement) })).rows;
}

/** The server's errors have a severity. Of the rest, the driver's are plain errors about the connection. */
function isTransient(error: unknown): boolean {
  if (AgentError.is(error)) return false;
  const { severity, code = "", name } = error as Error & { severity?: string; code?: string };
  return severity ? TRANSIENT_STATES.test(code) : name === "Error" || name === "AggregateError";
}
