import type { Approval, ContentBlock, Json, RuntimeEvent, Suspension } from "@vellumai/plugin-api";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { AgentError, keyedTurnId, type RuntimeMethods, type SendOptions, type Turn } from "../public.js";
import { outputChunk, replyId, shownCall } from "./parts.js";
import type { UIMessageChunk } from "./protocol.js";
import type { ChatTurn } from "./stream.js";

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

type ChatMessage = z.infer<typeof messageShape>;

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

/** An edit, or a call of `regenerate`. */
interface Redo {
  /** The last message that the client kept. */
  keptId: string;
  isEdit: boolean;
  /** The last message that the client had before it dropped the rest, if it says. */
  seenId: string | null | undefined;
}

/**
 * Decides between continuing a turn that failed and replacing one, and refuses to erase a turn that the client may
 * not have seen. Gives neither for a message that was never accepted.
 */
async function planRedo(
  { conversations }: RuntimeMethods,
  id: string,
  { keptId, isEdit, seenId }: Redo,
): Promise<{ retries?: string; replaces?: string; lastTurnId?: string }> {
  // The inbox is read first, because a turn moves from there to the log.
  const queued = (await conversations.queued(id)).map(({ turnId }) => turnId);
  const [started] = await conversations.events(id, { types: ["turn_started"], reverse: true, limit: 1 });
  const last = queued.at(-1) ?? started?.turnId;
  if (last === undefined) return {};
  // The client has seen a started turn if it names the reply, and a queued turn if it names the message.
  const hasSeenLast =
    seenId === replyId(last) ||
    (queued.length > 0 && !!seenId && [seenId, keyedTurnId(id, seenId)].includes(last));

  let replaces: string | undefined;
  for (const turnId of [keyedTurnId(id, keptId), keptId]) {
    const [start] = await conversations.events(id, { turnId, types: ["turn_started"], limit: 1 });
    if (start || queued.includes(turnId)) replaces ??= turnId;
  }
  // A hidden prompt's turn has no message to keep, so the client has kept the reply before it.
  const isAboutLast = replaces === last || (hasSeenLast && keptId.endsWith(replyId("")));
  const events = await conversations.events(id, {
    turnId: isAboutLast ? last : (replaces ?? last),
    types: ["turn_started", "tool_call", "turn_failed"],
  });
  const hasFailed = events.at(-1)?.type === "turn_failed";
  if (!isEdit && isAboutLast && hasFailed) return { retries: last };

  // "Try again" must not run a tool twice, after a lost connection or for a failure that can no longer be continued.
  const repeatsTool = !isEdit && events.some((event) => event.type === "tool_call" && event.willRun);
  const mayReplace = hasSeenLast ? !(repeatsTool && hasFailed) : replaces === last && !repeatsTool;
  if (!replaces || mayReplace) return { replaces, lastTurnId: last };
  const message = "This would erase a turn that the client has not seen. It must name that in lastMessageId.";
  throw new AgentError("conversation_changed", message);
}

/** Gives the runtime the approvals and tool outputs in a reply, for the calls that wait for this user. */
async function sendAnswers(
  runtime: RuntimeMethods,
  { id: messageId, parts }: ChatMessage,
  { conversationId, userId = null, signal }: ChatRequestOptions,
): Promise<ChatTurn> {
  const isUsers = (call: Approval | Suspension): boolean => call.userId === userId;
  const common = { by: userId ?? undefined, signal };
  const turns: Turn[] = [];
  const declinedIds: string[] = [];
  // A part that has the id of an approval or suspension never gets a tool result, so these chunks finish it.
  const opening: UIMessageChunk[] = [];

  for (const approval of (await runtime.approvals.list({ conversationId })).filter(isUsers)) {
    const { id, call, approver, subagentId } = approval;
    const part = parts.find((each) => each.approval?.id === id);
    const { approved: approve, reason } = part?.approval ?? {};
    if (approver !== null || approve === undefined) continue;
    await turns.at(-1)?.result;
    turns.push(runtime.approvals.resolve(id, { ...common, approve, message: reason ?? undefined }));
    if (!approve && subagentId === null) declinedIds.push(call.id);
    if (part?.toolCallId !== id) continue;
    opening.push(approve ? outputChunk(id, "Approved.") : { type: "tool-output-denied", toolCallId: id });
  }

  const outputs = parts.filter(
    ({ state, providerExecuted }) => state?.startsWith("output-") && !providerExecuted,
  );
  for (const suspension of (await runtime.suspensions.list({ conversationId })).filter(isUsers)) {
    const part = outputs.find(({ toolCallId }) => toolCallId === shownCall(suspension).id);
    if (!part || !suspension.isClient || messageId !== replyId(suspension.turnId)) continue;
    const { state, output = null, errorText } = part;
    const answer = state === "output-available" ? { result: output as Json } : { error: errorText ?? "" };
    await turns.at(-1)?.result;
    turns.push(runtime.suspensions.resolve(suspension.id, { ...common, ...answer }));
    if (suspension.subagentId !== null) opening.push(outputChunk(suspension.id, output));
  }

  const last = turns.pop();
  if (!last) {
    const isOutput = outputs.length > 0 && !parts.some(({ state }) => state === "approval-responded");
    const message = "The chat request answers no approval or call that waits for this user.";
    throw new AgentError(isOutput ? "suspension_not_found" : "approval_not_found", message);
  }
  const callIds = parts.flatMap((part) => part.toolCallId ?? []);
  const askedIds = parts.flatMap(
    (part) => (part.providerExecuted === false ? part.toolCallId : part.approval?.id) ?? [],
  );
  return { ...afterEvents(turns, last), continuation: { opening, declinedIds, callIds, askedIds } };
}

/** The turn, with other events in front of its own. */
function afterEvents(earlier: readonly (Turn | RuntimeEvent[])[], turn: Turn): Turn {
  return {
    accepted: turn.accepted,
    result: turn.result,
    async *[Symbol.asyncIterator]() {
      for (const events of [...earlier, turn]) yield* events;
    },
  };
}
