import { PgBoss } from "pg-boss";
import type { Warn } from "./warn.js";

/** The cluster's use of pg-boss: its jobs, and its self-healing connection for notifications. */
export interface Queue {
  /** Never rejects: the work is already stored, and a sweep will find it. */
  add(conversationIds: readonly string[]): Promise<void>;
  /** Hands over one job at a time, and takes the next when `handle` resolves. Gives the way to stop. */
  take(handle: (conversationId: string) => Promise<void>): Promise<() => Promise<void>>;
  /** The payloads arrive together and in order. */
  notify(payloads: readonly string[]): Promise<void>;
  listen(hear: (payload: string) => void): Promise<{ close(): Promise<void> }>;
  close(): Promise<void>;
}

interface Job {
  /** The conversation's id as JSON text, which `jsonb` and `text` accept whatever its characters. */
  key: string;
}

/**
 * A job only says "look at this conversation". The inbox keeps its turns in order and the lease keeps them
 * to one worker, so jobs need no order or retries, and one waiting job for a conversation is enough.
 */
const QUEUE_OPTIONS = { policy: "short", notify: true, retryLimit: 0, deleteAfterSeconds: 60 };

export async function openQueue(url: string, warn: Warn): Promise<Queue> {
  const boss = new PgBoss({
    connectionString: url,
    schema: "vellum_jobs",
    max: 4,
    useListenNotify: true,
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

  return {
    async add(conversationIds) {
      const jobs = conversationIds
        .map((id) => JSON.stringify(id))
        .map((key) => ({ data: { key }, singletonKey: key }));
      await boss
        .insert(name, jobs)
        .catch((error) => warn("A job could not be queued. A sweep will queue it.", error));
    },
    async take(handle) {
      const polling = { pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 1 };
      const id: string = await boss.work<Job>(name, polling, async (jobs) => {
        for (const { data } of jobs) await handle(JSON.parse(data.key));
        // Otherwise a backlog would move at one job for each poll.
        boss.notifyWorker(id);
      });
      return () => boss.offWork(name, { id, wait: true });
    },
    async notify(payloads) {
      await db.executeSql("select pg_notify($1, payload) from unnest($2::text[]) as payload", [
        name,
        payloads,
      ]);
    },
    listen: (hear) => (db as Required<typeof db>).listen(name, hear, () => {}),
    close: () => boss.stop({ graceful: false }),
  };
}
