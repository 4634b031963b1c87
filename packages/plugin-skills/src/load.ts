import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ToolContext } from "@vellumai/plugin-api";
import { parse } from "jsonc-parser";
import { filesOf } from "./own-files.js";
import { readSkill, type Skill } from "./skill-file.js";
import { readText } from "./text.js";

const MAX_TOOL_LIST_BYTES = 8 * 1024 * 1024;

/** The skill as its files are now. It goes in a tool result, so the request before it stays as it was. */
export function loadSkill(skill: Skill, ctx: ToolContext): string {
  const { body } = readSkill(skill.file);
  const files = filesOf(skill);
  const listed = toolNamesOf(skill);
  const known = new Set(listed.length > 0 ? ctx.host.tools.list().map(({ name }) => name) : []);
  const [tools, missing] = [
    listed.filter((name) => known.has(name)),
    listed.filter((name) => !known.has(name)),
  ];
  ctx.revealTools(tools);
  ctx.keepResult();

  const facts = [
    `Skill: ${skill.name}`,
    `Folder: ${skill.dir}`,
    files.length > 0 &&
      `Files: ${files.join(", ")}\nIts relative paths start from that folder. Read its files with skill_read, and run its scripts by their absolute paths.`,
    tools.length > 0 && `Tools: ${tools.join(", ")}`,
    missing.length > 0 && `Tools that are not available here: ${missing.join(", ")}`,
  ];
  return `${facts.filter(Boolean).join("\n")}\n\n${withPlaces(body, skill, ctx)}`;
}

/** Only the names. The tools themselves are code, which the loader imports with the skill's plugin. */
function toolNamesOf({ dir }: Skill): string[] {
  const file = readdirSync(dir).find((name) => /^tools\.json$/i.test(name));
  if (!file) return [];
  try {
    const { tools } = parse(readText(join(dir, file), MAX_TOOL_LIST_BYTES));
    return tools.map(({ name }: { name: unknown }) => String(name));
  } catch {
    return [`all of ${file}, which cannot be read`];
  }
}

/** Fills in the folders that other hosts' skills refer to. Inline shell commands stay text, and never run. */
function withPlaces(body: string, { dir }: Skill, { workingDir }: ToolContext): string {
  return body
    .replace(/\{baseDir\}|\$\{CLAUDE_SKILL_DIR\}/g, () => dir)
    .replace(/\$\{(?:CLAUDE_)?PLUGIN_ROOT\}/g, () => join(dir, "../.."))
    .replaceAll("{workspaceDir}", () => process.env.VELLUM_WORKSPACE_DIR ?? workingDir);
}
