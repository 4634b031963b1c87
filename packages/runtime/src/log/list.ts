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

const studied = new WeakMap<readonly Message[], ListFacts>();

/** Whether this very list has been studied, and so is known to be frozen and sealed. */
export function isStudied(list: unknown): list is readonly Message[] {
  return studied.has(list as readonly Message[]);
}

export function listFactsOf(messages: readonly Message[]): ListFacts {
  const facts = studied.get(messages) ?? study(messages);
  if (Object.isFrozen(messages)) studied.set(messages, facts);
  return facts;
}

export function isValid(messages: readonly Message[]): boolean {
  return listFactsOf(messages).isValid;
}

function study(messages: readonly Message[]): ListFacts {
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
