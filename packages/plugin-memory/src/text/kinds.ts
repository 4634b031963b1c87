import { analyzeWords } from "./analyze.js";

/** Everyday categories and their commonest members, so that "pets" finds "my dog". */
const KINDS: readonly (readonly [names: string, members: string])[] = [
  ["pet animal", "dog puppy cat kitten rabbit hamster parrot bird fish horse snake lizard turtle"],
  [
    "family relative",
    "mother father parent sister brother son daughter child wife husband aunt uncle cousin grandmother grandfather niece nephew",
  ],
  ["child", "son daughter baby toddler"],
  ["parent", "mother father"],
  ["sibling", "brother sister"],
  ["partner spouse relationship married", "wife husband girlfriend boyfriend fiance wedding divorce"],
  [
    "sport exercise workout",
    "football soccer basketball baseball tennis golf hockey rugby cricket volleyball swimming running cycling skiing surfing climbing boxing karate yoga pilates gym marathon",
  ],
  [
    "hobby activity pastime",
    "reading writing painting drawing cooking baking gardening knitting photography hiking camping fishing swimming running cycling dancing singing chess gaming",
  ],
  ["instrument", "piano guitar violin cello drums flute clarinet saxophone trumpet bass ukulele"],
  ["music musician", "song band album concert singer jazz rock pop classical rap"],
  ["art", "painting drawing sketch sculpture pottery gallery"],
  ["book", "novel read author"],
  [
    "food dish meal eat recipe dinner lunch diet",
    "pizza pasta rice soup salad sandwich burger steak chicken seafood sushi curry bread cheese cake vegetarian vegan gluten dairy peanut shellfish",
  ],
  ["dessert", "cake pie cookie chocolate pudding tart brownie"],
  ["drink beverage", "coffee tea juice beer wine whisky cocktail soda"],
  ["color", "red orange yellow green blue purple pink brown black white gray"],
  ["vehicle", "car truck van motorcycle bike scooter"],
  [
    "health medical illness",
    "doctor hospital surgery injury pain sick allergy asthma diabetes cancer medication diagnosed",
  ],
  ["job career profession occupation", "work employer hired promotion company office boss"],
  ["education study", "school college university degree course graduated"],
  ["live", "moved hometown address apartment"],
  [
    "wohne habite vivo moro abito woon живу",
    "umgezogen déménagé mudé mudamos mudei trasferito trasferita verhuisd переехал переехала",
  ],
  ["travel trip vacation holiday visit", "travel trip vacation visit flight hotel abroad"],
  [
    "country",
    "America Canada Mexico Brazil Argentina England Scotland Ireland France Spain Portugal Italy Germany Netherlands Sweden Norway Poland Greece Turkey Russia Egypt Nigeria Kenya India China Japan Korea Thailand Vietnam Australia",
  ],
  [
    "city",
    "London Paris Berlin Madrid Rome Lisbon Amsterdam Tokyo Beijing Seoul Delhi Sydney Toronto York Angeles Francisco Chicago Boston Seattle Miami",
  ],
  [
    "language",
    "English Spanish French German Italian Portuguese Russian Arabic Hindi Chinese Japanese Korean",
  ],
  ["event", "party wedding concert festival conference parade competition ceremony workshop"],
  ["feel emotion", "happy sad angry afraid scared anxious proud grateful excited lonely relieved"],
];

let members: Map<number, number[]> | undefined;

/** The terms of the category that this term names; none if it names no category. */
export function membersOf(term: number): readonly number[] {
  if (!members) {
    members = new Map();
    for (const [names, list] of KINDS) {
      const { terms } = analyzeWords(list);
      for (const name of analyzeWords(names).terms) {
        members.set(
          name,
          terms.filter((member) => member !== name),
        );
      }
    }
  }
  return members.get(term) ?? [];
}
