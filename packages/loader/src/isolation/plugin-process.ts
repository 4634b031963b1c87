import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { SandboxedCommand } from "@vellumai/plugin-api";
import { CHILD_ENTRY } from "../installed.js";
import { describeError } from "../problems.js";
import { environmentFor } from "./environment.js";
import type { ProcessOptions } from "./process-options.js";
import type { Answer, ToChild, ToParent } from "./protocol.js";
import { checkSize, lineReader, MAX_MESSAGE_BYTES, toLine } from "./protocol.js";
import { StatusFile } from "./status-file.js";

export const DEFAULT_MEMORY_MB = 512;
/** For Node itself, the compiler and buffers. */
const OVERHEAD_MB = 256;
const MAX_UNREAD_BYTES = 8 * MAX_MESSAGE_BYTES;
/** How long a child that was asked to leave has to do so. */
const LEAVING_MS = 1000;
/** V8 starts its report of a full heap with this. */
const HEAP_REPORT = "<--- Last few GCs --->";
/** On Windows a child ends with its parent only if it is not detached. */
const HAS_GROUPS = process.platform !== "win32";
/**
 * A pipe may keep this process busy for half of the time. It is paused once it is this far ahead of that, so one
 * long collection of garbage adds no wait.
 */
const BURST_MS = 200;
const PAUSE_MS = { least: 25, most: 500 };

/** How to start one process of a plugin. */
export async function commandFor(name: string, options: ProcessOptions): Promise<SandboxedCommand> {
  const { maxMemoryMb = DEFAULT_MEMORY_MB, wrap = (command) => command } = options;
  const { env, withheld } = environmentFor(options.env ?? [], options.secretEnv ?? []);
  const settings = JSON.stringify({ maxBytes: (maxMemoryMb + OVERHEAD_MB) * 2 ** 20, withheld });
  const args = [
    `--max-old-space-size=${maxMemoryMb}`,
    "--max-semi-space-size=4",
    CHILD_ENTRY,
    name,
    settings,
  ];
  return wrap({ command: process.execPath, args, cwd: process.cwd(), env });
}

/** The operating system's side of a plugin's process, and the only place that starts one. */
export class PluginProcess {
  /** Resolves after the last message, to words that complete "Its process …". */
  readonly ended: Promise<string>;
  /** Its owner closes it. */
  readonly status: StatusFile = StatusFile.create();
  readonly #process: ChildProcess;
  readonly #inbox: Socket;
  readonly #outbox: Socket;
  #batch = "";
  #reason: string | undefined;
  #isHeapFull = false;

  /** If `receive` throws, the process is ended. It never keeps this one alive. */
  constructor(
    { command, args, cwd, env, close }: SandboxedCommand,
    maxMemoryMb: number,
    receive: (message: ToParent) => void,
    printable: (chunk: Uint8Array) => Uint8Array | string = (chunk) => chunk,
  ) {
    // A group of its own keeps Ctrl-C from it, so that it lives to run `shutdown`.
    this.#process = spawn(command, args, {
      cwd,
      env,
      detached: HAS_GROUPS,
      stdio: ["ignore", "pipe", "pipe", "pipe", "pipe", this.status.fd],
    });
    this.#process.unref();
    const pipes = this.#process.stdio.slice(1, 5) as [Socket, Socket, Socket, Socket];
    // A broken pipe means that it has ended, which `ended` tells.
    for (const pipe of pipes) pipe.on("error", () => {}).unref();
    [, , this.#inbox, this.#outbox] = pipes;
    this.ended = this.#ending(maxMemoryMb).finally(close);

    const take = (line: string): void => {
      checkSize(line);
      receive(JSON.parse(line));
    };
    this.#read(this.#outbox, lineReader(take, MAX_MESSAGE_BYTES));
    // This process's stdout may carry a reply or a protocol, which a plugin's chatter would spoil.
    this.#read(pipes[0], (chunk) => process.stderr.write(printable(chunk)));
    this.#read(pipes[1], (chunk) => {
      this.#isHeapFull ||= chunk.includes(HEAP_REPORT);
      if (!this.#isHeapFull) process.stderr.write(printable(chunk));
    });
  }

  /** What is sent in one turn of the event loop goes in one write. Gives the message's size. */
  send(message: ToChild): number {
    const line = toLine(message);
    if (!this.#batch) setImmediate(() => this.#flush());
    this.#batch += line;
    if (this.#batch.length > 2 ** 20) this.#flush();
    return line.length;
  }

  answer(answer: Answer): void {
    this.#write(this.#outbox, toLine(answer));
  }

  /** Ends it at once, with the programs that it started. */
  kill(reason?: string): void {
    this.#reason ??= reason;
    const { pid } = this.#process;
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  }

  /** Lets it run its exit handlers first. */
  async stop(): Promise<void> {
    this.#flush();
    this.#inbox.end();
    const timer = setTimeout(() => this.kill(), LEAVING_MS);
    await this.ended;
    clearTimeout(timer);
  }

  #flush(): void {
    if (this.#batch) this.#write(this.#inbox, this.#batch);
    this.#batch = "";
  }

  #write(pipe: Socket, text: string): void {
    if (pipe.writableLength > MAX_UNREAD_BYTES) this.kill("left too much unread, and was ended");
    else if (pipe.writable) pipe.write(text);
  }

  #read(pipe: Socket, take: (chunk: Buffer) => void): void {
    let aheadMs = 0;
    let idleSince = 0;
    pipe.on("data", (chunk: Buffer) => {
      const startedAt = performance.now();
      try {
        take(chunk);
      } catch (thrown) {
        pipe.destroy();
        this.kill(`sent a bad message, and was ended (${describeError(thrown).slice(0, 100)})`);
      }
      const endedAt = performance.now();
      aheadMs = Math.max(0, aheadMs - (startedAt - idleSince)) + endedAt - startedAt;
      idleSince = endedAt;
      if (aheadMs < BURST_MS) return;
      pipe.pause();
      setTimeout(() => pipe.resume(), Math.min(aheadMs - BURST_MS + PAUSE_MS.least, PAUSE_MS.most));
    });
  }

  async #ending(maxMemoryMb: number): Promise<string> {
    const drained = new Promise((resolve) => this.#outbox.once("close", resolve));
    const exit = await once(this.#process, "exit").then(
      ([code, signal]) => (signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error: Error) => `could not start (${error.message})`,
    );
    this.kill();
    // A program that it started in another group may hold the pipe open.
    await Promise.race([drained, sleep(LEAVING_MS, undefined, { ref: false })]);
    this.#outbox.destroy();
    const isFull = this.#isHeapFull || this.status.read("isOverMemory") > 0;
    return isFull ? `ran out of memory (its limit is ${maxMemoryMb} MB)` : (this.#reason ?? exit);
  }
}
