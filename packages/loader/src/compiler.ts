import { createRequire } from "node:module";
import type { JitiOptions, TransformOptions } from "jiti";
import { markState } from "./mark-state.js";

/** Gives nothing for a file that it leaves to its caller. */
export type Compile = (options: TransformOptions) => string | undefined;

let transform: JitiOptions["transform"];

/** To import it, Node would first scan its source for exports, at 40 ms and 10 MB in each plugin's process. */
export function loadJiti(): typeof import("jiti") {
  return createRequire(import.meta.url)("jiti");
}

/** The first call loads Babel, which takes 100 ms and 20 MB. */
export function compile(options: TransformOptions): string {
  transform ??= loadJiti().createJiti(import.meta.url, { fsCache: false }).options.transform;
  // A CommonJS file is in strict mode only if it says so.
  const sourceType = options.async || options.ts ? "module" : "unambiguous";
  const babel = { sourceType, plugins: [[markState, { filename: options.filename }]] };
  return transform?.({ ...options, babel }).code as string;
}
