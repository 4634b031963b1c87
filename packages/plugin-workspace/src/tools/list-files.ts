import { printable, type Selection, survey } from "../files/survey.js";
import type { Entry } from "../files/walk.js";
import type { Job } from "./definitions.js";

const SUFFIXES = { file: "", folder: "/", link: " (link)", special: " (special)" };

export function run(input: Selection, job: Job): Promise<string> {
  // An ignored folder is shown, unopened, so that the model knows of it.
  const isShown = (entry: Entry): boolean => !entry.skipped || entry.kind === "folder";
  return survey(input, job, (entries) => entries.filter(isShown).map(describe));
}

function describe({ path, kind, skipped }: Entry): string {
  return printable(path) + SUFFIXES[kind] + (skipped ? ` (${skipped})` : "");
}
