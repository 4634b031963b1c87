import type { Skill } from "./skill-file.js";
import { startOf } from "./text.js";

/** The format's own limit, and then ever shorter cuts that still say what a skill is for. */
const DESCRIPTION_CHARS = [1024, 600, 400, 250, 160, 100];

export function entryOf({ name, description }: Skill, maxChars = 1024): string {
  return `- ${name}: ${description.length > maxChars ? `${startOf(description, maxChars - 1)}…` : description}`;
}

/** The fullest list that fits: whole descriptions, shorter ones, or as many names as there is room for. */
export function catalogOf(skills: readonly Skill[], maxChars: number): { text: string; isWhole: boolean } {
  for (const chars of DESCRIPTION_CHARS) {
    const text = skills.map((skill) => entryOf(skill, chars)).join("\n");
    if (text.length <= maxChars) return { text, isWhole: chars === DESCRIPTION_CHARS[0] };
  }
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
