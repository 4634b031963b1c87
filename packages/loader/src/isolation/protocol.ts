/**
 * What a plugin's process and its parent say to each other.
 *
 * The parent calls the plugin's functions and never waits. The child calls the host's functions and blocks
 * until it has the answer, which may be "a promise, to be settled later". So a host function that throws or
 * returns at once does the same across the boundary, and neither side needs a list of them.
 */
import { deserialize, serialize } from "node:v8";
import type { Entrant } from "@vellumai/runtime/stand-in";
import type { Packed, Path } from "./codec.js";

/** The child's file descriptors. */
export const FD = { inbox: 3, line: 4, slate: 5 } as const;

/** The id of nobody's code, and the root that the host's functions are found from. */
export const NOBODY = 0;

/** A function of the child. One with a `name` is found again in the process that replaces its own. */
export interface Address {
  /** Unique among all processes. */
  readonly id?: string;
  readonly name?: string;
}

/** A call, which owns all the code that it sets going. */
export interface Owner {
  readonly id: number;
  readonly entrant: Omit<Entrant, "plugin">;
}

export type Outcome = { readonly value: Packed } | { readonly thrown: Packed };

/** Arrives in the child's inbox. */
export type ToChild =
  | { type: "call"; owner: Owner; address: Address; args: Packed }
  | { type: "abort"; id: number; reason: Packed }
  | { type: "settle"; id: number; outcome: Outcome }
  | { type: "forget"; histories: number[]; functions: string[] }
  | { type: "ping" };

/** Goes up the line. Only a `request` is answered on it. */
export type ToParent =
  | { type: "request"; id: number; owner: number; root: number; path: Path; args: Packed }
  | { type: "abort"; id: number; reason: Packed }
  | { type: "stream"; id: number }
  | { type: "item"; id: number; value: Packed }
  | { type: "settle"; id: number; outcome: Outcome }
  | { type: "fault"; entrant: Owner["entrant"]; cause: StrayCause; thrown: Packed }
  | { type: "pong" };

export type StrayCause = "unhandled_rejection" | "uncaught_exception";

/** Null promises a `settle`. */
export type Answer = Outcome | null;

const HEADER = 4;

export function toFrame(message: ToChild | ToParent | Answer): Buffer {
  const body = serialize(message);
  const frame = Buffer.allocUnsafe(HEADER + body.length);
  frame.writeUInt32LE(body.length);
  body.copy(frame, HEADER);
  return frame;
}

/** Gives a function that takes a stream's chunks, and calls `receive` with each whole message. */
export function frameReader<Message>(receive: (message: Message) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let size = 0;
  let needed = HEADER;
  return (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size < needed) return;
    let bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (;;) {
      needed = bytes.length < HEADER ? HEADER : HEADER + bytes.readUInt32LE();
      if (bytes.length < needed) break;
      receive(deserialize(bytes.subarray(HEADER, needed)));
      bytes = bytes.subarray(needed);
    }
    size = bytes.length;
    chunks = size > 0 ? [bytes] : [];
  };
}
