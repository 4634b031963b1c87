import type { Options } from "tsup";
import { base } from "../../tsup.base.js";

export default { ...base, entry: ["src/index.ts", "src/internal.ts", "src/stand-in.ts"] } satisfies Options;
