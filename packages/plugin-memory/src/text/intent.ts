import { analyzeWords } from "./analyze.js";
import { languagesOf } from "./languages.js";

/** Of a longer query, only the two ends are read: the request is rarely in the middle of what was pasted. */
const MAX_QUERY_LENGTH = 8_000;

const ASKS_WHEN = /^when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date)\b/i;
const ASKS_AMOUNT = /\bhow (?:many|much|long|old|often)\b/i;
const ABOUT_ASSISTANT = /\bdid you\b|\byou (?:said|told|gave|wrote|\w+ed)\b/i;
const ASKS_ADVICE = /\b(?:recommend|suggest)/i;
const ABOUT_USER =
  /\b(?:my|our|mine|remember|recall|remind|earlier|last time)\b|(?<!\bhow )\b(?:did|do|am|was|were|have) (?:i|we)\b|\b(?:i|we) (?:said|told|had|\w+[^e]ed)\b|[我私僕]|(?:^|\s)(?:[내제]가?|[나저][는의]|난|우리|저희)\s/i;
/** The same as `ABOUT_USER` in other languages, where such words as "min" are not English ones. */
const ABOUT_USER_ABROAD =
  /(?<!\p{L})(?:mein\p{L}*|mon|ma|mes|mi[aoe]?s?|miei|tengo|tenho|soy|sou|estoy|estou|vivo|moro|abito|trabajo|trabalho|lavoro|meus?|minhas?|mijn|min|mitt?|mina|benim|у меня|мо[йяеёию]\p{L}?|μου)(?!\p{L})|^(?!wie|comment|hoe|hur|как).*(?<!\p{L})(?:ich|je|j|ik|jag|jeg|eu|yo|io|я)(?!\p{L})/iu;

const QUESTION = /^(?:wh\w+|how|did|does|is|was|has)\b|\?\s*$/i;
const WHAT = /(?:wh\w+|how)\b.{0,30}?/.source;
/** A closing clause that asks for a fact of the user's. "What is wrong with my code?" and "How do I sort?" do not. */
const OWN_FACT = [
  // "What is my blood type?"
  String.raw`(?!why)(?:whats|${WHAT}(?: is| are| was| were|['’]s)) (?:mine|(?:my|our)(?: [\w'’]+){1,3})`,
  // "Where did I park the car?"
  `${WHAT} (?:did|was|were|have) (?:i|we) .{1,60}`,
  // "Which instruments do I play?"
  String.raw`(?!how do)(?:${WHAT} )?(?:do|am|are) (?:i|we)(?! need| have to)(?: (?!the )[\w'’]+){1,4}`,
];
/** "What did I get wrong here?" is about what the model can see. */
const POINTS = /\b(?:this|these|here)\b(?! (?:morning|week|month|year))/i;
const ASKS_OWN_FACT = new RegExp(String.raw`(?:^|[,.!:] )(?:${OWN_FACT.join("|")})\W{0,40}$`, "i");

/** What the form of a query says about the answer that it wants. */
export interface Intent {
  /** Whose words it is about, if it speaks of "I" or "you". */
  readonly role: "user" | "assistant" | undefined;
  readonly isQuestion: boolean;
  readonly asksOwnFact: boolean;
  readonly asksAdvice: boolean;
  readonly asksWhen: boolean;
  readonly asksAmount: boolean;
}

export function intentOf(typed: string): Intent {
  const text = typed.trim();
  return {
    role: roleIn(text),
    isQuestion: QUESTION.test(text),
    asksOwnFact: ASKS_OWN_FACT.test(text) && !POINTS.test(text),
    asksAdvice: ASKS_ADVICE.test(text),
    asksWhen: ASKS_WHEN.test(text),
    asksAmount: ASKS_AMOUNT.test(text),
  };
}

export function endsOf(query: string): string {
  const half = MAX_QUERY_LENGTH / 2;
  return query.length > MAX_QUERY_LENGTH ? `${query.slice(0, half)}\n${query.slice(-half)}` : query;
}

/** Up to two sentences of a longer prompt that ask something or speak of the user: the first and the last. */
export function requestsIn(prompt: string): string[] {
  const sentences = endsOf(prompt)
    .trim()
    .split(/(?<=[.!?:])\s+|(?<=[。\uff01\uff1f\n])/u);
  if (sentences.length < 2) return [];
  const requests = sentences.filter((sentence) => {
    const isQuestion = /[?\uff1f]\s*$/.test(sentence);
    if (!isQuestion && !roleIn(sentence)) return false;
    // Anything shorter only points at the rest, as "Check my text" does.
    return analyzeWords(sentence).terms.length >= (isQuestion ? 2 : 3);
  });
  return requests.length > 2 ? [requests[0] as string, ...requests.slice(-1)] : requests;
}

function roleIn(text: string): Intent["role"] {
  if (ABOUT_ASSISTANT.test(text)) return "assistant";
  return ABOUT_USER.test(text) || (languagesOf(text) && ABOUT_USER_ABROAD.test(text)) ? "user" : undefined;
}
