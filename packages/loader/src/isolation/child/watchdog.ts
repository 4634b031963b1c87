import { Worker } from "node:worker_threads";
import { FD } from "../protocol.js";
import { STATUS } from "../status-file.js";

const SOURCE = `
const { parent, maxBytes } = require("node:worker_threads").workerData;
setInterval(() => {
  const isOverMemory = process.memoryUsage.rss() > maxBytes;
  if (isOverMemory) require("node:fs").writeSync(${FD.status}, Float64Array.of(1), 0, 8, ${STATUS.isOverMemory});
  if (isOverMemory || process.ppid !== parent) process.kill(process.platform === "win32" ? process.pid : 0, "SIGKILL");
}, 100);`;

/** Ends this process once its parent is gone or it uses too much memory. As a thread, it works in any loop. */
export function startWatchdog(maxBytes: number): void {
  const workerData = { parent: process.ppid, maxBytes };
  new Worker(SOURCE, { eval: true, workerData, execArgv: [], env: {} }).unref();
}
