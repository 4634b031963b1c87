/**
 * For the loader, whose plugins stand in for ones in other processes. It is no part of the public API.
 * A plugin's process imports it too, so it must stay small.
 */
export type { Entrant } from "./hooks/pipeline.js";
export { draftOf, type FaultReporter, reporterOf } from "./hooks/reveal.js";
export { jsonSchemaOf, standardOf } from "./plugins/typed-schema.js";
export { currentDeadline, type Deadline } from "./waiting/deadline.js";
