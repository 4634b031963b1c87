import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../status.js";
import { note } from "../terminal/output.js";
import type { Workspace } from "./workspace.js";

export const PROJECT_FOLDERS = [".agents/skills", ".claude/skills"];
export const TRUST_FOLDER = ".trusted";

/** The folders of skills besides plugins' own, the strongest first. It mentions any that wait to be trusted. */
export function skillFolders(workspace: Workspace): string[] {
  const named = workspace.sources.skills;
  const missing = named.find((folder) => !existsSync(folder));
  if (missing) throw new UsageError(`There is no folder of skills at ${missing}.`);

  const local = projectFolders().filter((folder) => !named.includes(folder));
  const isTrusted = existsSync(trustMarker(workspace));
  if (local.length > 0 && !isTrusted) {
    note("(this directory has skills, which stay off until you run: vellum-agent skills trust)");
  }
  return [...named, ...(isTrusted ? local : []), ...[join(workspace.dir, "skills")].filter(existsSync)];
}

export function projectFolders(): string[] {
  return PROJECT_FOLDERS.map((folder) => join(process.cwd(), folder)).filter(existsSync);
}

/** The file whose presence says that the user trusts the current directory's skills. It is in the workspace. */
export function trustMarker({ dir }: Workspace): string {
  return join(dir, TRUST_FOLDER, createHash("sha256").update(realpathSync(".")).digest("hex"));
}
