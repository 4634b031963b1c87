/**
 * For the browser: keeps the AI SDK's `Chat` in step with a conversation on the server.
 * @packageDocumentation
 */

export type { ChatApiOptions } from "./api.js";
export {
  type ChatConnection,
  type ChatInit,
  type ChatLike,
  type ConnectionStatus,
  connectChat,
} from "./connection.js";
export type { ChatMetadata } from "./protocol.js";
export type { ClientMessage, SendRequest } from "./transport.js";
