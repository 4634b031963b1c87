export { type AgentServer, createServer } from "./create-server.js";
export type {
  Caller,
  CallPreview,
  ChatOptions,
  ServerLimits,
  ServerOptions,
  TrustedField,
} from "./options.js";
export * from "./recorder.js";
export { type RunningServer, type ServeOptions, serve } from "./serve.js";
