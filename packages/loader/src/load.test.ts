import { existsSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { disabledDefaults, listPlugins, loadPlugins as load, loadPlugin, setPluginEnabled } from "./index.js";
import { type Files, folder, plugin, prompting, write } from "./workspace.fixture.js";

/** Files load alike in either process, and this one is quicker. */
const loadPlugins = (dir, options = {}) => load(dir, { isolate: false, ...options });
const NOOP = { "hooks/stop.ts": "export default () => {};" };

async function promptOf(workspace: string) {
  const { plugins, problems } = await loadPlugins(workspace);
  expect(problems).toEqual([]);
  const context = { systemPrompt: null };
  await plugins[0].hooks["pre-model-call"](context);
  return context.systemPrompt;
}

async function problemsOf(files: Files) {
  const dir = folder(files);
  const { plugins, problems } = await loadPlugins(dir);
  const lines = problems.map(({ plugin, file, message }) => `${plugin} ${relative(dir, file)} ${message}`);
  return { plugins, lines };
}

describe("a workspace", () => {
  it("that does not exist has no plugins, and is not created", async () => {
    const dir = join(folder(), "none");
    expect(await loadPlugins(dir)).toEqual({ plugins: [], problems: [] });
    expect(existsSync(dir)).toBe(false);
  });

  it("gives hooks, tools, config and manifest settings, under the folder's name", async () => {
    const files = {
      ...NOOP,
      "hooks/_helper.ts": "",
      "hooks/types.d.ts": "",
      "hooks/stop.test.ts": "",
      "tools/look-up.v2.ts": "export default { reply: 'hi', execute() { return this.reply; } };",
      "tools/other.ts": "export default { name: 'own' };",
      "config.json": '{ "a": 1 }',
    };
    const dir = folder(plugin("one", files, { name: "@acme/else", order: "last", critical: true }));
    const { plugins, problems } = await loadPlugins(dir);
    expect(problems).toEqual([]);
    expect(plugins[0]).toMatchObject({
      name: "one",
      order: "last",
      critical: true,
      tools: [{ name: "look_up_v2" }, { name: "own" }],
      origin: { kind: "plugin", config: { a: 1 }, storageDir: join(dir, "plugins/one/data") },
    });
    expect(plugins[0].tools[0].execute()).toBe("hi");
  });

  it("orders plugins by installation, then packages, paths and standalone hooks", async () => {
    const installed = (year) => ({ ...NOOP, "install-meta.json": `{ "installedAt": "${year}-01-01" }` });
    const dir = folder({
      ...plugin("a", installed(2021)),
      ...plugin("b", installed(2020)),
      ...NOOP,
      "node_modules/@acme/plugin-made/package.json":
        '{ "name": "@acme/plugin-made", "type": "module", "exports": { "import": "./x.js" } }',
      "node_modules/@acme/plugin-made/x.js":
        "export default (o) => ({ name: 'x', tools: [{ name: o.tool }] });",
      "plugins/made/config.json": '{ "tool": "configured" }',
    });
    const paths = [join(folder(plugin("outside", NOOP)), "plugins/outside"), join(dir, "plugins/a")];
    const { plugins, problems } = await loadPlugins(dir, { paths, packages: ["@acme/plugin-made"] });
    expect(problems).toEqual([]);
    expect(plugins.map(({ name }) => name)).toEqual(["b", "a", "made", "outside", "workspace-hooks"]);
    expect(plugins[2].tools).toEqual([{ name: "configured" }]);
    expect(plugins[4].origin.kind).toBe("workspace");
  });

  it.each([
    ["a byte-order mark and CRLF", (text) => Buffer.from(`\uFEFF${text}\r\n`)],
    ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ])("reads files saved with %s", async (_, save) => {
    const hook = prompting('"é" + x', 'import { x } from "./_x.js";');
    const files = plugin("p", {
      "hooks/pre-model-call.ts": hook,
      "hooks/_x.js": "export const x = 1;",
      "config.json": '"é"',
    });
    const dir = folder(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, save(text)])));
    expect(await promptOf(dir)).toBe("é1");
    expect((await loadPlugins(dir)).plugins[0].origin.config).toBe("é");
  });
});

describe.each([{}, { type: "module" }])("modules, with the manifest %j", (manifest) => {
  const workspace = (expression: string, imports: string, files: Files = {}) =>
    folder(plugin("p", { "hooks/pre-model-call.ts": prompting(expression, imports), ...files }, manifest));

  it("resolve however a sibling is named or written, and are read again by the next load", async () => {
    const siblings = (n) => ({
      "a.ts": `export const a: number = ${n};`,
      "b.ts": `export const b = await Promise.resolve(${n});`,
      "c/index.ts": `export enum C { Value = ${n} }`,
      "d.js": `export { a as d } from "./a.ts";`,
      "e.cjs": `module.exports = { e: ${n} };`,
      "f.json": `{ "f": ${n} }`,
      "g.ts": `import path from "node:path"; export const g = path.basename("/${n}");`,
    });
    const imports = `import { a } from "../a.ts"; import { b } from "../b.js"; import { C } from "../c";
      import { d } from "../d.js"; import whole, { e } from "../e.cjs"; import json from "../f.json";`;
    const dir = workspace(
      '[a, b, C.Value, d, e, whole.e, json.f, require("../g.ts").g]',
      imports,
      siblings(1),
    );
    expect(await promptOf(dir)).toBe("1,1,1,1,1,1,1,1");
    write(join(dir, "plugins/p"), siblings(2));
    expect(await promptOf(dir)).toBe("2,2,2,2,2,2,2,2");
  });

  it("are shared by hooks and tools, with live bindings", async () => {
    const dir = workspace("count", 'import { count } from "../state.js";', {
      "state.js": "export let count = 0; export const bump = () => count++;",
      "tools/bump.js": 'import { bump } from "../state.js"; export default { execute: bump };',
    });
    const [{ hooks, tools }] = (await loadPlugins(dir)).plugins;
    const context = {};
    for (const expected of ["0", "1"]) {
      await hooks["pre-model-call"](context);
      expect(context.systemPrompt).toBe(expected);
      tools[0].execute();
    }
    expect(await promptOf(dir)).toBe("0");
  });

  it("know their URL and workspace, and get zod, host values and their own dependencies", async () => {
    const imports = `import { RiskLevel, PluginHookFn } from "@vellumai/plugin-api"; import { z } from "zod";
      import dep from "dep"; const unused: PluginHookFn | null = null; const at = process.env.VELLUM_WORKSPACE_DIR;`;
    const dir = workspace('[import.meta.url, at, RiskLevel.Low, z.string().parse("z"), dep]', imports, {
      "node_modules/dep/package.json": '{ "name": "dep" }',
      "node_modules/dep/index.js": 'module.exports = "dep";',
    });
    const url = pathToFileURL(join(dir, "plugins/p/hooks/pre-model-call.ts"));
    expect(await promptOf(dir)).toBe(`${url},${dir},low,z,dep`);
  });

  it("prefer JavaScript to TypeScript of the same name", async () => {
    expect(await promptOf(workspace('"ts"', "", { "hooks/pre-model-call.js": prompting('"js"') }))).toBe(
      "js",
    );
  });
});

describe("a problem", () => {
  const unsupplied = 'import { runTask } from "@vellumai/plugin-api"; export default () => runTask();';
  const FAULTS: [string, string, RegExp][] = [
    ["hooks/pre-modle-call.ts", "", /Did you mean "pre-model-call"/],
    ["hooks/Turn-End.ts", "", /Did you mean "turn-end"/],
    ["hooks/turn-end.TS", "", /must end in/],
    ["hooks/turn-end.ts", "export default (", /Unexpected token/],
    ["hooks/turn-end.ts", "export const hook = () => {};", /must be a function/],
    ["hooks/turn-end.ts", 'import { spawn } from "bun"; export default spawn;', /Cannot find module 'bun'$/],
    ["hooks/turn-end.ts", unsupplied, /imports "runTask"/],
    ["tools/t.ts", "export default () => {};", /must be a tool/],
    ["tools/t.ts", 'export default { name: "two words" };', /name: expected/],
    ["tools/t.ts", "export default { parameters: {} };", /called input_schema/],
    ["config.json", "{ a: 1 }", /not valid JSON/],
  ];

  it.each(FAULTS)("in %s costs only that file: %s", async (file, text, message) => {
    const { plugins, lines } = await problemsOf(plugin("p", { ...NOOP, [file]: text }));
    expect(lines).toEqual([expect.stringContaining(`p plugins/p/${file} `)]);
    expect(lines[0]).toMatch(message);
    expect(plugins[0].hooks.stop).toBeTypeOf("function");
  });

  it.each(FAULTS)("in %s of a critical plugin stops start-up: %s", async (file, text) => {
    const dir = folder(plugin("p", { ...NOOP, [file]: text }, { critical: true }));
    await expect(loadPlugins(dir)).rejects.toMatchObject({
      code: "invalid_plugin",
      message: expect.stringContaining(file),
    });
    expect((await loadPlugin(join(dir, "plugins/p"))).plugin).toBeNull();
    expect((await listPlugins(dir))[0]).toMatchObject({ critical: true, problems: [{ plugin: "p" }] });
  });

  it.each([
    '{ "name": "p", "critical": true, }',
    '{ "name": "p", "critical": "yes" }',
    '{ "critical": true }',
  ])("in the manifest %s stops start-up", async (text) => {
    const dir = folder(plugin("p", { ...NOOP, "package.json": text }));
    await expect(loadPlugins(dir)).rejects.toMatchObject({ code: "invalid_plugin" });
  });

  it("in a shared helper is reported for each file that needs it", async () => {
    const hook = 'import { x } from "../x.js"; export default () => x;';
    const files = { "x.ts": 'throw new Error("boom");', "hooks/stop.ts": hook, "hooks/turn-end.ts": hook };
    const { lines } = await problemsOf(plugin("p", files));
    expect(lines).toEqual(["p plugins/p/hooks/stop.ts boom", "p plugins/p/hooks/turn-end.ts boom"]);
  });

  it("with a version range or another surface blocks nothing, even when critical", async () => {
    const manifest = { critical: true, peerDependencies: { "@vellumai/plugin-api": "^9.8.0" } };
    const { plugins, lines } = await problemsOf(plugin("p", { ...NOOP, "routes/a.ts": "" }, manifest));
    expect(plugins).toHaveLength(1);
    expect(lines).toEqual([expect.stringContaining("^9.8.0"), expect.stringContaining("not routes")]);
  });

  it("that makes a plugin unusable leaves the others", async () => {
    const dir = folder({
      ...plugin("good", NOOP),
      ...plugin("cased", { "Hooks/stop.ts": "" }),
      "plugins/bare/hooks/stop.ts": "",
    });
    const elsewhere = join(folder(plugin("good", NOOP)), "plugins/good");
    symlinkSync(elsewhere, join(dir, "plugins/linked"));
    const { plugins, problems } = await loadPlugins(dir, {
      paths: [elsewhere, join(dir, "gone")],
      packages: ["absent"],
    });
    expect(plugins.map(({ name }) => name)).toEqual(["good"]);
    expect(Object.fromEntries(problems.toReversed().map(({ plugin, message }) => [plugin, message]))).toEqual(
      {
        cased: expect.stringContaining('named "hooks"'),
        bare: expect.stringContaining("It is missing"),
        linked: expect.stringContaining("links out"),
        absent: expect.stringContaining("not installed"),
        good: expect.stringContaining("same name"),
        gone: expect.stringContaining("no such folder"),
      },
    );
  });
});

describe("disabling", () => {
  it("keeps a plugin listed, and runs none of its code", async () => {
    const dir = folder(plugin("p", { "hooks/stop.ts": 'throw new Error("ran");' }, { critical: true }));
    await setPluginEnabled(dir, "p", false);
    expect(await loadPlugins(dir)).toEqual({ plugins: [], problems: [] });
    expect(await listPlugins(dir)).toMatchObject([{ name: "p", enabled: false, problems: [] }]);

    write(dir, plugin("p", NOOP));
    await setPluginEnabled(dir, "p", true);
    expect(await listPlugins(dir)).toMatchObject([{ name: "p", enabled: true, hooks: ["stop"] }]);
  });

  it("works for defaults", async () => {
    const dir = folder();
    await setPluginEnabled(dir, "memory", false, { defaults: ["memory"] });
    expect(await disabledDefaults(dir)).toEqual(["memory"]);
    expect(await listPlugins(dir)).toEqual([]);
    await setPluginEnabled(dir, "default-memory", true);
    expect(await disabledDefaults(dir)).toEqual([]);
  });

  it("refuses an unknown name", async () => {
    await expect(setPluginEnabled(folder(), "memroy", false, { defaults: ["memory"] })).rejects.toThrow(
      "memroy",
    );
    await expect(setPluginEnabled(folder(), "x/../../y", false)).rejects.toThrow("no plugin named");
  });
});
