/**
 * What a plugin's process and its parent say to each other: one JSON message a line, many lines a write.
 * The parent never waits for the child, and trusts nothing that it sends.
 */
import type { Encoded } from "./codec.js";

/** The child's file descriptors. The parent writes to `outbox` only to answer a request that blocks. */
export const FD = { inbox: 3, outbox: 4, status: 5 } as const;

/** The id of the code that no call set going. */
export const NO_CALL = 0;

/** A function of the child. One with a `name` is found again in the process that replaces its own. */
export interface Address {
  /** Unique among all processes. */
  readonly id?: string;
  readonly name?: string;
  /** A call that has started must never start again. */
  readonly runsOnce?: boolean;
}

export type Outcome = { readonly value: Encoded } | { readonly thrown: Encoded };

/** How the child waits for one of the host's functions, so that it returns or throws as it does in the host. */
export type Wait = "block" | "promise" | "none";

/** What a plugin keeps in memory for one run, and why any of that cannot be copied. The parent never opens a copy. */
export type RunState = { readonly copy?: string; readonly problem?: string };

/** When a variable's state is lost with its process. Within a run, entries under its conversation's id are copied. */
export type Loss = "always" | "between-runs";

export type ToChild =
  | {
      type: "call";
      id: number;
      address: Address;
      args: Encoded;
      writable?: readonly string[];
      state?: string;
    }
  | { type: "abort"; id: number; reason: Encoded }
  | { type: "settle"; id: number; outcome: Outcome }
  | { type: "forget"; id: number | string }
  | { type: "lower-priority" }
  | { type: "ping" };

/** `owner` is the call that set the code going. It `lingers` if that code may go on after it has settled. */
export type ToParent =
  | { type: "request"; id: number; owner: number; target: number | string; args: Encoded; wait: Wait }
  | { type: "abort"; id: number; reason: Encoded }
  | { type: "settle"; id: number; outcome: Outcome; lingers: boolean; state?: RunState }
  | { type: "exit"; owner: number; code: number }
  | { type: "fault"; owner: number; isRejection: boolean; thrown: Encoded }
  | { type: "read"; field: string }
  | { type: "keeps"; name: string; loss: Loss }
  | { type: "forget"; id: number }
  | { type: "pong" };

/** To a request that blocks. Null promises a `settle`. */
export type Answer = Outcome | null;

export const MAX_MESSAGE_BYTES: number = 64 * 2 ** 20;
/** Parsed, an empty object takes twenty times its text. */
const MAX_OBJECTS = 2_000_000;
const NEWLINE = 10;

export function toLine(message: ToChild | ToParent | Answer): string {
  return `${JSON.stringify(message)}\n`;
}

/** Throws if a message of the child's is more than the parent takes. */
export function checkSize(line: string): void {
  if (line.length < MAX_OBJECTS) return;
  let objects = 0;
  for (const opening of "[{") {
    for (let at = line.indexOf(opening); at >= 0; at = line.indexOf(opening, at + 1)) objects++;
  }
  if (objects > MAX_OBJECTS || Buffer.byteLength(line) > MAX_MESSAGE_BYTES) throw tooLarge();
}

function tooLarge(): Error {
  return new RangeError("A plugin's process can send at most 64 MB, or two million objects, at once.");
}

/** Gives a function that takes a stream's chunks, and calls `receive` with each whole line. It keeps no chunk. */
export function lineReader(receive: (line: string) => void, maxBytes = Infinity): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  return (chunk) => {
    const end = chunk.lastIndexOf(NEWLINE);
    if (end >= 0) {
      const head = chunk.subarray(0, end);
      const lines = (size > 0 ? Buffer.concat([...chunks, head]) : head).toString();
      [chunks, size] = [[], 0];
      for (const line of lines.split("\n")) receive(line);
    }
    size += chunk.length - end - 1;
    if (size > maxBytes) throw tooLarge();
    if (size > 0) chunks.push(Buffer.from(chunk.subarray(end + 1)));
  };
}
