import { finishTerm, HASH_SEED, hashOn, hashStep } from "./terms.js";

const [A, Z] = [97, 122];

/**
 * Visits the term of each spelling that is one slip from `word`: a letter left out, added, changed or
 * swapped with the next. People seldom mistype the first letter. The index has no dictionary to search.
 */
export function visitSlips(word: string, visit: (term: number) => void): void {
  let head = hashStep(HASH_SEED, word.charCodeAt(0));
  for (let at = 1; at <= word.length; at++) {
    const code = word.charCodeAt(at);
    const isInside = at < word.length;
    if (isInside) visit(finishTerm(hashOn(head, word, at + 1)));
    if (at + 1 < word.length) {
      visit(finishTerm(hashOn(hashStep(hashStep(head, word.charCodeAt(at + 1)), code), word, at + 2)));
    }
    for (let letter = A; letter <= Z; letter++) {
      const typed = hashStep(head, letter);
      visit(finishTerm(hashOn(typed, word, at)));
      if (isInside) visit(finishTerm(hashOn(typed, word, at + 1)));
    }
    head = hashStep(head, code);
  }
}
