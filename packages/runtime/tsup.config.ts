import { base } from "../../tsup.base.js";

// One compact file imports in a fraction of the time of the validators' many. Names stay, for stack traces.
export default {
  ...base,
  noExternal: ["zod", "@cfworker/json-schema"],
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: true,
};
