// Every public name but those of ui/, which may import this file alone.
export type * from "./api/options.js";
export type * from "./api/runtime.js";
export type * from "./api/turn.js";
export { DEFAULT_LIMITS } from "./config.js";
export { createRuntime } from "./create-runtime.js";
export { AgentError, type ErrorCode, ProviderError, type ProviderErrorOptions } from "./errors/errors.js";
export { keyedTurnId } from "./log/ids.js";
export { isCutOff } from "./log/turn.js";
export type * from "./model/provider.js";
export { CALL_TOOL as CALL_DEFERRED_TOOL, meantCall as unwrapDeferredCall } from "./plugins/deferred.js";
export { defineTool } from "./plugins/tool.js";
export { memoryStore } from "./store/memory/index.js";
export { openStoreFiles, registerStoreFiles } from "./store/open-files.js";
export type * from "./store/store.js";
