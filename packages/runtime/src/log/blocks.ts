import type { ContentBlock, TextContent, ToolResultContent, ToolUseContent } from "@vellumai/plugin-api";
import { randomId } from "./ids.js";

export const LEGAL_CALL_ID: RegExp = /^[\w-]{1,40}$/;
export const LEGAL_TOOL_NAME: RegExp = /^[\w-]{1,64}$/;
const VISIBLE = /\S/;

export const MAY_HAVE_RUN =
  "This call was interrupted and may have run. Check what it did before you repeat it.";
export const OUTPUT_WITHHELD = "This call ran; output withheld.";

export function isBlank(text: string): boolean {
  return !VISIBLE.test(text);
}

export function textBlock(text: string): TextContent {
  return Object.freeze({ type: "text", text: text.toWellFormed() });
}

/** Words from the runtime to the model. */
export function noticeBlock(text: string): TextContent {
  return textBlock(`<system_notice>${escapeTag(text, "system_notice")}</system_notice>`);
}

export function errorResult(callId: string, text: string): ToolResultContent {
  const content = text.toWellFormed();
  return Object.freeze({ type: "tool_result", tool_use_id: callId, content, is_error: true });
}

export function textOf(blocks: readonly ContentBlock[], separator = ""): string {
  let joined = "";
  for (const block of blocks) {
    if (block.type === "text") joined += joined ? separator + block.text : block.text;
  }
  return joined;
}

/** The same call, or a copy with a name and an id that every vendor takes. */
export function legalCall(call: ToolUseContent, isIdTaken: boolean): ToolUseContent {
  const isIdGood = LEGAL_CALL_ID.test(call.id) && !isIdTaken;
  if (isIdGood && LEGAL_TOOL_NAME.test(call.name)) return call;
  const id = isIdGood ? call.id : `call_${randomId().replaceAll("-", "")}`;
  return Object.freeze({ ...call, id, name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "_" });
}

/** The same result, or a copy that every vendor takes: an error is text alone, and no text block is blank. */
export function legalResult(result: ToolResultContent): ToolResultContent {
  const { contentBlocks, is_error: isError } = result;
  const isSilentError = isError && isBlank(result.content);
  const kept = contentBlocks?.filter((block) => (block.type === "text" ? !isBlank(block.text) : !isError));
  if (!isSilentError && kept?.length === contentBlocks?.length) return result;
  return Object.freeze({
    ...result,
    ...(isSilentError && { content: "The tool failed and gave no message." }),
    ...(kept && { contentBlocks: Object.freeze(kept) as ContentBlock[] }),
  });
}

/** Text that cannot open or close the wrapper element of that name. */
export function escapeTag(text: string, tag: string): string {
  return text.replace(new RegExp(`<(?=[\\s/]{0,16}${tag})`, "gi"), "&lt;");
}

/** Wraps outside text in a tag, escaped so that it cannot close the tag or forge a system notice. */
export function wrapped(tag: string, text: string): string {
  return `<${tag}>\n${escapeTag(escapeTag(text, tag), "system_notice")}\n</${tag}>`;
}

/** The start of the text, without half a character at its end. */
export function headOf(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function isToolUse(block: ContentBlock): block is ToolUseContent {
  return block.type === "tool_use";
}

export function isThinking({ type }: ContentBlock): boolean {
  return type === "thinking" || type === "redacted_thinking";
}
