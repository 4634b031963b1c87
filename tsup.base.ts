import type { Options } from "tsup";

/**
 * Joins a package's own files, unminified, since Node takes about a millisecond to import each. Other
 * people's code stays in its packages. `tsc` writes the declarations, so running never waits for them.
 */
export const base: Options = {
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  sourcemap: true,
  skipNodeModulesBundle: true,
  removeNodeProtocol: false,
};
