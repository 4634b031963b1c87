import type { Options } from "tsup";
import { base } from "../../tsup.base.js";
import { buildPage } from "./page/build.js";

export default {
  ...base,
  entry: { index: "src/index.ts", client: "src/client/index.ts", recorder: "src/recorder.ts" },
  external: ["#page"],
  onSuccess: () => buildPage("page/main.tsx", "dist/page.js"),
} satisfies Options;
