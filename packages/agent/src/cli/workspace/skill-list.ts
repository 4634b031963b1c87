import { listPlugins } from "@vellumai/loader";
import { findSkills, type SkillsOptions } from "@vellumai/plugin-skills";
import type { Invocation } from "../invocation.js";
import { note, printList, warn } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { defaultsFor } from "./plugins.js";

type Found = Awaited<ReturnType<typeof findSkills>>;

/** The skills that an agent started here would have; undefined if their plugin is off. */
export async function skillsIn(invocation: Invocation): Promise<Found | undefined> {
  const { skills: setting } = await defaultsFor(invocation);
  if (setting === false) return undefined;
  const plugins = await listPlugins(invocation.workspace.dir, invocation.workspace.sources);
  const { folders = [] } = Object(setting) as SkillsOptions;
  const running = plugins.flatMap(({ name, path, enabled, canStart }) =>
    enabled && canStart ? { name, dir: path } : [],
  );
  return findSkills(folders, running);
}

/** Prints them, and why any cannot be used. */
export async function showSkills(invocation: Invocation): Promise<void> {
  const { skills, problems = [] } = (await skillsIn(invocation)) ?? {};
  if (!skills) return note("The skills plugin is turned off.");
  for (const { file, message } of problems) warn(`${file}: ${message}`);
  const rows = skills.map(({ name, description, dir, isHidden }) => ({ name, description, dir, isHidden }));
  const empty = "There are no skills. Name a folder of them with --skills.";
  printList(rows, { json: invocation.flags.json, empty }, ({ name, description, isHidden }) => [
    name,
    excerpt(isHidden ? `(only as /${name}) ${description}` : description, 100),
  ]);
}
