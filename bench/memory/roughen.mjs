// Rewrites a conversation as people type: split into short messages, misspelt, abbreviated and unpunctuated.
import { seeded } from "./random.mjs";

const KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const SHORT_FORMS = new Map(
  Object.entries({
    you: "u",
    your: "ur",
    are: "r",
    because: "bc",
    people: "ppl",
    really: "rly",
    thanks: "thx",
    tomorrow: "tmrw",
    something: "smth",
    about: "abt",
    with: "w",
    birthday: "bday",
    weekend: "wknd",
  }),
);

function misspell(word, { below, pick }) {
  const at = 1 + below(word.length - 2);
  const [head, letter, tail] = [word.slice(0, at), word[at], word.slice(at + 1)];
  const row = KEY_ROWS.find((keys) => keys.includes(letter)) ?? letter;
  const beside = row[row.indexOf(letter) + pick([-1, 1])] ?? letter;
  return head + pick([tail, letter + letter + tail, tail[0] + letter + tail.slice(1), beside + tail]);
}

function retype(text, random) {
  const { chance } = random;
  let typed = text.replace(/[a-z]+/gi, (word) => {
    if (SHORT_FORMS.has(word) && chance(0.4)) return SHORT_FORMS.get(word);
    return word.length >= 4 && chance(0.08) ? misspell(word, random) : word;
  });
  if (chance(0.6)) typed = typed.toLowerCase();
  if (chance(0.5)) typed = typed.replace(/['’]/g, "");
  return chance(0.5) ? typed.replace(/[.,!?]+$/, "") : typed;
}

function split(text, { chance }) {
  const cuts = /(?<=[.!?]) |(?<=,) | (?=and |but |- )/g;
  return text
    .replace(cuts, (_, at) => (chance(/[.!?]/.test(text[at - 1]) ? 0.7 : 0.2) ? "\0" : " "))
    .split("\0");
}

/** Of a turn that was split, only the longest message counts as its evidence. */
export function roughen({ id, turns, questions }) {
  const random = seeded(id);
  return {
    id,
    turns: turns.flatMap((turn) => {
      const pieces = split(turn.text, random);
      const longest = pieces.indexOf(pieces.reduce((a, b) => (b.length > a.length ? b : a)));
      return pieces.map((piece, i) => ({
        ...turn,
        id: i === longest ? turn.id : `${turn.id}.${i}`,
        text: retype(piece, random),
      }));
    }),
    questions: questions.map((each) => ({ ...each, question: retype(each.question, random) })),
  };
}
