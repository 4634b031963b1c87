/**
 * The plugin contract. Types only: importing it costs nothing at run time.
 * @packageDocumentation
 */
export type * from "./contexts/base.js";
export type * from "./contexts/compaction.js";
export type * from "./contexts/lifecycle.js";
export type * from "./contexts/model.js";
export type * from "./contexts/tool.js";
export type * from "./contexts/turn.js";
export type * from "./events.js";
export type * from "./host.js";
export type * from "./instrument.js";
export type * from "./messages.js";
export type * from "./models.js";
export type * from "./plugin.js";
export type * from "./runs.js";
export type * from "./sandbox.js";
export type * from "./snapshot.js";
export type * from "./suspensions.js";
export type * from "./tools.js";
