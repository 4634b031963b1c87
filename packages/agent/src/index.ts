export type * from "@vellumai/plugin-api";
export type { Connection } from "@vellumai/provider-http";
export type {
  ConversationInfo,
  ErrorCode,
  Limits,
  Logger,
  Profile,
  Provider,
  ResolveOptions,
  Runtime,
  SendOptions,
  Store,
  TranscriptEntry,
  Turn,
  TurnResult,
  UIMessage,
} from "@vellumai/runtime";
export {
  AgentError,
  defineTool,
  fromChatRequest,
  memoryStore,
  ProviderError,
  toUIMessageStream,
  toUIMessageStreamResponse,
  toUIMessages,
} from "@vellumai/runtime";
export { type AgentOptions, createAgent } from "./create-agent.js";
export type { DefaultPlugins, DefaultSetting } from "./default-plugins.js";
export type { AgentProfile, Model, ModelOptions } from "./models/profiles.js";
export type { ShellSandbox } from "./shell-sandbox.js";
export { type TenantMcpOptions, tenantMcp } from "./tenant-mcp.js";
