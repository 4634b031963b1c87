import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Command } from "@vellumai/plugin-api";

/** How long processes get to clean up after SIGTERM. */
const GRACE_MS = 1000;
/** How long output may trail the shell's exit. */
const DRAIN_MS = 200;

export const STRAGGLERS =
  "[Background processes were still running, and were ended when the command returned.]";

export interface Launch extends Command {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  readonly onText: (text: string) => void;
}

export interface Ending {
  /** The exit status, the signal that ended the shell, or what cut it short. */
  readonly status: number | NodeJS.Signals | "timeout" | "aborted" | null;
  /** True if something that it started was still running. */
  readonly hadStragglers?: boolean;
}

/** Runs a command in a process group of its own. However it ends, nothing in that group outlives it. */
export async function runInGroup(launch: Launch): Promise<Ending> {
  const { command, args, cwd, env, timeoutMs, signal, onText } = launch;
  // Node's own pipes are sockets, which Linux will not open as /dev/stdout or /dev/stderr.
  const pipe = process.platform === "linux" ? await openPipe().catch(() => undefined) : undefined;
  const output = pipe?.writeEnd ?? "pipe";
  let child: ChildProcess;
  try {
    if (signal.aborted) return { status: "aborted" };
    child = spawn(command, args, { cwd, env, detached: true, stdio: ["ignore", output, output] });
  } finally {
    if (pipe) closeSync(pipe.writeEnd);
  }
  const group = child.pid;
  if (group === undefined) throw (await once(child, "error"))[0];

  const exited = new Promise((resolve) => child.once("exit", resolve));
  const outputs = pipe ? [pipe.reader] : ([child.stdout, child.stderr] as Readable[]);
  const closed = Promise.allSettled([exited, ...outputs.map((stream) => once(stream, "close"))]);
  for (const stream of outputs) stream.setEncoding("utf8").on("data", onText);
  let guard: ChildProcess | undefined;
  try {
    guard = guardAgainstCrash(group);
    if (!(await within(timeoutMs, exited, signal))) return { status: signal.aborted ? "aborted" : "timeout" };
    const isDrained = await within(DRAIN_MS, closed);
    // One whose output is redirected shows only as a member of the group. It may be on its way out.
    if (isDrained && signalGroup(group, 0)) await sleep(DRAIN_MS);
    return { status: child.exitCode ?? child.signalCode, hadStragglers: !isDrained || signalGroup(group, 0) };
  } finally {
    if (signalGroup(group, "SIGTERM")) {
      await within(GRACE_MS, closed);
      signalGroup(group, "SIGKILL");
    }
    guard?.kill("SIGKILL");
    for (const stream of outputs) stream.destroy();
  }
}

/** Needs a temporary folder that can be written. The reader closes by itself once every writer has. */
async function openPipe(): Promise<{ reader: Socket; writeEnd: number }> {
  const path = join(tmpdir(), `vellum-output-${randomUUID()}`);
  await promisify(execFile)("/bin/sh", ["-c", 'mkfifo -m 600 "$0"', path], { env: {} });
  try {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writeEnd: openSync(path, "w"), reader: new Socket({ fd, writable: false }) };
  } finally {
    // Not `rmSync`: after its `lstat` of a pipe, Node stops resolving the links in modules' paths.
    unlinkSync(path);
  }
}

/** A process that kills the group when its input closes, which it does even if this process is killed. */
function guardAgainstCrash(group: number): ChildProcess {
  const script = `read line; kill -s KILL -- -${group}`;
  const guard = spawn("/bin/sh", ["-c", script], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  return guard.on("error", () => {});
}

/** False if the group has no process left. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** True if the event came before the time was up or the signal aborted. */
function within(ms: number, event: Promise<unknown>, signal?: AbortSignal): Promise<boolean> {
  // After a stall, timers fire before input is read, so input gets one more turn.
  const late = sleep(ms, null, { signal, ref: false }).then(() => setImmediate(false));
  return Promise.race([event.then(() => true), late.catch(() => false)]);
}
