export { requestProblems } from "./request-rules.js";
export * from "./scripted-provider.js";
export { type StoreCheck, storeChecks } from "./store-suite/index.js";
