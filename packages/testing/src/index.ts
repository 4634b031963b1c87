export type { LogLine } from "./captured-logger.js";
export * from "./conformance/check-plugin.js";
export type { PluginFactory } from "./conformance/trial.js";
export type { HookOverrides, RunnableHook } from "./default-contexts.js";
export * from "./harness.js";
export { requestProblems } from "./request-rules.js";
export * from "./run-hook.js";
export * from "./scripted-provider.js";
export { type StoreCheck, storeChecks } from "./store-suite/index.js";
