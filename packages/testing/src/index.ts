export { requestProblems } from "./request-rules.js";
export * from "./scripted-provider.js";
