import { rmSync } from "node:fs";
import { join } from "node:path";
import { createHarness, toolCall } from "@vellumai/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { loadPlugins, setPluginEnabled, watchPlugins } from "./index.js";
import { folder, plugin, prompting, write } from "./workspace.fixture.js";

const HOOK = "hooks/pre-model-call.ts";
const version = (text) =>
  plugin("p", {
    [HOOK]: prompting("text", 'import { text } from "../lib/text.js";'),
    "lib/text.ts": `export const text = "${text}";`,
  });

async function watched(files, { paths = [], own = [], ...harnessOptions } = {}) {
  const dir = folder(files);
  const { plugins } = await loadPlugins(dir, { paths });
  const script = ({ systemPrompt }) => systemPrompt ?? "none";
  const harness = await createHarness({ plugins: [...own, ...plugins], script, ...harnessOptions });
  const reports = [];
  const stop = await watchPlugins(harness.runtime, dir, {
    paths,
    onProblem: ({ plugin, message }) => reports.push(`${plugin}: ${message}`),
    onReload: (name, change) => reports.push(`${name} ${change}`),
  });
  onTestFinished(() => stop().then(harness.close));

  /** Makes an edit, and waits until it is reported that way. */
  async function edit(change, expected) {
    reports.length = 0;
    await (typeof change === "function" ? change() : write(dir, change));
    await vi.waitFor(() => expect(reports.join("\n")).toMatch(expected), { timeout: 30_000 });
  }
  return { dir, harness, edit, reply: async () => (await harness.send("Hello.")).text };
}

it("swaps in an edit, and keeps the working version after a broken one", async () => {
  const { edit, reply } = await watched(version("one"));
  await edit({ "plugins/p/lib/text.ts": 'export const text = "two";' }, "p loaded");
  expect(await reply()).toBe("two");

  await edit({ "plugins/p/lib/text.ts": "export const text = (" }, /p: .*Unexpected token/);
  expect(await reply()).toBe("two");
  await edit(
    { ...version("three"), "plugins/p/hooks/init.ts": 'export default () => { throw new Error("no"); };' },
    /p: .*no/,
  );
  expect(await reply()).toBe("two");
  await edit({ "plugins/p/hooks/init.ts": "export default () => {};" }, "p loaded");
  expect(await reply()).toBe("three");
});

it("lets a run finish with the version that it began with", async () => {
  const editing = { name: "edit", execute: () => edit(version("two"), "p loaded").then(() => "Edited.") };
  const { harness, edit } = await watched(version("one"), {
    tools: [editing],
    script: [toolCall("edit"), "Done.", "Done."],
  });
  await harness.send("Edit it.");
  await harness.send("Again.");
  expect(harness.events.find(({ type }) => type === "tool_result").result.content).toBe("Edited.");
  expect(harness.provider.requests.map(({ systemPrompt }) => systemPrompt)).toEqual(["one", "one", "two"]);
});

it("follows plugins that are added, disabled, enabled and removed", async () => {
  const { dir, edit, reply } = await watched({});
  await edit(version("one"), "p loaded");
  expect(await reply()).toBe("one");
  await edit(() => setPluginEnabled(dir, "p", false), "p unloaded");
  expect(await reply()).toBe("none");
  await edit(() => setPluginEnabled(dir, "p", true), "p loaded");
  await edit(() => rmSync(join(dir, "plugins/p"), { recursive: true }), "p unloaded");
  await edit({ [HOOK]: prompting('"standalone"') }, "workspace-hooks loaded");
  expect(await reply()).toBe("standalone");
});

it("watches folders outside the workspace", async () => {
  const outside = folder(version("one"));
  const { edit, reply } = await watched({}, { paths: [join(outside, "plugins/p")] });
  await edit(() => write(outside, version("two")), "p loaded");
  expect(await reply()).toBe("two");
});

it("never replaces the embedder's own plugin", async () => {
  const own = [{ name: "p", hooks: { "pre-model-call": () => ({ systemPrompt: "own" }) } }];
  const { edit, reply } = await watched({}, { own });
  await edit(version("one"), "has its own plugin");
  expect(await reply()).toBe("own");
});

const GATE = {
  "hooks/pre-tool-use.ts": 'export default () => ({ decision: { type: "forbid", reason: "No." } });',
};

it.for([
  ["its folder", "plugins/permissions", "Its files are gone"],
  ["its hook", "plugins/permissions/hooks/pre-tool-use.ts", "pre-tool-use hook is gone"],
])("keeps a gate when %s vanishes", async ([, path, report]) => {
  const execute = vi.fn(() => "Ran.");
  const { dir, harness, edit } = await watched(
    plugin("permissions", { ...GATE, [HOOK]: prompting('"on"') }),
    {
      tools: [{ name: "risky", execute }],
      script: [toolCall("risky"), "Refused.", toolCall("risky"), "Done."],
    },
  );
  await edit(() => rmSync(join(dir, path), { recursive: true }), report);
  await harness.send("Go.");
  expect(execute).not.toHaveBeenCalled();

  await edit(plugin("permissions", GATE), "permissions loaded");
  await edit(() => setPluginEnabled(dir, "permissions", false), "permissions unloaded");
  await harness.send("Go.");
  expect(execute).toHaveBeenCalledOnce();
});

it("keeps a critical plugin when its folder vanishes", async () => {
  const manifest = { "plugins/p/package.json": JSON.stringify({ name: "p", critical: true }) };
  const { dir, edit, reply } = await watched({ ...version("one"), ...manifest });
  await edit(() => rmSync(join(dir, "plugins/p"), { recursive: true }), "Its files are gone");
  expect(await reply()).toBe("one");
});
