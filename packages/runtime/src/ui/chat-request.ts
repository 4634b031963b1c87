import type { ContentBlock } from "@vellumai/plugin-api";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { AgentError, type RuntimeMethods, type SendOptions } from "../public.js";
import { sendAnswers } from "./answers.js";
import { planRedo } from "./redo.js";
import { afterEvents, type ChatTurn } from "./stream.js";

/** Everything that the browser is not trusted to say. `conversationId` is the chat's id by default. */
export type ChatRequestOptions = Omit<SendOptions, "prompt" | "idempotencyKey" | "replaces" | "lastTurnId">;

const optionalText = z.optional(z.nullable(z.string()));

const bodyShape = z.object({
  id: z.string(),
  messages: z.array(z.unknown()).check(z.minLength(1)),
  trigger: z.optional(z.enum(["submit-message", "regenerate-message"])),
  messageId: optionalText,
  lastMessageId: optionalText,
});

const partShape = z.object({
  type: z.string(),
  text: optionalText,
  url: optionalText,
  filename: optionalText,
  toolCallId: optionalText,
  state: optionalText,
  providerExecuted: z.optional(z.boolean()),
  output: z.optional(z.unknown()),
  errorText: optionalText,
  approval: z.optional(z.object({ id: z.string(), approved: z.optional(z.boolean()), reason: optionalText })),
});

const messageShape = z.object({
  id: z.string(),
  role: z.enum(["user", "assistant"]),
  // The length is checked first, since each invalid part takes memory.
  parts: z.pipe(z.array(z.unknown()).check(z.maxLength(10_000)), z.array(partShape)),
});

export type ChatMessage = z.infer<typeof messageShape>;

/**
 * Does what the body of a `useChat` request asks: sends, edits, regenerates or answers waiting calls.
 * Only its last message is read, so a browser cannot forge history.
 */
export async function fromChatRequest(
  runtime: RuntimeMethods,
  body: unknown,
  options: ChatRequestOptions = {},
): Promise<ChatTurn> {
  // A session that was not found must not pass for a chat with no owner.
  if ("userId" in options && options.userId === undefined) {
    throw new AgentError("invalid_input", "userId is undefined. Name the user, or leave the key out.");
  }
  const { id, messages, trigger, messageId, lastMessageId } = parse(bodyShape, body);
  const isRegenerate = trigger === "regenerate-message";
  // Answers can be in an earlier message, which `messageId` then names.
  const named = !isRegenerate && messages.find((each) => messageId && Object(each).id === messageId);
  const message = parse(messageShape, named || messages.at(-1));
  const { conversationId = id, userId = null, signal } = options;
  if (message.role === "assistant" && !isRegenerate)
    return sendAnswers(runtime, message, { ...options, conversationId });

  // Another user's conversation is not read. `send` refuses it.
  const isRedo =
    (isRegenerate || named) && (await runtime.conversations.get(conversationId))?.userId === userId;
  const redo = { keptId: message.id, isEdit: !isRegenerate, seenId: lastMessageId ?? messageId };
  const { retries, ...replacing } = isRedo ? await planRedo(runtime, conversationId, redo) : {};
  if (retries) {
    // The client has dropped the failed turn's reply, so the events start from that turn's beginning.
    const earlier = await runtime.conversations.events(conversationId, { turnId: retries });
    return afterEvents([earlier], runtime.resume(conversationId, { signal }));
  }
  if (message.role !== "user")
    throw new AgentError("invalid_input", "Only the reply to a message can be regenerated.");
  const prompt = message.parts.flatMap(toBlocks);
  return runtime.send({ ...options, conversationId, prompt, ...replacing, idempotencyKey: message.id });
}

function parse<Value>(shape: z.ZodMiniType<Value>, value: unknown): Value {
  const { data, error } = shape.safeParse(value, { error: en().localeError });
  if (!error) return data;
  const { path = [], message } = error.issues[0] ?? {};
  throw new AgentError("invalid_input", ["The chat request is invalid", ...path, message].join(": "));
}

function toBlocks({ type, text, url, filename }: z.infer<typeof partShape>): ContentBlock[] {
  if (type === "text" && text) return [{ type, text }];
  if (type !== "file") return [];
  const [prefix, media_type] = /^data:([^;,]+)[^,]*;base64,/.exec(url?.slice(0, 512) ?? "") ?? [];
  const problem = "A file in a chat request must be a base64 data URL. Links are not fetched.";
  if (!url || !prefix || !media_type) throw new AgentError("invalid_input", problem);
  const data = url.slice(prefix.length);
  const source = { type: "base64", media_type, data, ...(filename && { filename }) } as const;
  return [{ type: media_type.startsWith("image/") ? "image" : "file", source }];
}
