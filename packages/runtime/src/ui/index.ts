export { type ChatRequestOptions, fromChatRequest } from "./chat-request.js";
export * from "./end-user.js";
export type { Continuation } from "./message-writer.js";
export { toUIMessages, type UIMessagesOptions } from "./messages.js";
export type {
  FinishReason,
  ToolChunk,
  UIMessage,
  UIMessageChunk,
  UIMessageChunk7,
  UIMessageMetadata,
  UIMessagePart,
  UIToolPart,
} from "./protocol.js";
export {
  type ChatTurn,
  toUIMessageStream,
  toUIMessageStreamResponse,
  type UIStreamOptions,
} from "./stream.js";
