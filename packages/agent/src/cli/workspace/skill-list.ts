import { listPlugins } from "@vellumai/loader";
import { findSkills, type SkillsOptions } from "@vellumai/plugin-skills";
import { skillFoldersOf } from "../../plugin-folders.js";
import type { GlobalFlags } from "../invocation.js";
import { note, printList, warn } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { defaultsFor } from "./plugins.js";
import type { Workspace } from "./workspace.js";

/** Prints the skills that an agent started here would offer, and why any cannot be used. */
export async function showSkills(
  flags: GlobalFlags & { json?: boolean },
  workspace: Workspace,
): Promise<void> {
  const { skills: setting } = await defaultsFor(flags, workspace);
  if (setting === false) return note("The skills plugin is turned off.");
  const plugins = await listPlugins(workspace.dir, workspace.sources);
  const { folders = [] } = Object(setting) as SkillsOptions;
  const running = plugins.filter(({ enabled, canStart }) => enabled && canStart);
  const { skills, problems } = await findSkills([...folders, ...skillFoldersOf(running)]);
  for (const { file, message } of problems) warn(`${file}: ${message}`);
  const rows = skills
    .filter(({ isHidden }) => !isHidden)
    .map(({ name, description, dir }) => ({ name, description, dir }));
  const empty = "There are no skills. Name a folder of them with --skills.";
  printList(rows, { json: flags.json, empty }, ({ name, description }) => [name, excerpt(description, 100)]);
}
