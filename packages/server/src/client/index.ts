/**
 * For the browser: keeps the AI SDK's `Chat` in step with a conversation on the server.
 * @packageDocumentation
 */

export type { ClientMessage } from "./answers.js";
export type { ChatApiOptions } from "./api.js";
export {
  type ChatConnection,
  type ChatInit,
  type ChatLike,
  type ConnectionStatus,
  connectChat,
} from "./connection.js";
export type { ChatMetadata } from "./protocol.js";
export type { SendRequest } from "./transport.js";
