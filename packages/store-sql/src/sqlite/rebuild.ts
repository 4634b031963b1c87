import { once } from "node:events";
import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { SETTINGS } from "./connection.js";
import { driver } from "./driver.js";

/** What a rebuild leaves free at its peak, for whatever else is written meanwhile. */
const RESERVE_BYTES = 64 * 2 ** 20;

/** No lease can be renewed during a rebuild, so those that were live get its time back. */
const THREAD = `
  const { driver, file, settings, timeout } = require("node:worker_threads").workerData;
  const db = new (require(driver).DatabaseSync)(file, { timeout });
  const began = Date.now();
  try {
    db.exec(settings + "pragma temp_store = file; vacuum; pragma wal_checkpoint(truncate)");
    db.exec(\`update vellum_conversations set lease_expires_at = lease_expires_at + \${Date.now() - began}
      where status = 'running' and lease_expires_at > \${began}\`);
  } finally {
    db.close();
  }`;

/** Writes the file anew with `vacuum`, on a thread of its own, so that reads and the event loop go on. */
export async function rebuild(file: string, lockTimeoutMs: number): Promise<void> {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const settings = SETTINGS.map((setting) => `pragma ${setting};`).join("");
  const workerData = { driver: driver.path(), file, settings, timeout: lockTimeoutMs };
  await once(new Worker(THREAD, { eval: true, execArgv: [], workerData }), "exit");
}

/** A rebuild holds two more copies of the data: a temporary file, and the WAL. Throws unless they fit. */
export function requireRoom(file: string, dataBytes: number): void {
  const needed = 2 * dataBytes + Math.min(RESERVE_BYTES, dataBytes);
  for (const folder of [dirname(file), process.env.SQLITE_TMPDIR ?? tmpdir()]) {
    const { bavail, bsize } = statfsSync(folder);
    if (bavail * bsize < needed)
      throw new Error(`it needs ${Math.ceil(needed / 2 ** 20)} MiB free in ${folder}`);
  }
}
