import { createReadStream, existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { warn } from "./terminal/output.js";

const MAX_BYTES = 128 * 1024;

/** The text of each AGENTS.md from the root of the git repository down to `dir`; outside one, of `dir` alone. */
export async function readInstructions(dir: string): Promise<string> {
  const folders = foldersFromRoot(dir);
  const sections: string[] = [];
  for (const folder of folders) {
    const names = await readdir(folder).catch(() => []);
    const name = names.sort().find((entry) => /^agents\.md$/i.test(entry));
    if (!name) continue;
    const file = join(folder, name);
    const text = await read(file, folders[0] ?? dir).catch((error: Error) => warn(error.message));
    if (text) sections.push(`From ${JSON.stringify(relative(dir, file))}:\n${text}`);
  }
  return sections.join("\n\n");
}

function foldersFromRoot(dir: string): string[] {
  const folders: string[] = [];
  for (let folder = dir; folder !== folders[0]; folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [dir];
}

/** A cloned project could link the name to a key, so a link may lead only to Markdown within the project. */
async function read(file: string, root: string): Promise<string> {
  const real = await realpath(file);
  if (
    !real.startsWith(join(await realpath(root), sep)) ||
    !/\.md$/i.test(real) ||
    !(await stat(real)).isFile()
  ) {
    throw new Error(`${file} was not read, since it is not a Markdown file within ${root}.`);
  }
  const { readText } = await import("./read-text.js");
  return (await readText(createReadStream(real), file, MAX_BYTES)).replace(/\r\n?/g, "\n").trim();
}
