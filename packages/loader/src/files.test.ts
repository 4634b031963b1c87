import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { listPlugins, loadPlugin, loadPlugins } from "./index.js";
import { folder, plugin, prompting } from "./workspace.fixture.js";

const HOOK = "hooks/pre-model-call.ts";
const HERE = { isolate: false };
const latin1 = (text) => Buffer.from(text, "latin1");

async function promptOf(files) {
  const { plugin: loaded, problems } = await loadPlugin(join(folder(plugin("p", files)), "plugins/p"));
  const context = {};
  await loaded.hooks["pre-model-call"]?.(context);
  return { prompt: context.systemPrompt, problems };
}

describe("a critical plugin stops start-up, and the file is named,", () => {
  it.each([
    ["config.json", '["Müller"]', ""],
    [HOOK, prompting('"Müller"'), ""],
    ["words.ts", 'export default "Müller";', 'import "../words.ts";'],
    ["words.js", 'export default "Müller";', 'import "../words.js";'],
    ["words.json", '["Müller"]', 'import "../words.json";'],
  ])("if %s is in Latin-1", async (file, text, imports) => {
    const dir = folder(
      plugin("p", { [HOOK]: prompting("1", imports), [file]: latin1(text) }, { critical: true }),
    );
    await expect(loadPlugins(dir, HERE)).rejects.toThrow(`${file} is not UTF-8`);
  });

  it.each([
    ["is empty", (dir) => folder({ ...dir, "plugins/p/package.json": "" })],
    ["is cut short", (dir) => folder({ ...dir, "plugins/p/package.json": '{ "name": "p", "crit' })],
    [
      "misspells the setting",
      (dir) => folder({ ...dir, "plugins/p/package.json": '{ "name": "p", "Critical": true }' }),
    ],
    ["is a folder", (dir) => made(folder(dir), (file) => mkdirSync(file))],
    ["links to nothing", (dir) => made(folder(dir), (file) => symlinkSync("gone", file))],
  ])("if its manifest %s", async (_, make) => {
    const loading = loadPlugins(make({ [`plugins/p/${HOOK}`]: prompting("1") }), HERE);
    await expect(loading).rejects.toMatchObject({
      code: "invalid_plugin",
      message: expect.stringContaining("package.json"),
    });
  });

  function made(dir, make) {
    make(join(dir, "plugins/p/package.json"));
    return dir;
  }
});

it("reads a manifest and a config in another letter case", async () => {
  const files = {
    [HOOK]: prompting("1"),
    "Package.json": '{ "name": "p", "critical": true }',
    "Config.JSON": "1",
  };
  expect((await loadPlugin(folder(files))).plugin).toMatchObject({ critical: true, origin: { config: 1 } });
});

it("reads a TypeScript helper saved as UTF-16", async () => {
  const word = Buffer.from('\uFEFFexport const word: string = "é";', "utf16le");
  const files = { [HOOK]: prompting("word", 'import { word } from "../word.js";'), "word.ts": word };
  expect(await promptOf(files)).toEqual({ prompt: "é", problems: [] });
});

it("reports a link in plugins/ that leads nowhere", async () => {
  const dir = folder({ "plugins/.keep": "" });
  symlinkSync("gone", join(dir, "plugins/guard"));
  expect((await loadPlugins(dir)).problems).toMatchObject([{ plugin: "guard", severity: "error" }]);
});

describe("an import alias", () => {
  const files = {
    [HOOK]: prompting("word", 'import { word } from "@/word";'),
    "src/word.ts": 'export { word } from "@/deep/word.js";',
    "src/deep/word.ts": 'export const word = "found";',
  };
  const paths = '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, }, /* As editors allow. */ }';

  it.each([
    ["tsconfig.json", { "tsconfig.json": `\uFEFF${paths}` }],
    ["a file that it extends", { "tsconfig.json": '{ "extends": "./base.json" }', "base.json": paths }],
  ])("works from %s", async (_, config) => {
    expect(await promptOf({ ...files, ...config })).toEqual({ prompt: "found", problems: [] });
  });

  it("is not needed for a plugin whose tsconfig extends what is not installed", async () => {
    expect(
      await promptOf({ [HOOK]: prompting("1"), "tsconfig.json": '{ "extends": "@tsconfig/absent" }' }),
    ).toMatchObject({
      prompt: "1",
      problems: [{ severity: "warning" }],
    });
  });
});

it.each([
  ["^0.8.0", []],
  [">=0.10.0 <0.12.0", []],
  ["*", []],
  ["^99.0.0", [{ severity: "warning" }]],
])("judges the peer range %s", async (range, problems) => {
  const dir = folder(
    plugin("p", { "skills/a/SKILL.md": "" }, { peerDependencies: { "@vellumai/plugin-api": range } }),
  );
  expect((await loadPlugins(dir)).problems).toMatchObject(problems);
});

describe("skills and servers", () => {
  const entry = (name, more = {}) => ({
    name,
    risk: "low",
    executor: "tools/run.ts",
    input_schema: { type: "object" },
    ...more,
  });
  const skill = (dir, tools, imports = 'const word = "own";') => ({
    [`${dir}/TOOLS.json`]: JSON.stringify({ version: 1, tools }),
    [`${dir}/tools/run.ts`]: `${imports} export const run = ({ n }, ctx) => ({ content: [word, n, ctx.workingDir, process.pid] });`,
  });

  it("need no code, no manifest and no process", async () => {
    const dir = folder({
      "plugins/a/skills/x/SKILL.md": "",
      "plugins/b/.mcp.json": "{}",
      ...plugin("c", { "mcp.json": "{}" }, { main: "index.js" }),
    });
    const rows = await listPlugins(dir);
    expect(rows.map(({ name }) => name).sort()).toEqual(["a", "b", "c"]);
    for (const row of rows) expect(row).toMatchObject({ canStart: true, isolated: false, problems: [] });
  });

  it("give deferred tools that run in the plugin's process, with the plugin's modules", async () => {
    const files = {
      ...skill("skills/s", [entry("t")], 'import { word } from "../../../lib.js";'),
      "lib.ts": 'export const word = "shared";',
    };
    const { plugins, problems } = await loadPlugins(folder(plugin("p", files)));
    expect(problems).toEqual([]);
    expect(plugins[0].tools).toMatchObject([{ name: "t", deferred: true, defaultRiskLevel: "low" }]);
    const { content } = await plugins[0].tools[0].execute({ n: 1 }, { workingDir: "/w" });
    await plugins[0].hooks.shutdown({});
    expect(content).toEqual(["shared", 1, "/w", expect.toSatisfy((pid) => pid !== process.pid)]);
  });

  it("give tools from the workspace's skills and from named folders", async () => {
    const skills = [folder(skill("group/one", [entry("b")])), folder(skill(".", [entry("c")]))];
    const { plugins } = await loadPlugins(folder(skill("skills/s", [entry("a")])), { ...HERE, skills });
    expect(plugins).toMatchObject([
      { name: "workspace-skills", tools: [{ name: "a" }, { name: "b" }, { name: "c" }] },
    ]);
  });

  it("lose only the entry that is wrong, and name the cause", async () => {
    const tools = [
      entry("good"),
      entry("good"),
      entry("gone", { executor: "x.ts" }),
      entry("odd", { risk: "mild" }),
    ];
    const files = { ...skill("skills/s", tools), "skills/t/TOOLS.json": "{" };
    const { plugins, problems } = await loadPlugins(folder(plugin("p", files)), HERE);
    expect(plugins[0].tools).toMatchObject([{ name: "good" }]);
    expect(problems.map(({ message }) => message).join("\n")).toMatch(
      /x\.ts, does not exist.*not valid JSON.*"good" too.*"odd"/s,
    );
  });
});
