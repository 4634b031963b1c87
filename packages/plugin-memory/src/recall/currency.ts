import type { Hit } from "../ranking/rank.js";
import { wordsIn } from "../text/languages.js";
import { isComparable, statementsIn, Wording, wordingOf } from "../text/wording.js";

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

export interface Current {
  /** Best first, with one memory standing for all that nearly repeat it. */
  readonly hits: readonly Hit[];
  /** The user's last word on the subject, if other lines may be out of date. */
  readonly newest: Hit | undefined;
}

/** Keeps an old fact that was often repeated from outweighing its correction. Gives up to `limit` unseen hits. */
export function current(found: readonly Hit[], query: string, limit: number): Current {
  if (found.length < 2) return { hits: found, newest: undefined };
  const asked = new Wording(query);
  const told = found.filter((hit) => !isReply(hit)).sort((a, b) => b.memory.at - a.memory.at);
  // Of what people repeat, the newest is kept. Replies are longer, so they are read only while there is room.
  const kept: Hit[] = [];
  for (const hit of told) if (!isRedundant(hit, kept, asked)) kept.push(hit);
  const hits: Hit[] = [];
  for (const hit of found) {
    if (hits.length === limit) break;
    if (isReply(hit) && !isRedundant(hit, kept, asked)) kept.push(hit);
    if (kept.includes(hit) && !hit.isSeen) hits.push(hit);
  }
  return { hits, newest: newestOf(found, told, asked) };
}

export function isReply({ memory }: Hit): boolean {
  return memory.speaker === "assistant";
}

function isRedundant(hit: Hit, kept: readonly Hit[], asked: Wording): boolean {
  const { text, speaker } = hit.memory;
  if (!isComparable(text)) return false;
  const wording = wordingOf(hit.memory);
  // The same question, asked before, or a reply such as "OK."
  if (wording.size === 0) {
    return (isReply(hit) || /[?\uff1f]/.test(text)) && new Wording(text).freshAgainst(asked, 0) === 0;
  }
  return kept.some(({ memory }) => {
    const other = wordingOf(memory);
    if (isReply(hit)) return wording.echoes(asked, other);
    if (memory.speaker !== speaker || wording.freshAgainst(other, 0) > 0) return false;
    return other.freshAgainst(wording, other.size / 4) <= other.size / 4;
  });
}

/** A later remark that gives no value and tells of no change, such as "I dread the dentist", corrects nothing. */
function newestOf(found: readonly Hit[], told: readonly Hit[], asked: Wording): Hit | undefined {
  const stated = told.filter(({ held, memory }) => held > 0 && wordingOf(memory).size > 0);
  const most = Math.max(...stated.map(({ held }) => held));
  const onSubject = stated.filter(({ held }) => held >= SAME_SUBJECT * most);
  const telling = onSubject.find(
    ({ memory }) => wordingOf(memory).hasValueBeyond(asked) || tellsOfChange(statementsIn(memory.text)),
  );
  const newest = telling ?? onSubject[0];
  const at = newest?.memory.at ?? 0;
  const hasOlder = found.some(({ memory }) => memory.at < at);
  // Of two that were said at once, as in an import with no dates, neither is newer.
  const isTied = onSubject.some((other) => other !== newest && other.memory.at === at);
  return hasOlder && !isTied ? newest : undefined;
}

function tellsOfChange(text: string): boolean {
  return CHANGE_PHRASE.test(text) || wordsIn(text).some((word) => CHANGE_WORD.test(word));
}
