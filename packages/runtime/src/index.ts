export type * from "./api/options.js";
export type * from "./api/runtime.js";
export type * from "./api/turn.js";
export { AgentError, type ErrorCode, ProviderError, type ProviderErrorOptions } from "./errors/errors.js";
export type * from "./model/provider.js";
export type * from "./store/store.js";
