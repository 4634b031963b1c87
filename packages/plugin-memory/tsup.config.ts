import type { Options } from "tsup";
import { base } from "../../tsup.base.js";

export default { ...base, external: ["#languages"] } satisfies Options;
