import type { Skill } from "./skill-file.js";
import { startOf } from "./text.js";

/** The format's own limit, and the shortest cut that still says anything. */
const [MOST_CHARS, FEWEST_CHARS] = [1024, 16];

export function entryOf({ name, description }: Skill, maxChars: number = MOST_CHARS): string {
  return `- ${name}: ${description.length > maxChars ? `${startOf(description, maxChars - 1)}…` : description}`;
}

/** The fullest list that fits: whole descriptions, shorter ones, or as many names as there is room for. */
export function catalogOf(skills: readonly Skill[], maxChars: number): { text: string; isWhole: boolean } {
  const listAt = (chars: number): string => skills.map((skill) => entryOf(skill, chars)).join("\n");
  let chars = 0;
  for (let step = MOST_CHARS; step >= 1; step /= 2) {
    if (chars + step <= MOST_CHARS && listAt(chars + step).length <= maxChars) chars += step;
  }
  if (chars >= FEWEST_CHARS) return { text: listAt(chars), isWhole: chars === MOST_CHARS };
  const all = skills.map(({ name }) => `${name}, `).join("");
  const names = all.slice(0, maxChars).split(", ").slice(0, -1);
  const rest = skills.length - names.length;
  return { text: [...names, ...(rest > 0 ? [`and ${rest} more`] : [])].join(", "), isWhole: false };
}

/** Gives a function that ranks the skills by the words of a query. */
export async function indexSkills(skills: readonly Skill[]): Promise<(query: string) => Skill[]> {
  const [{ default: MiniSearch }, { stem }] = await Promise.all([import("minisearch"), import("porter2")]);
  const index = new MiniSearch({
    fields: ["name", "description", "hints"],
    processTerm: (term) => stem(term.toLowerCase()),
    searchOptions: { boost: { name: 2 }, prefix: (term) => term.length > 3 },
  });
  index.addAll(skills.map((skill, id) => ({ ...skill, id })));
  return (query) => index.search(query.normalize()).map(({ id }) => skills[id] as Skill);
}
