import { Worker } from "node:worker_threads";
import { FD } from "../protocol.js";
import { STATUS } from "../status-file.js";

/**
 * Ending a script skips the code that unwinds Node's stack of async contexts, and Node then aborts. Its handler
 * of uncaught exceptions does that unwinding, and the capture callback keeps the plugin's listeners out of it.
 */
const UNWIND = `process.setUncaughtExceptionCaptureCallback(() => {});
process._fatalException();
process.setUncaughtExceptionCaptureCallback(null);`;

// It looks more often as memory runs short, taking 2 MB a millisecond for the fastest that it can fill.
const SOURCE = `
const { parent, maxBytes } = require("node:worker_threads").workerData;
const { readSync, writeSync } = require("node:fs");
const [pause, note] = [new Int32Array(new SharedArrayBuffer(4)), new Float64Array(1)];
for (;;) {
  const room = maxBytes - process.memoryUsage.rss();
  if (room < 0) writeSync(${FD.status}, Float64Array.of(1), 0, 8, ${STATUS.isOverMemory});
  if (room < 0 || process.ppid !== parent) process.kill(process.platform === "win32" ? process.pid : 0, "SIGKILL");
  if (readSync(${FD.status}, note, 0, 8, ${STATUS.shouldStopCode}) && note[0]) {
    writeSync(${FD.status}, note.fill(0), 0, 8, ${STATUS.shouldStopCode});
    const session = new (require("node:inspector").Session)();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: ${JSON.stringify(UNWIND)} });
    session.post("Runtime.terminateExecution");
    session.disconnect();
  }
  Atomics.wait(pause, 0, 0, Math.min(300, Math.max(50, room / 2 ** 21)));
}`;

/**
 * Ends this process once its parent is gone or it uses too much memory, and stops the code that is running if the
 * parent asks. As a thread, it works in any loop. Stopped code runs no `finally`, and V8 drops the promise
 * callbacks that were queued behind it, so the process is then fit only to finish what cannot run elsewhere.
 */
export function startWatchdog(maxBytes: number): void {
  const workerData = { parent: process.ppid, maxBytes };
  new Worker(SOURCE, { eval: true, workerData, execArgv: [], env: {} }).unref();
}
