import { existsSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, fileLike } from "./files.js";
import type { Problems } from "./problems.js";
import { readJson } from "./text.js";

const CLAUDE_MANIFEST = ".claude-plugin/plugin.json";

/** Parts of Vellum Assistant's and Claude Code's plugins. */
const OTHER_PARTS = ["routes", "apps", "output-styles", "monitors", ".lsp.json", "hooks/hooks.json"];
/** Any plugin may keep code under these names. They are Claude Code's parts only in a plugin of its kind. */
const CLAUDE_PARTS = ["commands", "agents", "bin", "settings.json"];
const CLAUDE_FIELDS =
  /^(commands|agents|hooks|skills|mcpServers|lspServers|outputStyles|monitors|channels|userConfig|dependencies)$/;
const LOADED_ANYWAY = /^(\.\/)?(skills\/?|\.?mcp\.json)$/;

/** Names the parts that their author expects to be loaded, and are not. */
export async function reportUnloaded(dir: string, problems: Problems): Promise<void> {
  const names = entriesOf(dir);
  for (const name of names) {
    const meant = `${name.toLowerCase().replace(/s$/, "")}s`;
    if (["hooks", "tools", "skills"].includes(meant) && !names.includes(meant)) {
      const message = `Only a folder named "${meant}" is loaded. Rename it.`;
      problems[meant === "skills" ? "warn" : "fail"](join(dir, name), message);
    }
  }

  const report = (file: string, part: string): void =>
    problems.warn(file, `This runtime loads hook files, tools, skills and mcp.json, but not ${part}.`);
  const manifest = join(dir, CLAUDE_MANIFEST);
  const isClaudes = existsSync(manifest) || !fileLike(dir, "package.json");
  const hasPrompts = (part: string): boolean =>
    entriesOf(join(dir, part)).some((name) => /\.md$/i.test(name));
  for (const part of [...OTHER_PARTS, ...CLAUDE_PARTS.filter((part) => isClaudes || hasPrompts(part))]) {
    if (existsSync(join(dir, part))) report(join(dir, part), part);
  }
  const fields = existsSync(manifest) && (await problems.attempt(manifest, () => readJson(manifest)));
  for (const [key, value] of Object.entries(fields || {})) {
    if (CLAUDE_FIELDS.test(key) && !LOADED_ANYWAY.test(String(value))) report(manifest, `its "${key}"`);
  }
}
