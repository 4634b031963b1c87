import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { findSkills } from "@vellumai/plugin-skills";
import type { Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import { plural, print } from "../terminal/output.js";
import { showSkills } from "../workspace/skill-list.js";
import { PROJECT_FOLDERS, projectFolders, trustMarker } from "../workspace/skills.js";
import { findWorkspace } from "../workspace/workspace.js";

export async function list({ flags }: Invocation<{ json?: boolean }>): Promise<void> {
  await showSkills(flags, await findWorkspace(flags));
}

export async function trust({ flags }: Invocation): Promise<void> {
  const folders = projectFolders();
  if (folders.length === 0) throw new UsageError(`This directory has no ${PROJECT_FOLDERS.join(" or ")}.`);
  const marker = trustMarker(await findWorkspace(flags));
  mkdirSync(dirname(marker), { recursive: true, mode: 0o700 });
  writeFileSync(marker, `${process.cwd()}\n`);
  const { skills } = await findSkills(folders);
  print(`Trusted ${plural(skills.length, "skill")} in ${process.cwd()}, and any that are added there later.`);
}

export async function distrust({ flags }: Invocation): Promise<void> {
  rmSync(trustMarker(await findWorkspace(flags)), { force: true });
  print(`The skills in ${process.cwd()} are off.`);
}
