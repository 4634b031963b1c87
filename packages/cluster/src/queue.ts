import { hash } from "node:crypto";
import pg from "pg";
import { PgBoss } from "pg-boss";
import type { Warn } from "./warn.js";

/** A conversation to look at. */
export interface Job {
  readonly id: string;
  readonly tenantId?: string | null;
}

/** The cluster's use of pg-boss: its jobs, and its self-healing connection for notifications. */
export interface Queue {
  /** Never rejects: the work is already stored, and a sweep will find it. */
  add(jobs: readonly Job[]): Promise<void>;
  /** Removes up to that many jobs from the queue, passing over those of these tenants. */
  take(most: number, exceptTenants: readonly string[]): Promise<Job[]>;
  /** Calls `wake` when jobs have been added. */
  watch(wake: () => void): Promise<{ close(): Promise<void> }>;
  /** The payloads arrive together and in order. */
  notify(payloads: readonly string[]): Promise<void>;
  listen(hear: (payload: string) => void): Promise<{ close(): Promise<void> }>;
  close(): Promise<void>;
}

/** JSON text, which `jsonb` and `text` accept whatever the characters of the ids. */
export function keyOf({ id, tenantId }: Job): string {
  return JSON.stringify(tenantId ? { id, tenantId } : id);
}

function jobOf(key: string): Job {
  const named: Job | string = JSON.parse(key);
  return typeof named === "string" ? { id: named } : named;
}

/**
 * A job only says "look at this conversation". The inbox keeps its turns in order and the lease keeps them
 * to one worker, so jobs need no order or retries, and one waiting job for a conversation is enough.
 */
const QUEUE_OPTIONS = { policy: "short", retryLimit: 0, deleteAfterSeconds: 60 };

export async function openQueue(url: string, warn: Warn): Promise<Queue> {
  const boss = new PgBoss({
    connectionString: url,
    schema: "vellum_jobs",
    max: 2,
    schedule: false,
    maintenanceIntervalSeconds: 60,
  });
  boss.on("error", (error) => warn("The job queue lost touch with the database, and will try again.", error));
  const db = boss.getDb();
  let name: string;
  try {
    await boss.start();
    // Stores in other schemas of this database are other clusters.
    name = (await db.executeSql("select 'vellum_' || md5(current_schema()) as name")).rows[0].name;
    await boss.createQueue(name, QUEUE_OPTIONS);
  } catch (error) {
    await boss.stop({ graceful: false }).catch(() => {});
    throw error;
  }

  // Planning a job's statements costs more than running them, so these connections keep them prepared.
  const pool = new pg.Pool({
    connectionString: url,
    max: 2,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  });
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const prepared = {
    executeSql: (text: string, values?: unknown[]) => pool.query({ name: hash("sha1", text), text, values }),
  };

  const jobChannel = `${name}_jobs`;
  const listen = (channel: string, hear: (payload: string) => void): Promise<{ close(): Promise<void> }> =>
    (db as Required<typeof db>).listen(channel, hear, () => {});
  const notify = async (channel: string, payloads: readonly string[]): Promise<void> => {
    await prepared.executeSql("select pg_notify($1, payload) from unnest($2::text[]) as payload", [
      channel,
      payloads,
    ]);
  };

  /** Jobs that come while others are being added go in together. */
  const waiting = new Map<string, Job>();
  let adding = Promise.resolve();
  async function addWaiting(): Promise<void> {
    const jobs = [...waiting].map(([key, { tenantId }]) => ({
      data: { key },
      singletonKey: key,
      ...(tenantId && { group: { id: tenantId } }),
    }));
    waiting.clear();
    if (pool.ending) return;
    try {
      await boss.insert(name, jobs, { db: prepared });
      await notify(jobChannel, [""]);
    } catch (error) {
      warn("A job could not be queued. A sweep will queue it.", error);
    }
  }

  return {
    add(jobs) {
      if (waiting.size === 0) adding = adding.then(addWaiting);
      for (const job of jobs) waiting.set(keyOf(job), job);
      return adding;
    },
    async take(most, exceptTenants) {
      const jobs = await boss.fetch<{ key: string }>(name, {
        batchSize: most,
        ignoreGroups: [...exceptTenants],
        db: prepared,
      });
      const ids = jobs.map(({ id }) => id);
      // They are ours already, and one that is left behind expires.
      if (ids.length > 0) await boss.deleteJob(name, ids, { db: prepared }).catch(() => {});
      return jobs.map(({ data }) => jobOf(data.key));
    },
    watch: (wake) => listen(jobChannel, wake),
    notify: (payloads) => notify(name, payloads),
    listen: (hear) => listen(name, hear),
    async close() {
      await adding;
      await Promise.all([boss.stop({ graceful: false }), pool.end()]);
    },
  };
}
