import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

const TEN_MINUTES = 600_000;

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["scripts/model/*.model.mjs"],
    reporters: "verbose",
    testTimeout: TEN_MINUTES,
    hookTimeout: TEN_MINUTES,
  },
});
