export type { AudienceOption, AudienceOptions, ConversationFacts } from "./audience.js";
export { createContextBlockStore } from "./block-store.js";
export { type ContextBridgeOptions, createContextBridge } from "./bridge.js";
export type { ConnectionOptions } from "./options.js";
export { type AgentdoxOptions, agentdox, agentdox as default } from "./plugin.js";
export type * from "./types.js";
export type { WarningLogger } from "./warnings.js";
