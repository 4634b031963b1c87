import { base } from "../../tsup.base.js";

// One file imports in a fraction of the time of the validators' many.
export default { ...base, noExternal: ["zod", "@cfworker/json-schema"] };
