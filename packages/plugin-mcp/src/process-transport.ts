import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Command } from "@vellumai/plugin-api";
import { MAX_MESSAGE_BYTES } from "./network.js";

/** Ends a process group when its own input closes, which happens even if this process is killed. */
const REAPER = 'read line; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
const GOODBYE_MS = 1_000;

/** Stdio to a process group. The official transport ends only its own child, such as `npx`, and not the server. */
export class ProcessTransport implements Transport {
  onclose: Transport["onclose"];
  onmessage: Transport["onmessage"];
  #child: ChildProcessWithoutNullStreams | undefined;
  #endGroup: (() => void) | undefined;
  #closed: Promise<unknown> | undefined;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });

  constructor(
    private readonly launch: Command,
    private readonly onStderr: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.launch;
    const child = spawn(command, args, { cwd, env, detached: true });
    this.#child = child;
    this.#closed = new Promise((resolve) => child.on("close", resolve)).then(() => this.onclose?.());
    if (child.pid) {
      const reaper = spawn("/bin/sh", ["-c", REAPER, String(child.pid)], {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      });
      reaper.on("error", () => {}).unref();
      this.#endGroup = (): void => void reaper.stdin.destroy();
      child.on("exit", this.#endGroup);
    }
    child.stdin.on("error", () => {});
    child.stderr.on("data", (chunk) => this.onStderr(String(chunk)));
    child.stdout.on("data", (chunk) => this.#read(chunk));
    await once(child, "spawn");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const closed = (ms: number): Promise<unknown> =>
      Promise.race([this.#closed, sleep(ms, 0, { ref: false })]);
    this.#child?.stdin.end();
    await closed(GOODBYE_MS);
    this.#endGroup?.();
    await closed(2 * GOODBYE_MS);
    // A process that left the group may still hold these.
    this.#child?.stdout.destroy();
    this.#child?.stderr.destroy();
  }

  #read(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      return void this.close();
    }
    while (true) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // A line of JSON that is no message is a log line.
      }
    }
  }
}
