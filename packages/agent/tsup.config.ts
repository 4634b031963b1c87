import type { Options } from "tsup";
import { base } from "../../tsup.base.js";

// Dev dependencies are bundled. The vendors' packages are among them, since loading their files is slow.
export default {
  ...base,
  entry: ["src/index.ts", "src/bin.ts"],
  esbuildPlugins: [
    ...(base.esbuildPlugins ?? []),
    {
      // They import zod whole, half of which is translations that nothing selects.
      name: "zod-in-english",
      setup: (build) =>
        build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
          contents: 'export { default as en } from "./en.js";',
        })),
    },
  ],
} satisfies Options;
