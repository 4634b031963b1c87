/**
 * For the loader, whose plugins stand in for ones in other processes. It is no part of the public API.
 * A plugin's process imports it too, so it must stay small.
 */

import type { JsonSchema, TypedSchema } from "@vellumai/plugin-api";
import type { Validation } from "./plugins/schema.js";

export { Draft, HOOK_SERVICES } from "./hooks/draft.js";
export type { Callee } from "./hooks/pipeline.js";
export {
  ENDING,
  type FaultReporter,
  type HookInput,
  IS_REMOTE,
  inputOf,
  reporterOf,
} from "./hooks/remote.js";
export { type Copies, thawMessages } from "./log/lineage.js";
export { same, thaw } from "./log/plain.js";
export { jsonSchemaOf, standardOf } from "./plugins/typed-schema.js";
export { drain } from "./run/tools/output.js";
export { currentDeadline, type Deadline } from "./waiting/deadline.js";

/** Checks a value, and fills in its defaults. Only a process that calls this pays for the validators. */
export async function checkAgainst(schema: JsonSchema | TypedSchema, value: unknown): Promise<Validation> {
  const [{ compileWithDefaults }, { checked }] = await Promise.all([
    import("./plugins/schema.js"),
    import("./errors/shape.js"),
  ]);
  const compiled = checked("invalid_plugin", "The schema is invalid", () => compileWithDefaults(schema));
  return compiled.validate(value);
}
