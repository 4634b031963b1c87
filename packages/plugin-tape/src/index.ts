import { resolve } from "node:path";
import type { Plugin } from "@vellumai/plugin-api";
import { tapeWriter } from "./file.js";
import { tapeRecorder } from "./recorder.js";

export type * from "./entries.js";
export { fingerprintOf, isTurnHook } from "./facts.js";
export { readTape, writeTape } from "./file.js";
export { encodeTape } from "./format.js";
export { apply as applyPatch, type Change, type Patch } from "./patch.js";
export { withoutQuotes } from "./quotes.js";
export * from "./recorder.js";
export type { Position } from "./recording.js";
export type * from "./trace.js";

export interface TapeOptions {
  /** Made if it is missing, and added to if it is a tape. Only its owner can read it. */
  file: string;
}

/** Records every conversation. The tape holds what redactors hide, and deleting a conversation leaves it there. */
export default function tape(options: TapeOptions): Plugin {
  if (typeof options?.file !== "string" || options.file === "") {
    throw new Error("The tape plugin needs `file`, the path to record to.");
  }
  return tapeRecorder(tapeWriter(resolve(options.file)));
}
