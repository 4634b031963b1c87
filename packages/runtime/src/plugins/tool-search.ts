import type { JsonSchema } from "@vellumai/plugin-api";
import type { Tool } from "./tool.js";

/** Gives the names of the tools that match a query, best first. */
export type ToolSearch = (query: string) => string[];

const FIELD_WEIGHTS = { name: 1, category: 2, description: 1, parameters: 0.5 };
const SYNONYM_WEIGHT = 0.55;
const MAX_QUERY_WORDS = 100;

/** Ranks by BM25. The weights were chosen with bench/tool-search.mjs, on its tuning set. */
export async function indexTools(tools: readonly Tool[]): Promise<ToolSearch> {
  const [{ default: MiniSearch }, { stem }] = await Promise.all([import("minisearch"), import("porter2")]);
  const stopWords = new Set(STOP_WORDS.split(/\s+/));
  const termsOf = (text: string): string[] => [
    ...new Set(wordsOf(text).flatMap((word) => (stopWords.has(word) ? [] : stem(word)))),
  ];
  const synonyms = SYNONYMS.trim()
    .split("\n")
    .map((line) => line.split(":").map(termsOf) as [string[], string[]]);

  const fields = Object.keys(FIELD_WEIGHTS);
  const index = new MiniSearch({ idField: "name", fields, tokenize: termsOf });
  for (const { spec, info } of tools)
    index.add({ ...spec, category: info.category, parameters: parametersOf(spec.input_schema) });
  const nameTerms = new Map(tools.map(({ spec }) => [spec.name, termsOf(spec.name)]));

  return (query) => {
    const scores = new Map<string, number>();
    const sought = new Set<string>();
    for (const term of termsOf(query).slice(0, MAX_QUERY_WORDS)) {
      // A word counts once for a tool, by whichever of its forms fits that tool best.
      const best = new Map<string, number>();
      const alike = synonyms.flatMap(([said, meant]) => (said.includes(term) ? meant : []));
      for (const form of new Set([term, ...alike])) {
        sought.add(form);
        for (const { id, score } of index.search(form, { tokenize: (one) => [one], boost: FIELD_WEIGHTS })) {
          best.set(id, Math.max(best.get(id) ?? 0, form === term ? score : score * SYNONYM_WEIGHT));
        }
      }
      for (const [name, score] of best) scores.set(name, (scores.get(name) ?? 0) + score);
    }
    // Of `get_task` and `get_task_tags`, the one with no word left over is the likelier.
    const ranked = [...scores].map(([name, score]) => {
      const terms = nameTerms.get(name) ?? [];
      const covered = terms.filter((term) => sought.has(term)).length;
      return { name, score: score * (1 + covered / (terms.length || 1)) };
    });
    return ranked.sort((a, b) => b.score - a.score).map(({ name }) => name);
  };
}

/** Gives a camel-case word both whole and split, so that `GitHub` matches `github` and `listOrders` matches `orders`. */
function wordsOf(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .flatMap((word) => [word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])
    .map((word) => word.toLowerCase());
}

function parametersOf({ properties = {} }: JsonSchema): string {
  return Object.entries(properties as Record<string, JsonSchema>)
    .map(([name, { description = "" }]) => `${name} ${description}`)
    .join(" ");
}

/** Words that say nothing of which tool is meant. */
const STOP_WORDS = `a about all an and any are as at be been by called can could did do does each for from had has
  have i if in into is it its just m me my named of on one or our please re s so some t than that the their them then
  there these they this those to up us ve want was we were will with would you your`;

/** Each line is what people say, and after the colon what tools call it. */
const SYNONYMS = `
  create make add new insert start open set file submit write leave post raise define: create add post new
  get show read see view display fetch retrieve open print look give load check what which who how: get retrieve read list
  list every which who: list
  search find look locate lookup where filter query: search find query
  update change edit modify rename set mark replace fix patch: update edit patch
  delete remove drop erase trash discard forget clear rid: delete remove
  send tell notify say post publish: send post message
  save store: write create
  run execute: run execute evaluate
  go visit browse open: navigate
  stop quit shut cancel: stop close cancel
  reply answer respond response: reply
  folder dir: directory
  repo: repository
  pr: pull request
  mr: merge request
  bug ticket: issue
  row entry: record
  column field property: column field property
  people person member account who: user
  doc document: page document
  picture photo: image screenshot
  link url: link url
  mail email: mail email
  meeting appointment: event
  db: database
  remember: memory
  latitude longitude: coordinates
  far: distance`;
