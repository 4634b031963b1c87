import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { isBlank, isThinking, LEGAL_CALL_ID, LEGAL_TOOL_NAME, legalResult } from "./blocks.js";
import { NONE } from "./plain.js";
import { blockTokens } from "./tokens.js";

/** What is worked out once for a message, so that no later step reads its blocks again. */
interface MessageFacts {
  readonly tokens: number;
  readonly callIds: readonly string[];
  readonly resultIds: readonly string[];
  /** True if every vendor takes it, given the right neighbours. */
  readonly isLegal: boolean;
  /** Its digest, once someone has needed it. */
  digest?: string;
}

type BlockMap = (block: ContentBlock) => ContentBlock | null;

const sealed = new WeakMap<Message, MessageFacts>();

/** A sealed message: frozen, checked and safe to share. Its blocks must be frozen and checked already. */
export function createMessage(role: Message["role"], blocks: readonly ContentBlock[]): Message {
  const message = Object.freeze({ role, content: Object.freeze(blocks) as ContentBlock[] });
  sealed.set(message, computeFacts(message));
  return message;
}

export function isSealed(value: unknown): value is Message {
  return sealed.has(value as Message);
}

/** Seals a frozen message that was read from a store, and so was checked before it was written. */
export function reseal(message: Message): Message {
  return sealed.has(message) ? message : createMessage(message.role, message.content);
}

export function factsOf(message: Message): MessageFacts {
  return sealed.get(message) as MessageFacts;
}

export function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + factsOf(message).tokens, 0);
}

/** Maps every block, dropping those mapped to null and messages left empty. Unchanged messages are shared. */
export function mapBlocks(messages: readonly Message[], map: BlockMap): Message[] {
  const mapped = ({ content }: Message): ContentBlock[] => content.flatMap((block) => map(block) ?? []);
  return messages.flatMap((message) => withBlocks(message, mapped(message)));
}

/** The message itself if these are its blocks, nothing if there are none, and otherwise a new one. */
export function withBlocks(message: Message, blocks: readonly ContentBlock[]): Message[] {
  if (blocks.length === 0) return [];
  return [isSameList(blocks, message.content) ? message : createMessage(message.role, blocks)];
}

export function isSameList<T>(left: readonly T[], right: readonly T[]): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}

function computeFacts({ role, content }: Message): MessageFacts {
  const callIds: string[] = [];
  const resultIds: string[] = [];
  let tokens = 0;
  let isLegal = content.length > 0;
  for (const [index, block] of content.entries()) {
    tokens += blockTokens(block);
    if (block.type === "text") {
      isLegal &&= !isBlank(block.text);
    } else if (block.type === "tool_use") {
      callIds.push(block.id);
      isLegal &&= role === "assistant" && LEGAL_CALL_ID.test(block.id) && LEGAL_TOOL_NAME.test(block.name);
    } else if (block.type === "tool_result") {
      const isInFront = resultIds.push(block.tool_use_id) === index + 1;
      isLegal &&= role === "user" && isInFront && legalResult(block) === block;
    } else if (isThinking(block)) {
      isLegal &&= role === "assistant";
    }
  }
  return { tokens, callIds, resultIds, isLegal };
}

/** What one pass over a frozen list of sealed messages finds. */
interface ListFacts {
  readonly tokens: number;
  readonly callIds: ReadonlySet<string>;
  /** True if every vendor takes it: each message legal, each call answered next, and no id repeated. */
  readonly isValid: boolean;
}

const factsByList = new WeakMap<readonly Message[], ListFacts>();

/** Whether `listFactsOf` has cached this list, which proves that it is frozen and sealed. */
export function isSealedList(list: unknown): list is readonly Message[] {
  return factsByList.has(list as readonly Message[]);
}

export function listFactsOf(messages: readonly Message[]): ListFacts {
  const facts = factsByList.get(messages) ?? computeListFacts(messages);
  if (Object.isFrozen(messages)) factsByList.set(messages, facts);
  return facts;
}

export function isValid(messages: readonly Message[]): boolean {
  return listFactsOf(messages).isValid;
}

function computeListFacts(messages: readonly Message[]): ListFacts {
  const callIds = new Set<string>();
  let open: readonly string[] = NONE;
  let tokens = 0;
  let calls = 0;
  let isSound = true;
  for (const message of messages) {
    const facts = factsOf(message);
    tokens += facts.tokens;
    isSound &&= facts.isLegal && isSameList(facts.resultIds, open);
    open = facts.callIds;
    calls += open.length;
    for (const id of open) callIds.add(id);
  }
  return { tokens, callIds, isValid: isSound && open.length === 0 && calls === callIds.size };
}
