import type { Options } from "tsup";
import { base } from "../../tsup.base.js";

export default { ...base, entry: ["src/index.ts", "src/internal.ts"] } satisfies Options;
