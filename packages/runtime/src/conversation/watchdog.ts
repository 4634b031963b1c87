const BEATS = 10;

/**
 * Runs in a thread of its own. It counts its own beats, not the time, so a machine that slept or a process
 * that was stopped as a whole is not taken for frozen.
 */
const WATCHER = `
const { workerData: { missed, ms, beats } } = process.getBuiltinModule("node:worker_threads");
setInterval(() => {
  if (Atomics.add(missed, 0, 1) < beats) return;
  process.getBuiltinModule("node:fs").writeSync(2,
    "The event loop has been blocked for " + ms + " ms (limits.frozenMs), so this process is ending itself.\\n");
  process.kill(process.pid, "SIGKILL");
  // A container's first process cannot kill itself, so its main thread is interrupted and made to exit.
  const session = new (process.getBuiltinModule("node:inspector").Session)();
  session.connectToMainThread();
  session.post("Runtime.evaluate", { expression: "process.reallyExit(137)" });
}, ms / beats);`;

/** Ends the process once its event loop has been blocked for `ms`, until the returned function is called. */
export function startWatchdog(ms: number, onError: (error: Error) => void): () => void {
  // A debugger that stops at a breakpoint blocks the event loop too.
  const isDebugged = (): boolean =>
    process.features.inspector && process.getBuiltinModule("node:inspector").url() !== undefined;
  const missed = new Int32Array(new SharedArrayBuffer(4));
  const beat = (): number => Atomics.store(missed, 0, isDebugged() ? -(2 ** 31) : 0);
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const workerData = { missed, ms, beats: BEATS };
  const thread = new Worker(WATCHER, { eval: true, execArgv: [], env: {}, workerData });
  thread.on("error", onError).unref();
  const timer = setInterval(beat, ms / BEATS).unref();
  beat();
  return () => {
    clearInterval(timer);
    void thread.terminate();
  };
}
