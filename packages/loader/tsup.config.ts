import { base } from "../../tsup.base.js";

export default { ...base, entry: { index: "src/index.ts", child: "src/isolation/child/main.ts" } };
