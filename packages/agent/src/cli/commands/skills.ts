import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { findSkills } from "@vellumai/plugin-skills";
import type { Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import { plural, print } from "../terminal/output.js";
import { PROJECT_FOLDERS, projectFolders, trustMarker } from "../workspace/skills.js";

export { showSkills as list } from "../workspace/skill-list.js";

export async function trust({ workspace }: Invocation): Promise<void> {
  const folders = projectFolders();
  if (folders.length === 0) throw new UsageError(`This directory has no ${PROJECT_FOLDERS.join(" or ")}.`);
  const marker = trustMarker(workspace);
  mkdirSync(dirname(marker), { recursive: true, mode: 0o700 });
  writeFileSync(marker, `${process.cwd()}\n`);
  const { skills } = await findSkills(folders);
  print(`Trusted ${plural(skills.length, "skill")} in ${process.cwd()}, and any that are added there later.`);
}

export async function distrust({ workspace }: Invocation): Promise<void> {
  rmSync(trustMarker(workspace), { force: true });
  print(`The skills in ${process.cwd()} are off.`);
}
