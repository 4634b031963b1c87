import { mkdir, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { AgentError } from "@vellumai/runtime";
import { entriesOf } from "./files.js";
import { API_PACKAGE, apiVersion, installedDir } from "./installed.js";
import { loadPlugin } from "./load.js";
import { scaffoldFiles, scaffoldTool } from "./scaffold-files.js";

const TAPE = "test/conversation.tape";

/**
 * Writes a working plugin, with tests, into `dir`, which must be empty or new. Its dev dependencies are
 * links to the packages that run this function, so nothing is fetched. Gives the files that it wrote.
 */
export async function scaffoldPlugin(dir: string, name: string): Promise<string[]> {
  if (!/^[a-z][a-z0-9-]{0,49}$/.test(name)) {
    const rule = "Use up to 50 lower-case letters, digits and hyphens, starting with a letter.";
    throw new AgentError("invalid_input", `"${name}" cannot name a plugin. ${rule}`);
  }
  if (entriesOf(dir).length > 0) throw new AgentError("invalid_input", `${dir} is not empty.`);

  const links = Object.entries({
    "@vellumai/loader": dirname(dirname(fileURLToPath(import.meta.url))),
    [API_PACKAGE]: installedDir(API_PACKAGE),
    "@vellumai/testing": installedDir("@vellumai/testing"),
    zod: installedDir("zod"),
  });
  await mkdir(join(dir, "node_modules", "@vellumai"), { recursive: true });
  // package.json is published, so its paths are relative, and leave out where the project is.
  const from = await realpath(dir);
  const specOf = (target: string): string => `file:${relative(from, target).replaceAll(sep, "/")}`;
  const manifest = {
    name,
    version: "0.1.0",
    type: "module",
    permissions: { net: [], read: [], write: [], env: [] },
    scripts: { test: "node --test" },
    peerDependencies: { [API_PACKAGE]: `^${apiVersion()}` },
    // npm would otherwise install the peer from its registry, where the scope is someone else's.
    peerDependenciesMeta: { [API_PACKAGE]: { optional: true } },
    devDependencies: Object.fromEntries(links.map(([link, target]) => [link, specOf(target)])),
  };
  const files = { "package.json": `${JSON.stringify(manifest, null, 2)}\n`, ...scaffoldFiles(name) };

  for (const [file, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, file)), { recursive: true });
    await writeFile(join(dir, file), text, { flag: file === ".gitignore" ? "a" : "wx" });
  }
  for (const [link, target] of links) await symlink(target, join(dir, "node_modules", link), "junction");
  await recordSample(dir, name);
  return [...Object.keys(files), TAPE];
}

async function recordSample(dir: string, name: string): Promise<void> {
  const { default: tape } = await import("@vellumai/plugin-tape");
  const { runTurn, toolCall } = await import("@vellumai/testing");
  const { plugin, problems } = await loadPlugin(dir);
  if (!plugin)
    throw new AgentError("invalid_plugin", `The new plugin does not load: ${problems[0]?.message}`);
  await runTurn({
    prompt: 'How many words has "one two three"?',
    script: [toolCall(scaffoldTool(name), { text: "one two three" }), "It has three."],
    plugins: [plugin, tape({ file: join(dir, TAPE) })],
    workingDir: "/",
  });
}
