import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ToolContext, UserPromptSubmitContext } from "@vellumai/plugin-api";
import { parse } from "jsonc-parser";
import { skillNamed } from "./find.js";
import { filesOf } from "./own-files.js";
import { readSkill, type Skill } from "./skill-file.js";
import { readText } from "./text.js";

const MAX_TOOL_LIST_BYTES = 8 * 1024 * 1024;

/** Adds a skill to a user's message that starts with `/name`. As part of that message, it lasts as long. */
export function loadInvoked(skills: readonly Skill[], ctx: UserPromptSubmitContext): void {
  const [command = "", name = ""] = /^\/(\S+)/.exec(ctx.prompt) ?? [];
  const skill = skillNamed(skills, name);
  // A notice or a subagent's task may be the model's own words.
  if (!skill?.isUserInvocable || ctx.isHiddenPrompt || ctx.scope.parentRunId !== null) return;
  // Not `ctx.prompt`, which still has whatever an earlier hook has taken out.
  const block = ctx.latestMessages
    .findLast(({ role }) => role === "user")
    ?.content.findLast((block) => block.type === "text" && block.text.startsWith(command));
  if (block?.type !== "text") return;
  const { text } = loadSkill(skill, block.text.slice(command.length).trim(), ctx);
  block.text += `\n\nThat command has loaded this skill. Follow it.\n${text}`;
}

/** The skill as its files are now, and those of its tools that exist. */
export function loadSkill(
  skill: Skill,
  args: string,
  ctx: Pick<ToolContext, "host" | "workingDir">,
): { text: string; tools: string[] } {
  const { body } = readSkill(skill.file);
  const files = filesOf(skill);
  const listed = toolNamesOf(skill);
  const known = new Set(listed.length > 0 ? ctx.host.tools.list().map(({ name }) => name) : []);
  const [tools, missing] = [
    listed.filter((name) => known.has(name)),
    listed.filter((name) => !known.has(name)),
  ];

  const facts = [
    `Skill: ${skill.name}`,
    `Folder: ${skill.dir}`,
    files.length > 0 &&
      `Files: ${files.join(", ")}\nIts relative paths start from that folder. Read its files with skill_read, and run its scripts by their absolute paths.`,
    tools.length > 0 && `Tools: ${tools.join(", ")}`,
    missing.length > 0 && `Tools that are not available here: ${missing.join(", ")}`,
  ];
  const filled = withPlaces(body, skill)
    .replaceAll("{workspaceDir}", () => process.env.VELLUM_WORKSPACE_DIR ?? ctx.workingDir)
    .replaceAll("$ARGUMENTS", () => args);
  return { text: `${facts.filter(Boolean).join("\n")}\n\n${filled}`, tools };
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
export function withPlaces(text: string, { dir, pluginDir }: Skill): string {
  return text
    .replace(/\{baseDir\}|\$\{CLAUDE_SKILL_DIR\}/g, () => dir)
    .replace(/\$\{(?:CLAUDE_)?PLUGIN_ROOT\}/g, () => pluginDir ?? join(dir, "../.."));
}
