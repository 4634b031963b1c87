/**
 * For this project's own packages. It may change in any release.
 * @packageDocumentation
 */

export { assemble } from "./create-runtime.js";
export * from "./dispatch-hook.js";
export { HOOK_NAMES, writableFields } from "./hooks/definitions.js";
export { asLogged, type Delta, isDelta, joinDeltas, relayedEvents } from "./log/events.js";
export { type FollowedLog, Follower } from "./log/follower.js";
export { compileSchema } from "./plugins/schema.js";
export { restoreSnapshot } from "./run/snapshot.js";
