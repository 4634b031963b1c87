import type { ContentBlock, FileContent, ImageContent, Message } from "@vellumai/plugin-api";
import { textBlock, textOf } from "../../log/blocks.js";
import { digest } from "../../log/ids.js";
import { createMessage, factsOf, withBlocks } from "../../log/message.js";
import { eachMessage, mapDeep, once, type Restate, withMessages, withRequest } from "./outgoing.js";

export function isMedia(block: ContentBlock): block is ImageContent | FileContent {
  return block.type === "image" || block.type === "file";
}

export function mediaInWords(block: ImageContent | FileContent): ContentBlock {
  const { filename: name, media_type: type } = block.source;
  const label = `Attachment ${JSON.stringify({ name, type })}`;
  const text = block.type === "file" ? block.extracted_text : undefined;
  return textBlock(text === undefined ? `[${label} cannot be shown.]` : `[${label}]\n${text}`);
}

/** A file may be an image whatever its type says. These are how JPEG, PNG, GIF and WebP begin in base64. */
const IMAGE_DATA = /^(\/9j\/|iVBORw0K|R0lGOD|UklGR.{6}XRUJQ)/;

export const withoutImages: Restate = eachMessage((message) =>
  mapDeep(message, (block) => {
    if (!isMedia(block)) return block;
    const { source } = block;
    const isImage =
      /^image\/(?!svg)/i.test(source.media_type) ||
      (source.type === "base64" && IMAGE_DATA.test(source.data));
    return isImage || block.type === "image" ? mediaInWords(block) : block;
  }),
);

/** Signed thinking stays: only the vendor that signed it is sent it, and that one requires it. */
export const withoutReasoning: Restate = eachMessage((message) =>
  mapDeep(message, (block) => (block.type === "thinking" && block.signature === "" ? null : block)),
);

const NO_REASONING: ContentBlock = Object.freeze({ type: "thinking", thinking: "(none)", signature: "" });

export const withReasoning: Restate = eachMessage((message) => {
  const hasReasoning = message.content.some(
    (block) => block.type === "thinking" && block.thinking && !block.signature,
  );
  const isOwed = factsOf(message).callIds.length > 0 && !hasReasoning;
  return isOwed ? withBlocks(message, [NO_REASONING, ...message.content]) : [message];
});

/** Nine letters and digits, which is the strictest rule known. */
export const withPlainCallIds: Restate = eachMessage((message) => {
  const plain = (id: string): string =>
    /^[a-z\d]{9}$/i.test(id) ? id : digest(id).replace(/[-_]/g, "0").slice(0, 9);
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
  const texts = message.content.filter(({ type }) => type === "text");
  if (message.role !== "user" || texts.length < 2) return [message];
  return withBlocks(message, [
    ...message.content.filter(({ type }) => type !== "text"),
    textBlock(textOf(texts, "\n\n")),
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
export const withAlternatingRoles: Restate = (transmission) => {
  const messages: Message[] = [];
  for (const message of transmission.request.messages.flatMap(resultsApart)) {
    const last = messages.at(-1);
    if (!last && message.role === "assistant") messages.push(OPENING, message);
    else if (last?.role !== message.role) messages.push(message);
    else if (factsOf(last).resultIds.length > 0) messages.push(ACKNOWLEDGEMENT, message);
    else messages[messages.length - 1] = createMessage(last.role, [...last.content, ...message.content]);
  }
  return withMessages(transmission, messages);
};

export const withSystemPromptAsMessage: Restate = (transmission) => {
  const { systemPrompt, messages } = transmission.request;
  const [first, ...rest] = messages;
  if (!systemPrompt?.trim() || first?.role !== "user") return transmission;
  const opening = createMessage("user", [textBlock(systemPrompt), ...first.content]);
  return withRequest(transmission, { systemPrompt: null, messages: Object.freeze([opening, ...rest]) });
};
