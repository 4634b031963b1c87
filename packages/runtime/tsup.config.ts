import { copyFile } from "node:fs/promises";
import type { Options } from "tsup";
import { base } from "../../tsup.base.js";

export default {
  ...base,
  entry: ["src/index.ts", "src/internal.ts", "src/stand-in.ts"],
  // It has to stay a CommonJS file.
  external: ["./load-pino.cjs"],
  onSuccess: () => copyFile("src/load-pino.cjs", "dist/load-pino.cjs"),
} satisfies Options;
