import type { Message } from "@vellumai/plugin-api";
import { factsOf, isSameList } from "./message.js";
import { NONE } from "./plain.js";

/** What one pass over a frozen list of sealed messages finds. */
export interface ListFacts {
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
  const facts = factsByList.get(messages) ?? computeFacts(messages);
  if (Object.isFrozen(messages)) factsByList.set(messages, facts);
  return facts;
}

export function isValid(messages: readonly Message[]): boolean {
  return listFactsOf(messages).isValid;
}

function computeFacts(messages: readonly Message[]): ListFacts {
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
