export { MissingKeyError } from "./endpoint.js";
export type { Connection, HttpOptions } from "./options.js";
export { httpProvider } from "./provider.js";
