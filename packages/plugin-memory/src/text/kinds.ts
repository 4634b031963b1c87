import { analyzeWords } from "./analyze.js";

/** The facts that people are most often asked for, so that "pets" finds "my dog" with no embedder. */
const KINDS = [
  ["pet animal", "dog puppy cat kitten rabbit hamster parrot bird fish horse snake lizard turtle"],
  ["family relative", "mother father parent sister brother son daughter child wife husband"],
  ["child", "son daughter baby toddler"],
  ["partner spouse relationship married", "wife husband girlfriend boyfriend fiance wedding divorce"],
  ["food eat recipe dinner lunch diet", "vegetarian vegan gluten dairy peanut shellfish"],
  ["job career profession occupation", "work employer hired promotion company office boss"],
  ["live", "moved hometown address apartment"],
  [
    "wohne habite vivo moro abito woon живу",
    "umgezogen déménagé mudé mudamos mudei trasferito trasferita verhuisd переехал переехала",
  ],
] as const;

let members: Map<number, readonly number[]> | undefined;

/** The terms of the category that this term names; none if it names no category. */
export function membersOf(term: number): readonly number[] {
  members ??= new Map(
    KINDS.flatMap(([names, list]) =>
      analyzeWords(names).terms.map((name) => [name, analyzeWords(list).terms]),
    ),
  );
  return members.get(term) ?? [];
}
