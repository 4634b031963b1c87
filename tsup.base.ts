import type { Options } from "tsup";
import { notices } from "./scripts/notices.js";

/** Bundles JavaScript only: `tsc` writes the declarations, so running never waits for them. */
export const base: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  esbuildPlugins: [notices("dist/THIRD-PARTY-NOTICES.txt")],
};
