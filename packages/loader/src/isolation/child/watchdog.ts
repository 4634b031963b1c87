import { Worker } from "node:worker_threads";
import { FD } from "../protocol.js";
import { NOTES } from "../slate.js";

const SOURCE = `
const { parent, maxBytes } = require("node:worker_threads").workerData;
setInterval(() => {
  const isOverMemory = process.memoryUsage.rss() > maxBytes;
  if (isOverMemory) require("node:fs").writeSync(${FD.slate}, Float64Array.of(1), 0, 8, ${NOTES.isOverMemory});
  if (isOverMemory || process.ppid !== parent) {
    process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
  }
}, 100);`;

/** Ends this process once its parent is gone or it uses too much memory. As a thread, it works in any loop. */
export function startWatchdog(limits: { parent: number; maxBytes: number }): void {
  new Worker(SOURCE, { eval: true, workerData: limits, execArgv: [], env: {} }).unref();
}
