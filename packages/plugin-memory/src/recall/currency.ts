import type { Hit } from "../ranking/rank.js";
import { wordsIn } from "../text/languages.js";
import { isComparable, statementsIn, Wording } from "../text/wording.js";

/** Words with which people say that something is no longer as it was. */
const CHANGE_WORD = new RegExp(
  `^(?:${[
    "since|now|nowadays|new|anymore|instead|actually|switch.*|chang.*|moved",
    "seit|ab|jetzt|nun|inzwischen|neue?[nmrs]?|gewechselt|geändert|sinds|nu|nieuwe?",
    "depuis|maintenant|désormais|nouve.+|desde|ahora|nuev[oa]|cambi.+|agora|nov[oa]|mud.+|ora|adesso|nuov[oa]",
    "теперь|сейчас|нов.+|(?:с|по)менил.*",
  ].join("|")})$`,
);
const CHANGE_PHRASE = /these days|no longer|现在|[换改搬新替]|今は|変[えわ]|引っ越/i;
/** A memory that holds this share of what the best one does of the query is on the same subject. Corrections are terse. */
const SAME_SUBJECT = 0.3;

interface Said {
  readonly hit: Hit;
  readonly wording: Wording;
  readonly isReply: boolean;
}

export interface Current {
  /** Best first, with one memory standing for all that nearly repeat it. */
  readonly hits: readonly Hit[];
  /** The user's last word on the subject, if other lines may be out of date. */
  readonly newest: Hit | undefined;
}

/** Keeps an old fact that was often repeated from outweighing its correction. */
export function current(hits: readonly Hit[], query: string): Current {
  if (hits.length < 2) return { hits, newest: undefined };
  const asked = new Wording(query);
  const all = hits
    .map((hit) => ({
      hit,
      wording: wordingOf(hit.memory),
      isReply: hit.memory.speaker === "assistant",
    }))
    // People before the assistant, and of each the newest first.
    .sort((a, b) => Number(a.isReply) - Number(b.isReply) || b.hit.memory.at - a.hit.memory.at);
  const kept: Said[] = [];
  for (const said of all) if (!isRedundant(said, kept, asked)) kept.push(said);
  const distinct = new Set(kept.map(({ hit }) => hit));
  return { hits: hits.filter((hit) => distinct.has(hit)), newest: newestOf(all, asked) };
}

const MAX_WORDINGS = 1_000;
/** Related prompts find the same memories. The keys are weak, so an erased memory leaves nothing here. */
let recent = { wordings: new WeakMap<Hit["memory"], Wording>(), size: 0 };

function wordingOf(memory: Hit["memory"]): Wording {
  const known = recent.wordings.get(memory);
  if (known) return known;
  if (recent.size >= MAX_WORDINGS) recent = { wordings: new WeakMap(), size: 0 };
  const wording = new Wording(statementsIn(memory.text));
  recent.wordings.set(memory, wording);
  recent.size++;
  return wording;
}

function isRedundant(
  { hit: { memory }, wording, isReply }: Said,
  kept: readonly Said[],
  asked: Wording,
): boolean {
  const { text } = memory;
  if (!isComparable(text)) return false;
  // The same question, asked before, or a reply such as "OK."
  if (wording.terms.size === 0) {
    return (isReply || /[?\uff1f]/.test(text)) && new Wording(text).freshAgainst(asked.terms, 0) === 0;
  }
  return kept.some((other) => {
    const { terms, size } = other.wording;
    if (isReply) return wording.echoes(asked.terms, terms);
    if (other.hit.memory.speaker !== memory.speaker || wording.freshAgainst(terms, 0) > 0) return false;
    return other.wording.freshAgainst(wording.terms, size / 4) <= size / 4;
  });
}

/** A later remark that gives no value and tells of no change, such as "I dread the dentist", corrects nothing. */
function newestOf(all: readonly Said[], asked: Wording): Hit | undefined {
  const told = all.filter(({ hit, wording, isReply }) => !isReply && hit.held > 0 && wording.terms.size > 0);
  const most = Math.max(...told.map(({ hit }) => hit.held));
  const onSubject = told.filter(({ hit }) => hit.held >= SAME_SUBJECT * most);
  const telling = onSubject.find(
    ({ hit, wording }) => wording.hasValueBeyond(asked.terms) || tellsOfChange(statementsIn(hit.memory.text)),
  );
  const newest = telling ?? onSubject[0];
  const at = newest?.hit.memory.at ?? 0;
  const hasOlder = all.some(({ hit }) => hit.memory.at < at);
  // Of two that were said at once, as in an import with no dates, neither is newer.
  const isTied = onSubject.some((other) => other !== newest && other.hit.memory.at === at);
  return hasOlder && !isTied ? newest?.hit : undefined;
}

function tellsOfChange(text: string): boolean {
  return CHANGE_PHRASE.test(text) || wordsIn(text).some((word) => CHANGE_WORD.test(word));
}
