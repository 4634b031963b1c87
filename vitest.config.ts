import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("./packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: "@vellumai/runtime/internal", replacement: `${packages}/runtime/src/internal.ts` },
      { find: "@vellumai/server/recorder", replacement: `${packages}/server/src/recorder.ts` },
      { find: "@vellumai/runtime/stand-in", replacement: `${packages}/runtime/src/stand-in.ts` },
      { find: /^@vellumai\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ["{packages,examples,scripts,docs}/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
