import { join } from "node:path";
import { runHook, runTurn, toolCall } from "@vellumai/testing";
import { describe, expect, it } from "vitest";
import { loadPlugin, loadPlugins } from "./index.js";
import { folder, plugin, prompting } from "./workspace.fixture.js";

const ZOD = `import { z } from "zod";
  export default z.strictObject({ site: z.url().transform((url) => new URL(url)), tags: z.array(z.string()).default(["a"]) });`;
const JSON_SCHEMA = JSON.stringify({
  type: "object",
  required: ["site"],
  properties: {
    site: { type: "string" },
    deep: { default: {}, properties: { tries: { type: "integer", default: 3 } } },
  },
});
const SITE = '{ "site": "https://example.com/" }';
const SHOW = { "hooks/pre-model-call.js": prompting("JSON.stringify(ctx.config)") };

const load = (files, options = {}, manifest = {}) =>
  loadPlugin(join(folder(plugin("p", files, manifest)), "plugins/p"), { isolate: false, ...options });
const promptOf = async (loaded) => (await runHook(loaded, "pre-model-call")).context.systemPrompt;

describe.each([true, false])("with isolate: %s", (isolate) => {
  it("every hook and tool gets what the schema makes of config.json, frozen", async () => {
    const { plugin } = await load(
      {
        "config.schema.ts": ZOD,
        "config.json": `\ufeff${SITE}\r\n`,
        "hooks/init.js": "export default (ctx) => void ctx.config.site.host.length;",
        "hooks/pre-model-call.js":
          "export default (ctx) => ({ ...ctx, systemPrompt: { ...ctx }.config.site.host });",
        "tools/show.js":
          "export default { execute: (_, { config }) => [config.tags, Object.isFrozen(config.tags)] };",
      },
      { isolate },
    );
    const { requests, toolResults, logs } = await runTurn({
      plugins: [plugin],
      script: [toolCall("show"), "Done."],
    });
    expect(requests[0].systemPrompt).toBe("example.com");
    expect(JSON.parse(toolResults[0].content)).toEqual([["a"], true]);
    expect(logs.filter(({ level }) => level === "warn")).toEqual([]);
  });

  it("a hook is warned, once, of each field that it sets to no effect", async () => {
    const { plugin } = await load(
      {
        "hooks/model-text.js": "export default (ctx) => ({ ...ctx, hodl: 3 });",
        "hooks/user-prompt-submit.js": 'export default (ctx) => { ctx.prompt = "Other."; };',
        "hooks/pre-model-call.js": "export default (ctx) => (ctx.settings = { temperature: 0 });",
      },
      { isolate },
    );
    const { logs } = await runTurn({ plugins: [plugin], script: ["One two three."] });
    expect(logs.filter(({ level }) => level === "warn").map(({ message }) => message)).toEqual([
      'The hook cannot set "prompt". It can set latestMessages, refusal.',
      'The hook cannot set "hodl". It can set text, hold.',
    ]);
  });
});

it("fills in a JSON Schema's defaults, and takes settings from the caller in place of the file's", async () => {
  const files = { ...SHOW, "Config.Schema.JSON": `\ufeff${JSON_SCHEMA}`, "config.json": "{}" };
  const { plugin } = await load(files, { config: { site: "b" } });
  expect(JSON.parse(await promptOf(plugin))).toEqual({ site: "b", deep: { tries: 3 } });
});

it.each([
  [{ "config.schema.ts": ZOD }, "config.json", /site: .*expected string/],
  [
    { "config.schema.ts": ZOD, "config.json": SITE.replace("}", ', "tags": [1] }') },
    "config.json",
    /tags\.0: /,
  ],
  [{ "config.schema.ts": ZOD, "config.json": SITE.replace("}", ', "tgas": [] }') }, "config.json", /"tgas"/],
  [{ "config.schema.json": JSON_SCHEMA, "config.json": '{ "site": 1 }' }, "config.json", /site: .*"string"/],
  [{ "config.schema.json": "{}", "config.json": "{ site }" }, "config.json", /not valid JSON/],
  [{ "config.schema.json": '{ "type": "text" }' }, "config.schema.json", /type/],
  [{ "config.schema.js": "export const schema = {};" }, "config.schema.js", /default export/],
])("names the file and the field, and leaves the plugin out (%#)", async (files, file, message) => {
  expect(await load({ ...SHOW, ...files })).toMatchObject({
    plugin: null,
    problems: [{ file: expect.stringMatching(`/p/${file}$`), message: expect.stringMatching(message) }],
  });
});

it("gives a factory only checked settings, and does not start without a critical plugin whose settings are wrong", async () => {
  const factory = `export default ({ site }) => ({ hooks: { "pre-model-call": () => ({ systemPrompt: site.host }) } });`;
  const files = { "config.schema.ts": ZOD, "index.js": factory };
  const manifest = { main: "index.js" };
  expect(await promptOf((await load({ ...files, "config.json": SITE }, {}, manifest)).plugin)).toBe(
    "example.com",
  );
  expect((await load(files, {}, manifest)).problems).toHaveLength(1);

  const gate = { ...files, "index.js": "export default { critical: true, hooks: {} };" };
  await expect(loadPlugins(folder(plugin("p", gate, manifest)), { isolate: false })).rejects.toThrow(
    /config.json: .*site/,
  );
});

it("reads an installed package's own config.json until the workspace has one", async () => {
  const files = {
    "node_modules/p/package.json": '{ "name": "p" }',
    "node_modules/p/config.json": '{ "from": "package" }',
  };
  const configOf = async (more) => {
    const dir = folder({ ...files, "node_modules/p/hooks/stop.js": "export default () => {};", ...more });
    return (await loadPlugins(dir, { packages: ["p"], isolate: false })).plugins[0].origin.config;
  };
  expect(await configOf({})).toEqual({ from: "package" });
  expect(await configOf({ "plugins/p/config.json": '{ "from": "user" }' })).toEqual({ from: "user" });
});

it("a JSON Schema beside a schema in code is named as ignored", async () => {
  const files = { ...SHOW, "config.schema.ts": ZOD, "config.schema.json": JSON_SCHEMA, "config.json": SITE };
  expect((await load(files)).problems).toMatchObject([
    { file: expect.stringContaining("config.schema.json"), message: expect.stringContaining("ignored") },
  ]);
});
