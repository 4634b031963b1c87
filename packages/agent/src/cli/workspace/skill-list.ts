import { listPlugins } from "@vellumai/loader";
import { findSkills, type SkillsOptions } from "@vellumai/plugin-skills";
import type { GlobalFlags } from "../invocation.js";
import { note, printList, warn } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { defaultsFor } from "./plugins.js";
import type { Workspace } from "./workspace.js";

/** The skills that an agent started here would have; undefined if their plugin is off. */
export async function skillsIn(
  flags: GlobalFlags,
  workspace: Workspace,
): Promise<Awaited<ReturnType<typeof findSkills>> | undefined> {
  const { skills: setting } = await defaultsFor(flags, workspace);
  if (setting === false) return undefined;
  const plugins = await listPlugins(workspace.dir, workspace.sources);
  const { folders = [] } = Object(setting) as SkillsOptions;
  const running = plugins.filter(({ enabled, canStart }) => enabled && canStart);
  return findSkills(
    folders,
    running.map(({ name, path }) => ({ name, dir: path })),
  );
}

/** Prints them, and why any cannot be used. */
export async function showSkills(
  flags: GlobalFlags & { json?: boolean },
  workspace: Workspace,
): Promise<void> {
  const { skills, problems = [] } = (await skillsIn(flags, workspace)) ?? {};
  if (!skills) return note("The skills plugin is turned off.");
  for (const { file, message } of problems) warn(`${file}: ${message}`);
  const rows = skills.map(({ name, description, dir, isHidden }) => ({ name, description, dir, isHidden }));
  const empty = "There are no skills. Name a folder of them with --skills.";
  printList(rows, { json: flags.json, empty }, ({ name, description, isHidden }) => [
    name,
    excerpt(isHidden ? `(only as /${name}) ${description}` : description, 100),
  ]);
}
