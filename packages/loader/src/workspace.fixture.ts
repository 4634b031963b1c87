import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Buffer>;

export function write(dir: string, files: Files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), content);
  }
}

/** A folder of those files, removed after the test. */
export function folder(files: Files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "loader-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

/** A plugin's files, placed for a workspace. */
export function plugin(name: string, files: Files, manifest: object = {}): Files {
  const all = { "package.json": JSON.stringify({ name, ...manifest }), ...files };
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [`plugins/${name}/${file}`, text]));
}

/** A hook file that sets the system prompt to that expression. */
export function prompting(expression: string, imports = "") {
  return `${imports}\nexport default async (ctx) => { ctx.systemPrompt = String(${expression}); };`;
}
