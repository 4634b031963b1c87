import type { ContentBlock, Message, ToolResultContent, ToolUseContent } from "@vellumai/plugin-api";
import {
  errorResult,
  isBlank,
  legalCall,
  legalResult,
  MAY_HAVE_RUN,
  noticeBlock,
  textBlock,
} from "./blocks.js";
import { isValid } from "./list.js";
import { createMessage, withBlocks } from "./message.js";
import { NONE } from "./plain.js";

export interface Repair {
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
  return isValid(messages) ? { messages, problems: NONE } : new Mender(messages).mend();
}

/** A place where a call or a result stands; one block may stand in several. */
interface Slot {
  readonly block: ContentBlock;
  /** For a call: its result. */
  answer?: Slot & { readonly block: ToolResultContent };
  /** For a result: the index of the message that holds its call. */
  calledAt?: number;
}

class Mender {
  readonly #messages: readonly Message[];
  readonly #problems = new Set<string>();
  readonly #usedIds = new Set<string>();
  #owed: ToolResultContent[] = [];

  constructor(messages: readonly Message[]) {
    this.#messages = messages;
  }

  mend(): Repair {
    const mended: Message[] = [];
    for (const [index, slots] of this.#pair().entries()) {
      const message = this.#messages[index] as Message;
      const results = this.#owed;
      this.#owed = [];
      const blocks = slots.flatMap((slot, position) =>
        this.#mendBlock(slot, index, position, results.length),
      );
      if (slots.length === 0) this.#problems.add("empty message");
      if (message.role === "user") blocks.unshift(...results);
      else if (results.length > 0) mended.push(createMessage("user", results));
      mended.push(...withBlocks(message, blocks));
    }
    if (this.#owed.length > 0) mended.push(createMessage("user", this.#owed));
    return { messages: Object.freeze(mended), problems: Object.freeze([...this.#problems]) };
  }

  /** Gives each result to the latest unanswered call with its id, wherever the result has been put. */
  #pair(): Slot[][] {
    const unanswered = new Map<string, { slot: Slot; at: number }>();
    return this.#messages.map(({ role, content }, at) =>
      content.map((block) => {
        const slot: Slot = { block };
        if (block.type === "tool_use" && role === "assistant") unanswered.set(block.id, { slot, at });
        const call = block.type === "tool_result" && unanswered.get(block.tool_use_id);
        if (call) {
          unanswered.delete(block.tool_use_id);
          call.slot.answer = slot as Slot["answer"];
          slot.calledAt = call.at;
        }
        return slot;
      }),
    );
  }

  #mendBlock(slot: Slot, index: number, position: number, resultsDue: number): ContentBlock[] {
    const { block, calledAt } = slot;
    const isUser = this.#messages[index]?.role === "user";
    switch (block.type) {
      case "text":
        return isBlank(block.text) ? this.#note("blank text", []) : [block];
      case "thinking":
      case "redacted_thinking":
        return isUser ? this.#note("thinking in a user message", []) : [block];
      case "tool_use":
        if (!isUser) return [this.#mendCall(block, slot.answer?.block)];
        return this.#note("call in a user message", [textBlock(`[Call to ${block.name}]`)]);
      case "tool_result":
        if (calledAt === undefined) return this.#note("result without a call", asText(block));
        return isUser && calledAt === index - 1 && position < resultsDue
          ? []
          : this.#note("misplaced result", []);
      default:
        return [block];
    }
  }

  #mendCall(original: ToolUseContent, answer: ToolResultContent | undefined): ToolUseContent {
    const call = legalCall(original, this.#usedIds.has(original.id));
    this.#usedIds.add(call.id);
    if (call !== original) this.#problems.add("illegal or repeated call id or name");
    const result = answer ? legalResult(answer) : errorResult(call.id, MAY_HAVE_RUN);
    if (result !== answer) this.#problems.add(answer ? "illegal result" : "call without a result");
    this.#owed.push(
      result.tool_use_id === call.id ? result : Object.freeze({ ...result, tool_use_id: call.id }),
    );
    return call;
  }

  #note(problem: string, replacement: ContentBlock[]): ContentBlock[] {
    this.#problems.add(problem);
    return replacement;
  }
}

function asText({ content }: ToolResultContent): ContentBlock[] {
  return [textBlock(`[Output of an earlier tool call, quoted as data: ${JSON.stringify(content)}]`)];
}
