/**
 * For this project's own packages. It may change in any release.
 * @packageDocumentation
 */

export { assemble } from "./create-runtime.js";
export * from "./dispatch-hook.js";
export { HOOK_NAMES } from "./hooks/definitions.js";
export { restoreSnapshot } from "./run/snapshot.js";
