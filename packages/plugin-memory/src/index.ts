export * from "./memory-index.js";
export { memory as default, memory } from "./plugin.js";
export type * from "./types.js";
