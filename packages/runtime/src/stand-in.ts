/**
 * For the loader, whose plugins stand in for ones in other processes. It is no part of the public API.
 * A plugin's process imports it too, so it must stay small.
 */

export { Draft, HOOK_SERVICES } from "./hooks/draft.js";
export type { Callee } from "./hooks/pipeline.js";
export { type FaultReporter, type HookInput, IS_REMOTE, inputOf, reporterOf } from "./hooks/remote.js";
export { same, thaw } from "./log/plain.js";
export { jsonSchemaOf, standardOf } from "./plugins/typed-schema.js";
export { currentDeadline, type Deadline } from "./waiting/deadline.js";
