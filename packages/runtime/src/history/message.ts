import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { isBlank, LEGAL_CALL_ID, LEGAL_TOOL_NAME, legalResult } from "./blocks.js";
import { NONE } from "./plain.js";
import { blockTokens } from "./tokens.js";

/** What is worked out once for a message, so that no later step reads its blocks again. */
export interface MessageFacts {
  readonly tokens: number;
  readonly callIds: readonly string[];
  readonly resultIds: readonly string[];
  /** True if every vendor takes it, given the right neighbours. */
  readonly isLegal: boolean;
  /** True if it has only text, calls and results, with no optional field. */
  readonly isUsual: boolean;
  /** Its digest, once someone has needed it. */
  digest: string | undefined;
}

/** How many fields each common block must have. */
export const USUAL_FIELDS = { text: 2, tool_use: 4, tool_result: 3 } as const;

export function fieldCount(block: object): number {
  let count = 0;
  for (const _ in block) count++;
  return count;
}

class Returning {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this puts a subclass's private field on `target`
    return target;
  }
}

/** A private field is invisible to copies, JSON and equality, and far cheaper than a `WeakMap` entry. */
class Seal extends Returning {
  readonly #facts: MessageFacts;

  constructor(message: Message) {
    super(message);
    this.#facts = study(message);
  }

  static isOn(value: object): boolean {
    return #facts in value;
  }

  static factsOf(message: Message): MessageFacts {
    return (message as unknown as Seal).#facts;
  }
}

/** A sealed message: frozen, checked and safe to share. Its blocks must be frozen and checked already. */
export function createMessage(role: Message["role"], blocks: readonly ContentBlock[]): Message {
  const message = { role, content: Object.freeze(blocks) as ContentBlock[] };
  new Seal(message);
  return Object.freeze(message);
}

export function isSealed(value: unknown): value is Message {
  return typeof value === "object" && value !== null && Seal.isOn(value);
}

/** Seals a frozen message that was read from a store, and so was checked before it was written. */
export function reseal(message: Message): Message {
  return Seal.isOn(message) ? message : createMessage(message.role, message.content);
}

export const factsOf: (sealed: Message) => MessageFacts = Seal.factsOf;

export function tokensOf(messages: readonly Message[], from = 0): number {
  let tokens = 0;
  for (let index = from; index < messages.length; index++) {
    tokens += factsOf(messages[index] as Message).tokens;
  }
  return tokens;
}

/** Maps every block, dropping those mapped to null and messages left empty. Unchanged messages are shared. */
export function mapBlocks(
  messages: readonly Message[],
  map: (block: ContentBlock) => ContentBlock | null,
): Message[] {
  return messages.flatMap((message) =>
    withBlocks(
      message,
      message.content.flatMap((block) => map(block) ?? []),
    ),
  );
}

/** The message itself if these are its blocks, nothing if there are none, and otherwise a new one. */
export function withBlocks(message: Message, blocks: readonly ContentBlock[]): Message[] {
  if (blocks.length === 0) return [];
  return [isSameList(blocks, message.content) ? message : createMessage(message.role, blocks)];
}

export function isSameList<T>(left: readonly T[], right: readonly T[]): boolean {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

function study({ role, content }: Message): MessageFacts {
  let callIds: string[] | undefined;
  let resultIds: string[] | undefined;
  let tokens = 0;
  let isUsual = true;
  let isLegal = content.length > 0;
  for (let index = 0; index < content.length; index++) {
    const block = content[index] as ContentBlock;
    tokens += blockTokens(block);
    isUsual &&= fieldCount(block) === USUAL_FIELDS[block.type as keyof typeof USUAL_FIELDS];
    if (block.type === "text") {
      isLegal &&= !isBlank(block.text);
    } else if (block.type === "tool_use") {
      callIds = appended(callIds, block.id);
      isLegal &&= role === "assistant" && LEGAL_CALL_ID.test(block.id) && LEGAL_TOOL_NAME.test(block.name);
    } else if (block.type === "tool_result") {
      resultIds = appended(resultIds, block.tool_use_id);
      const isInFront = resultIds.length === index + 1;
      isLegal &&= role === "user" && isInFront && legalResult(block) === block;
    } else if (block.type === "thinking" || block.type === "redacted_thinking") {
      isLegal &&= role === "assistant";
    }
  }
  return {
    tokens,
    callIds: callIds ?? NONE,
    resultIds: resultIds ?? NONE,
    isLegal,
    isUsual,
    digest: undefined,
  };
}

/** Most lists here hold one item, and an array grown from empty keeps sixteen spare slots for life. */
export function appended<T>(list: T[] | undefined, item: T): T[] {
  list?.push(item);
  return list ?? [item];
}
