export { disabledDefaults, setPluginEnabled } from "./enable.js";
export { type IsolateOptions, isolate } from "./isolate.js";
export { type ListedPlugin, type ListOptions, listPlugins } from "./list.js";
export { type LoadOneOptions, loadPlugin, loadPlugins, permissionsOf } from "./load.js";
export type { LoadProblem } from "./problems.js";
export { scaffoldPlugin } from "./scaffold.js";
export { cacheOfSandboxed, GRANT_FILE, type LoadOptions } from "./sources.js";
export { type WatchOptions, watchPlugins } from "./watch.js";
