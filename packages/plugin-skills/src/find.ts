import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Skill } from "./skill-file.js";

const MAX_DEPTH = 4;
const MAX_FOLDERS = 10_000;

/** Why a skill, or a folder of them, cannot be used. */
export interface SkillProblem {
  readonly file: string;
  readonly message: string;
}

/** A plugin's folder, whose skills are in its skills/. */
export interface SkillPlugin {
  readonly name: string;
  readonly dir: string;
}

/** The usable skills in these folders and plugins, by name. It runs nothing, and a bad skill costs only itself. */
export async function findSkills(
  folders: readonly string[],
  plugins: readonly SkillPlugin[] = [],
): Promise<{ skills: Skill[]; problems: SkillProblem[] }> {
  const [byName, problems, visited] = [new Map<string, Skill>(), [] as SkillProblem[], new Set<string>()];
  const search = (folder: string, plugin?: SkillPlugin) =>
    skillFilesIn(resolve(folder), visited, problems).map((file) => ({ file, plugin }));
  const files = [
    ...folders.flatMap((folder) => search(folder)),
    ...plugins.flatMap((plugin) =>
      [join(plugin.dir, "skills")].filter(existsSync).flatMap((folder) => search(folder, plugin)),
    ),
  ];
  if (files.length === 0) return { skills: [], problems };

  const { readSkill } = await import("./skill-file.js");
  for (const { file, plugin } of files) {
    try {
      const { skill } = readSkill(file, plugin && realpathSync(plugin.dir));
      const fullName = plugin ? `${plugin.name}:${skill.name}` : skill.name;
      const rival = byName.get(fullName.toLowerCase());
      if (rival) throw new Error(`${rival.file} is also named "${skill.name}", and is used instead.`);
      byName.set(fullName.toLowerCase(), { ...skill, fullName });
    } catch (error) {
      problems.push({ file, message: (error as Error).message });
    }
  }
  const names = [...byName.values()].map(({ name }) => name.toLowerCase());
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  const skills = [...byName.values()].map((skill) =>
    isShared(skill.name.toLowerCase()) ? { ...skill, name: skill.fullName } : skill,
  );
  return { skills: skills.sort((a, b) => (a.name < b.name ? -1 : 1)), problems };
}

/** By either of its names, in any letter case. */
export function skillNamed(skills: readonly Skill[], given: string): Skill | undefined {
  const wanted = given.trim().normalize().toLowerCase();
  return skills.find(({ name, fullName }) => [name.toLowerCase(), fullName.toLowerCase()].includes(wanted));
}

/** Links are followed, since that is how skills are often installed. Nothing inside a skill is another skill. */
function skillFilesIn(root: string, visited: Set<string>, problems: SkillProblem[]): string[] {
  const files: string[] = [];
  const queue = [{ path: root, depth: 0 }];
  for (const [index, { path, depth }] of queue.entries()) {
    if (index === MAX_FOLDERS) {
      problems.push({
        file: root,
        message: `Only its first ${MAX_FOLDERS} folders were searched for skills.`,
      });
      break;
    }
    try {
      if (depth > 0 && !statSync(path).isDirectory()) continue;
      const dir = realpathSync(path);
      if (visited.has(dir)) continue;
      visited.add(dir);
      const entries = readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      const own = entries.find(({ name }) => /^skill\.md$/i.test(name));
      if (own) files.push(join(dir, own.name));
      else if (
        entries.some(({ name }) => /^(skills?\.(md|markdown|txt)(\.\w+)?|tools\.json)$/i.test(name)) &&
        depth > 0
      ) {
        problems.push({ file: dir, message: "It looks like a skill, but has no file named SKILL.md." });
      }
      for (const entry of own || depth === MAX_DEPTH ? [] : entries) {
        const isSkipped = entry.isFile() || /^(\.|node_modules$|__MACOSX$)/.test(entry.name);
        if (!isSkipped) queue.push({ path: join(dir, entry.name), depth: depth + 1 });
      }
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      problems.push({ file: path, message: code === "ENOENT" ? "There is no such folder." : message });
    }
  }
  return files;
}
