import type { Approval, ContentBlock } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Runtime } from "../api/runtime.js";
import type { SendOptions } from "../api/turn.js";
import { AgentError } from "../errors/errors.js";
import { assertShape, checked } from "../errors/shape.js";
import { keyedTurnId } from "../history/ids.js";
import type { ChatTurn } from "./stream.js";
import type { Answered } from "./translator.js";

/** Everything that the browser is not trusted to say. `conversationId` is the chat's id by default. */
export type ChatRequestOptions = Omit<SendOptions, "prompt" | "idempotencyKey">;

/** The waits double, so they come to about ten seconds. */
const LONGEST_WAIT_MS = 6000;

const optionalText = z.optional(z.nullable(z.string()));

const bodyShape = z.object({
  id: z.string(),
  messages: z.array(z.unknown()).check(z.minLength(1)),
  trigger: z.optional(z.enum(["submit-message", "regenerate-message"])),
  messageId: optionalText,
});

const messageShape = z.object({
  id: z.string(),
  role: z.enum(["user", "assistant"]),
  parts: z.array(
    z.object({
      type: z.string(),
      text: optionalText,
      url: optionalText,
      filename: optionalText,
      toolCallId: optionalText,
      approval: z.optional(
        z.object({ id: z.string(), approved: z.optional(z.boolean()), reason: optionalText }),
      ),
    }),
  ),
});

type ChatMessage = z.infer<typeof messageShape>;

/**
 * Does what the body of a `useChat` request asks: sends, edits, regenerates or answers approvals.
 * Only its last message is read, so a browser cannot forge history.
 */
export async function fromChatRequest(
  runtime: Runtime,
  body: unknown,
  options: ChatRequestOptions = {},
): Promise<ChatTurn> {
  // A session that was not found must not pass for a chat with no owner.
  if ("userId" in options && options.userId === undefined) {
    throw new AgentError("invalid_input", "userId is undefined. Name the user, or leave the key out.");
  }
  const { id, message, isRedo } = checked("invalid_input", "The chat request", () => read(body));
  const conversationId = options.conversationId ?? id;
  if (message.role === "assistant") return answer(runtime, message, { ...options, conversationId });

  const prompt = message.parts.flatMap(toBlocks);
  if (isRedo) {
    if (prompt.every((block) => block.type === "text" && block.text.trim() === "")) {
      throw new AgentError("invalid_input", "The chat request has an empty message.");
    }
    await undo(runtime, conversationId, message.id, options.userId ?? undefined);
  }
  return runtime.send({ ...options, conversationId, prompt, idempotencyKey: message.id });
}

function read(body: unknown): { id: string; message: ChatMessage; isRedo: boolean } {
  assertShape(bodyShape, body);
  const { id, messages, trigger, messageId } = body;
  // Answers can be in an earlier message, which `messageId` then names.
  const named =
    trigger !== "regenerate-message" && messages.find((each) => messageId && Object(each).id === messageId);
  const message = named || messages.at(-1);
  assertShape(messageShape, message);
  return { id, message, isRedo: trigger === "regenerate-message" || messageId === message.id };
}

function toBlocks({ type, text, url, filename }: ChatMessage["parts"][number]): ContentBlock[] {
  if (type === "text" && text) return [{ type, text }];
  if (type !== "file") return [];
  const [prefix, media_type] = /^data:([^;,]+)[^,]*;base64,/.exec(url?.slice(0, 512) ?? "") ?? [];
  if (!url || !prefix || !media_type) {
    throw new AgentError(
      "invalid_input",
      "A file in a chat request must be a base64 data URL. Links are not fetched.",
    );
  }
  const source = {
    type: "base64",
    media_type,
    data: url.slice(prefix.length),
    ...(filename && { filename }),
  } as const;
  return [{ type: media_type.startsWith("image/") ? "image" : "file", source }];
}

/** Rewinds to before that message, which has its turn's id if it came from `toUIMessages`. */
async function undo(
  runtime: Runtime,
  conversationId: string,
  messageId: string,
  userId?: string,
): Promise<void> {
  const { conversations } = runtime;
  const conversation = await conversations.get(conversationId);
  // `send` refuses another user's conversation.
  if (conversation?.userId !== (userId ?? null) || conversation.parentId !== null) return;
  for (const turnId of [keyedTurnId(conversationId, messageId), messageId]) {
    const [first] = await conversations.events(conversationId, { turnId, types: ["message"], limit: 1 });
    if (!first) continue;
    if (conversation.status === "running" && conversation.turnId) {
      await runtime.cancel(conversation.turnId, { conversationId });
    }
    return whenFree(() => conversations.rewind(conversationId, turnId));
  }
}

/** A run that was just stopped still has its closing hooks to finish, perhaps in another process. */
async function whenFree(work: () => Promise<void>): Promise<void> {
  for (let waitMs = 10; ; waitMs *= 2) {
    try {
      return await work();
    } catch (error) {
      if (!AgentError.is(error, "conversation_busy") || waitMs > LONGEST_WAIT_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}

async function answer(
  { approvals }: Runtime,
  message: ChatMessage,
  { conversationId, userId, signal }: ChatRequestOptions,
): Promise<ChatTurn> {
  const isUsers = (approval: Approval): boolean =>
    approval.userId === (userId ?? null) && approval.approver === null;
  const pending = (await approvals.list({ conversationId })).filter(isUsers);
  const answers: Answered[] = [];
  let turn: ChatTurn | undefined;
  for (const approval of pending) {
    const part = message.parts.find((each) => each.approval?.id === approval.id);
    if (part?.approval?.approved === undefined) continue;
    const { approved: approve, reason } = part.approval;
    await turn?.result;
    turn = approvals.resolve(approval.id, {
      approve,
      by: userId ?? undefined,
      message: reason ?? undefined,
      signal,
    });
    answers.push({ approval, approve, toolCallId: part.toolCallId ?? approval.call.id });
  }
  if (!turn) {
    throw new AgentError(
      "approval_not_found",
      "The chat request answers no approval that waits for this user.",
    );
  }
  const last = turn;
  return {
    accepted: last.accepted,
    result: last.result,
    continuation: {
      answers,
      callIds: message.parts.flatMap((part) => part.toolCallId ?? []),
      approvalIds: message.parts.flatMap((part) => part.approval?.id ?? []),
    },
    [Symbol.asyncIterator]: () => last[Symbol.asyncIterator](),
  };
}
