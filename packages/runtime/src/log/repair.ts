import type { ContentBlock, Message, ToolResultContent, ToolUseContent } from "@vellumai/plugin-api";
import {
  errorResult,
  isBlank,
  isThinking,
  isToolUse,
  legalCall,
  legalResult,
  MAY_HAVE_RUN,
  noticeBlock,
  textBlock,
} from "./blocks.js";
import { createMessage, isValid, withBlocks } from "./message.js";
import { NONE } from "./plain.js";

interface Repair {
  readonly messages: readonly Message[];
  /** The kinds of damage that were mended. */
  readonly problems: readonly string[];
}

/** Ends a request that would otherwise end with the assistant, or in the middle of a tool round. */
export function goOnMessage(): Message {
  return createMessage("user", [noticeBlock("Carry on from here.")]);
}

/** Makes a list valid, keeping every word that it can and sharing the messages that were sound. */
export function repair(messages: readonly Message[]): Repair {
  if (isValid(messages)) return { messages, problems: NONE };
  const mended: Message[] = [];
  const problems = new Set<string>();
  const usedIds = new Set<string>();
  /** The results that the next message must begin with. */
  const owed: ToolResultContent[] = [];

  function replace(problem: string, ...blocks: ContentBlock[]): ContentBlock[] {
    problems.add(problem);
    return blocks;
  }

  function mendCall(original: ToolUseContent, answer: ToolResultContent | undefined): ToolUseContent {
    const call = legalCall(original, usedIds.has(original.id));
    usedIds.add(call.id);
    if (call !== original) problems.add("illegal or repeated call id or name");
    const result = answer ? legalResult(answer) : errorResult(call.id, MAY_HAVE_RUN);
    if (result !== answer) problems.add(answer ? "illegal result" : "call without a result");
    owed.push(result.tool_use_id === call.id ? result : Object.freeze({ ...result, tool_use_id: call.id }));
    return call;
  }

  for (const [index, slots] of pair(messages).entries()) {
    const message = messages[index] as Message;
    const isUser = message.role === "user";
    const results = owed.splice(0);
    const blocks = slots.flatMap(({ block, answer, calledAt }, position) => {
      if (block.type === "text" && isBlank(block.text)) return replace("blank text");
      if (isUser && isThinking(block)) return replace("thinking in a user message");
      if (isUser && isToolUse(block))
        return replace("call in a user message", textBlock(`[Call to ${block.name}]`));
      if (block.type !== "tool_result") return isToolUse(block) ? mendCall(block, answer) : block;
      if (calledAt === undefined) return replace("result without a call", asText(block));
      return isUser && calledAt === index - 1 && position < results.length ? [] : replace("misplaced result");
    });
    if (slots.length === 0) problems.add("empty message");
    if (isUser) blocks.unshift(...results);
    else if (results.length > 0) mended.push(createMessage("user", results));
    mended.push(...withBlocks(message, blocks));
  }
  if (owed.length > 0) mended.push(createMessage("user", owed));
  return { messages: Object.freeze(mended), problems: Object.freeze([...problems]) };
}

/** A place where a call or a result stands; one block may stand in several. */
interface Slot {
  readonly block: ContentBlock;
  /** For a call: its result. */
  answer?: ToolResultContent;
  /** For a result: the index of the message that holds its call. */
  calledAt?: number;
}

/** Gives each result to the latest unanswered call with its id, wherever the result has been put. */
function pair(messages: readonly Message[]): Slot[][] {
  const unanswered = new Map<string, { slot: Slot; at: number }>();
  return messages.map(({ role, content }, at) =>
    content.map((block) => {
      const slot: Slot = { block };
      if (block.type === "tool_use" && role === "assistant") unanswered.set(block.id, { slot, at });
      const call = block.type === "tool_result" && unanswered.get(block.tool_use_id);
      if (!call) return slot;
      unanswered.delete(block.tool_use_id);
      call.slot.answer = block;
      return { block, calledAt: call.at };
    }),
  );
}

function asText({ content }: ToolResultContent): ContentBlock {
  return textBlock(`[Output of an earlier tool call, quoted as data: ${JSON.stringify(content)}]`);
}
