import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { CHILD_ENTRY } from "../installed.js";
import { environmentFor } from "./environment.js";
import { type Answer, FD, frameReader, type ToChild, type ToParent, toFrame } from "./protocol.js";
import { Slate } from "./slate.js";

export interface ProcessOptions {
  /** The variables that it may have although they look secret. */
  readonly env?: readonly string[];
  /** More variables to keep from it. */
  readonly secretEnv?: readonly string[];
  /** The most that its heap may hold: 512. The process as a whole may use 256 more. */
  readonly maxMemoryMb?: number;
}

export const DEFAULT_MEMORY_MB = 512;
/** For Node itself, the compiler and buffers. */
const OVERHEAD_MB = 256;
/** How long a child that was asked to leave has to do so. */
const LEAVING_MS = 1000;
/** V8 starts its report of a full heap with this. */
const HEAP_REPORT = "<--- Last few GCs --->";
/** On Windows a child ends with its parent only if it is not detached. */
const HAS_GROUPS = process.platform !== "win32";

/** How a process ended. */
export interface Ending {
  /** Completes "Its process …". */
  readonly reason: string;
  /** The call whose code ran last. */
  readonly owner: number;
  /** No later call was begun. */
  readonly lastStarted: number;
}

/** The operating system's side of a plugin's process. It never keeps this one alive. */
export class Child {
  /** Resolves after the last message. */
  readonly ended: Promise<Ending>;
  readonly #process: ChildProcess;
  readonly #slate = Slate.create();
  readonly #inbox: Socket;
  readonly #line: Socket;
  #reason: string | undefined;
  #isHeapFull = false;

  constructor(name: string, options: ProcessOptions, receive: (message: ToParent) => void) {
    const { maxMemoryMb = DEFAULT_MEMORY_MB } = options;
    const { env, withheld } = environmentFor(options.env ?? [], options.secretEnv ?? []);
    const settings = { parent: process.pid, maxBytes: (maxMemoryMb + OVERHEAD_MB) * 2 ** 20, withheld };
    const args = [`--max-old-space-size=${maxMemoryMb}`, CHILD_ENTRY, name, JSON.stringify(settings)];
    // A group of its own keeps Ctrl-C from it, so that it lives to run `shutdown`.
    this.#process = spawn(process.execPath, args, {
      env,
      detached: HAS_GROUPS,
      stdio: ["ignore", "pipe", "pipe", "pipe", "pipe", this.#slate.fd],
    });
    this.ended = this.#ending(maxMemoryMb);
    const [, stdout, stderr, inbox, line] = this.#process.stdio as unknown as Socket[];
    this.#inbox = inbox as Socket;
    this.#line = (line as Socket).on("data", frameReader(receive));
    // This process's stdout may carry a reply or a protocol, which a plugin's chatter would spoil.
    stdout?.on("data", (chunk: Buffer) => process.stderr.write(chunk));
    stderr?.on("data", (chunk: Buffer) => {
      this.#isHeapFull ||= chunk.includes(HEAP_REPORT);
      if (!this.#isHeapFull) process.stderr.write(chunk);
    });
    // A broken pipe means that it has ended, which `ended` tells.
    for (const pipe of [stdout, stderr, inbox, line]) pipe?.on("error", () => {}).unref();
    this.#process.unref();
  }

  /** The call whose code is running. */
  get owner(): number {
    return this.#slate.read("owner");
  }

  send(message: ToChild): void {
    this.#inbox.write(toFrame(message));
  }

  answer(answer: Answer): void {
    this.#line.write(toFrame(answer));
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
    this.#inbox.end();
    const timer = setTimeout(() => this.kill(), LEAVING_MS);
    await this.ended;
    clearTimeout(timer);
  }

  async #ending(maxMemoryMb: number): Promise<Ending> {
    const line = this.#process.stdio[FD.line];
    const drained = new Promise((resolve) => line?.once("close", resolve));
    const exit = await once(this.#process, "exit").then(
      ([code, signal]) => (signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error: Error) => `could not start (${error.message})`,
    );
    this.kill();
    await drained;
    const slate = this.#slate;
    const isFull = this.#isHeapFull || slate.read("isOverMemory") > 0;
    const reason = isFull ? `ran out of memory (its limit is ${maxMemoryMb} MB)` : (this.#reason ?? exit);
    const ending = { reason, owner: slate.read("owner"), lastStarted: slate.read("lastStarted") };
    slate.close();
    return ending;
  }
}
