import type { ContentBlock, FileContent, ImageContent, Message } from "@vellumai/plugin-api";
import { mediaPart, mediaTypeOf, type Reader } from "../media.js";
import { digest, eachMessage, mapDeep, once, type Request, type Restate, withMessages } from "./request.js";

const TOO_MANY = /too many|many-image|at most|(maximum|more than|up to) (of )?\d+ (image|pdf|page|document)/i;

const digestOf = once((block: ContentBlock) => digest(block));

const blocksIn = ({ content }: Message): ContentBlock[] =>
  content.flatMap((block) => (block.type === "tool_result" ? (block.contentBlocks ?? []) : block));

export function isMedia(block: ContentBlock): block is ImageContent | FileContent {
  return block.type === "image" || block.type === "file";
}

function hasVendorData(block: ContentBlock): boolean {
  return !isMedia(block) && block.providerMetadata !== undefined;
}

function inWords(block: ImageContent | FileContent): ContentBlock {
  return mediaPart(block, { family: "openai", mediaTypes: [] }) as ContentBlock;
}

/** Tells whether a message has an attachment of which the reader gets only the line that names it. */
export function mediaLossCheck(reader: Reader): (message: Message) => boolean {
  const isLost = (block: ContentBlock): boolean => {
    const part = isMedia(block) && block.source.type === "base64" && mediaPart(block, reader);
    return part && part.type === "text" && !part.text.includes("\n");
  };
  return once((message: Message) => blocksIn(message).some(isLost));
}

export const withoutImages: Restate = eachMessage((message) =>
  mapDeep(message, (block) => {
    const isImage = isMedia(block) && (block.type === "image" || /^image\/(?!svg)/.test(mediaTypeOf(block)));
    return isImage ? inWords(block) : block;
  }),
);

/**
 * Where there are too many attachments, all but the newest. Otherwise those that came after the last reply,
 * since the server has answered to the rest, or else all of them.
 */
export function refusedMedia({ messages }: Request, refusal: string): string[] {
  const media = messages.map((message) => blocksIn(message).filter(isMedia));
  const suspects = TOO_MANY.test(refusal)
    ? media.slice(
        0,
        media.findLastIndex(({ length }) => length > 0),
      )
    : media.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return (suspects.flat().length > 0 ? suspects : media).flat().map(digestOf);
}

export function blocksWithVendorData({ messages }: Request): string[] {
  return messages.flatMap(blocksIn).filter(hasVendorData).map(digestOf);
}

/** Puts refused media in words, and takes the vendor's data off any other refused block. */
export function withoutBlocks(request: Request, refused?: ReadonlySet<string>): Request {
  function plainer(block: ContentBlock): ContentBlock | null {
    if (!(isMedia(block) || hasVendorData(block)) || !refused?.has(digestOf(block))) return block;
    if (isMedia(block)) return inWords(block);
    const { providerMetadata: _, ...rest } = block;
    return block.type === "text" || block.type === "tool_use" ? (rest as ContentBlock) : null;
  }
  return withMessages(
    request,
    request.messages.flatMap((message) => mapDeep(message, plainer)),
  );
}
