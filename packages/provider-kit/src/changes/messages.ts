import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { isMedia } from "./blocks.js";
import {
  createMessage,
  digest,
  eachMessage,
  mapDeep,
  once,
  type Restate,
  withBlocks,
  withMessages,
} from "./request.js";

const textBlock = (text: string): ContentBlock => ({ type: "text", text });
const has = ({ content }: Message, type: ContentBlock["type"]): boolean =>
  content.some((block) => block.type === type);

/** Signed thinking stays: only the vendor that signed it is sent it, and that one requires it. */
export const withoutReasoning: Restate = eachMessage((message) =>
  mapDeep(message, (block) => (block.type === "thinking" && block.signature === "" ? null : block)),
);

const NO_REASONING: ContentBlock = Object.freeze({ type: "thinking", thinking: "(none)", signature: "" });

export const withReasoning: Restate = eachMessage((message) => {
  const hasReasoning = message.content.some(
    (block) => block.type === "thinking" && block.thinking && !block.signature,
  );
  const isOwed = has(message, "tool_use") && !hasReasoning;
  return isOwed ? withBlocks(message, [NO_REASONING, ...message.content]) : [message];
});

/** Nine letters and digits, which is the strictest rule known. */
export const withPlainCallIds: Restate = eachMessage((message) => {
  const plain = (id: string): string => (/^[a-z\d]{9}$/i.test(id) ? id : digest(id).slice(0, 9));
  return mapDeep(message, (block) => {
    if (block.type === "tool_result" && plain(block.tool_use_id) !== block.tool_use_id) {
      return Object.freeze({ ...block, tool_use_id: plain(block.tool_use_id) });
    }
    if (block.type !== "tool_use" || plain(block.id) === block.id) return block;
    // A provider sends a server's own id back, if it has kept one.
    const kept = Object.entries(block.providerMetadata ?? {}).map(([vendor, { callId: _, ...data }]) => [
      vendor,
      data,
    ]);
    return Object.freeze({ ...block, id: plain(block.id), providerMetadata: Object.fromEntries(kept) });
  });
});

export const withJoinedText: Restate = eachMessage((message) => {
  const texts = message.content.flatMap((block) => (block.type === "text" ? block.text : []));
  if (message.role !== "user" || texts.length < 2) return [message];
  return withBlocks(message, [
    ...message.content.filter(({ type }) => type !== "text"),
    textBlock(texts.join("\n\n")),
  ]);
});

/** A message of results alone, and one of whatever came with them, their media included. */
const resultsApart = once((message: Message): Message[] => {
  const results: ContentBlock[] = [];
  const rest: ContentBlock[] = [];
  for (const block of message.content) {
    const media = block.type === "tool_result" ? block.contentBlocks?.filter(isMedia) : undefined;
    if (block.type === "tool_result" && media?.length) {
      results.push(
        Object.freeze({ ...block, contentBlocks: block.contentBlocks?.filter((inner) => !isMedia(inner)) }),
      );
      rest.push(textBlock("[Attached to the tool's result]"), ...media);
    } else {
      (block.type === "tool_result" ? results : rest).push(block);
    }
  }
  return [...withBlocks(message, results), ...withBlocks(message, rest)];
});

const OPENING = createMessage("user", [textBlock("Hello.")]);
const ACKNOWLEDGEMENT = createMessage("assistant", [textBlock("I have the results.")]);

/** The user speaks first, the two take turns, and only the assistant follows a tool. */
export const withAlternatingRoles: Restate = (request) => {
  const messages: Message[] = [];
  for (const message of request.messages.flatMap(resultsApart)) {
    const last = messages.at(-1);
    if (!last && message.role === "assistant") messages.push(OPENING, message);
    else if (last?.role !== message.role) messages.push(message);
    else if (has(last, "tool_result")) messages.push(ACKNOWLEDGEMENT, message);
    else messages[messages.length - 1] = createMessage(last.role, [...last.content, ...message.content]);
  }
  return withMessages(request, messages);
};

export const withSystemPromptAsMessage: Restate = (request) => {
  const { systemPrompt, messages } = request;
  const [first, ...rest] = messages;
  if (!systemPrompt?.trim() || first?.role !== "user") return request;
  const opening = createMessage("user", [textBlock(systemPrompt), ...first.content]);
  return { ...request, systemPrompt: null, messages: [opening, ...rest] };
};
