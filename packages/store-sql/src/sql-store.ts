import { AgentError, type Store } from "@vellumai/runtime";
import type { Engine, Runner } from "./sql/engine.js";
import { query } from "./sql/query.js";
import { NO_TENANT, Tenant } from "./sql/tenant.js";
import { pendingTable } from "./tables/approvals.js";
import { conversationTable } from "./tables/conversations.js";
import { feedTable } from "./tables/feed.js";
import { inboxTable } from "./tables/inbox.js";
import { leaseTable } from "./tables/leases.js";
import { logTable } from "./tables/log.js";
import { timerTable } from "./tables/timers.js";
import { valueTable } from "./tables/values.js";

export interface Backend {
  /** Names the database in errors. */
  readonly label: string;
  /** Connects and migrates. */
  connect(): Promise<Engine>;
  /** The cause of a driver's error, and what to do about it. */
  explain(error: Error): string;
}

export function toStoreError({ label, explain }: Omit<Backend, "connect">, cause: unknown): AgentError {
  if (AgentError.is(cause)) return cause;
  return new AgentError("store_failed", `${label} failed: ${explain(cause as Error)}`, { cause });
}

/** The store, on either engine. It can be opened again after `close`, or after `open` has failed. */
export function sqlStore(backend: Backend): Store {
  const { label, connect } = backend;
  let opening: Promise<Engine> | null = null;
  const underWay = new Set<Promise<unknown>>();

  async function use<Result>(action: (engine: Engine) => Promise<Result>): Promise<Result> {
    if (!opening) throw new AgentError("store_failed", `${label} is not open.`);
    const result = opening.then(action);
    underWay.add(result);
    try {
      return await result;
    } catch (error) {
      throw toStoreError(backend, error);
    } finally {
      underWay.delete(result);
    }
  }

  const engine: Runner = {
    read: (work) => use((open) => open.read(work)),
    write: (options, work) => use((open) => open.write(options, work)),
    select: (statement) => use((open) => open.read(() => query(statement))),
  };

  const lifetime: Pick<Store, "open" | "close"> = {
    async open() {
      opening ??= connect().catch((error) => {
        opening = null;
        throw toStoreError(backend, error);
      });
      await opening;
    },
    async close() {
      const closing = opening?.catch(() => null);
      opening = null;
      await Promise.allSettled(underWay);
      await (await closing)?.close().catch((error) => Promise.reject(toStoreError(backend, error)));
    },
  };

  const storeOf = (tenant: Tenant): Store => ({
    ...lifetime,
    conversations: conversationTable(engine, tenant),
    leases: leaseTable(engine, tenant),
    log: logTable(engine, tenant),
    inbox: inboxTable(engine, tenant),
    approvals: pendingTable(engine, tenant, "approval"),
    suspensions: pendingTable(engine, tenant, "suspension"),
    timers: timerTable(engine, tenant),
    feed: feedTable(engine, tenant),
    values: valueTable(engine, tenant),
  });
  return { ...storeOf(NO_TENANT), tenant: (id) => storeOf(new Tenant(id)) };
}

export function requireInteger(name: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new AgentError("invalid_config", `\`${name}\` must be a whole number from ${min} to ${max}.`);
}
