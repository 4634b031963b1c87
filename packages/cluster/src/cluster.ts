import { setTimeout as sleep } from "node:timers/promises";
import { AgentError, type Logger, type Runtime, type RuntimeOptions, type Store } from "@vellumai/runtime";
import { postgresStore } from "@vellumai/store-sql";
import { Publisher } from "./publisher.js";
import { openQueue } from "./queue.js";
import { Receiver } from "./receiver.js";
import { warnTo } from "./warn.js";
import { Worker } from "./worker.js";

export interface ClusterOptions {
  /** A Postgres URL. Processes that have the same database and schema are one cluster. */
  url: string;
  /** By default, warnings go to stderr. */
  logger?: Pick<Logger, "warn">;
}

export interface Cluster {
  /** Spread these into `createRuntime` or `createAgent`. */
  readonly runtimeOptions: Required<Pick<RuntimeOptions, "store" | "dispatch">>;
  /** Gives every process's events to this runtime's listeners and waiting turns. */
  serve(runtime: Runtime): Promise<void>;
  /** Runs turns on this runtime, in up to `concurrency` (50) conversations at once. A frozen worker ends itself. */
  work(runtime: Runtime, options?: { concurrency?: number }): Promise<void>;
  /**
   * Takes no more jobs, gives running turns `graceMs` (30 seconds), leaves the rest to other workers, and
   * disconnects. Close the runtime next.
   */
  stop(options?: { graceMs?: number }): Promise<void>;
}

/** Connects, and creates the tables if this is the first process. */
export async function joinCluster({ url, logger }: ClusterOptions): Promise<Cluster> {
  const warn = warnTo(logger);
  const store = postgresStore(url);
  await store.open();
  const queue = await openQueue(url, warn).catch(async (cause: Error) => {
    await store.close();
    throw new AgentError("store_failed", `The cluster's job queue could not start: ${cause.message}`, {
      cause,
    });
  });
  const publisher = new Publisher(queue, warn);
  const roles = new Set<string>();
  let member: Runtime | undefined;
  let listening: Promise<{ close(): Promise<void> }> | undefined;
  let hasRetired = false;
  let worker: Worker | undefined;
  let stopping: Promise<void> | undefined;

  function takeRole(role: string, runtime: Runtime): void {
    if (stopping) throw new AgentError("runtime_closed", "This process has left the cluster. Join it again.");
    if (roles.has(role) || (member && member !== runtime)) {
      throw new AgentError(
        "invalid_config",
        `Call \`${role}\` once, and \`joinCluster\` once for each runtime.`,
      );
    }
    if (!member) runtime.subscribe((event) => publisher.add(event));
    member = runtime;
    roles.add(role);
  }

  async function leave(graceMs: number): Promise<void> {
    const drained = new AbortController();
    const grace = sleep(graceMs, undefined, { signal: drained.signal });
    await Promise.race([worker?.stop(), grace]).catch((error) => warn("A worker could not drain.", error));
    drained.abort();
    hasRetired = worker !== undefined;
    await publisher.close();
    await (await listening?.catch(() => null))?.close();
    await queue.close();
  }

  return {
    runtimeOptions: {
      store: forMember(store, publisher, () => hasRetired),
      dispatch: (id, tenantId) => queue.add([{ id, tenantId }]),
    },
    async serve(runtime) {
      takeRole("serve", runtime);
      const receiver = new Receiver(runtime, publisher.sender, warn);
      listening = queue.listen((payload) => receiver.hear(payload));
      await listening;
    },
    async work(runtime, { concurrency = 50 } = {}) {
      if (!Number.isInteger(concurrency) || concurrency < 1) {
        throw new AgentError("invalid_config", "`concurrency` must be a whole number, 1 or more.");
      }
      takeRole("work", runtime);
      runtime.exitWhenFrozen();
      // With `dispatch`, this only turns timed work into jobs as it falls due.
      runtime.autoResume();
      worker = new Worker(runtime, queue, warn, concurrency);
      await worker.start();
    },
    async stop({ graceMs = 30_000 } = {}) {
      if (!(graceMs >= 0)) throw new AgentError("invalid_config", "`graceMs` must be a number, 0 or more.");
      stopping ??= leave(Math.min(graceMs, 2 ** 31 - 1));
      await stopping;
    },
  };
}

function forMember(store: Store, publisher: Publisher, hasRetired: () => boolean): Store {
  /** A worker's events go out before it lets go of a conversation, so the next worker's cannot overtake them. */
  const release: Store["leases"]["release"] = async (lease) => {
    await publisher.flush();
    await store.leases.release(lease);
  };
  /** Closing a runtime cancels its turns. With that end never stored, another worker resumes them instead. */
  const append: Store["log"]["append"] = async (lease, commit) => {
    if (commit.release) await publisher.flush();
    if (!hasRetired()) return store.log.append(lease, commit);
    throw new AgentError("lease_lost", "This worker has left the cluster. Another will resume its turn.");
  };
  const { tenant } = store;
  return {
    ...store,
    ...(tenant && { tenant: (id) => forMember(tenant(id), publisher, hasRetired) }),
    leases: { ...store.leases, release },
    log: { ...store.log, append },
  };
}
