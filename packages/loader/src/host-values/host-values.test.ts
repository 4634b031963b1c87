import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime } from "@vellumai/runtime";
import { createHarness, scriptedProvider } from "@vellumai/testing";
import { expect, it, onTestFinished } from "vitest";
import { loadPlugins } from "../index.js";
import { folder, plugin } from "../workspace.fixture.js";
import * as pure from "./pure.js";

const ASKING_HOOK = `
import { doesSupportVision, getConfiguredProvider, getModelProfiles } from "@vellumai/plugin-api";
export default async (ctx) => {
  const { key } = getModelProfiles()[1];
  const provider = await getConfiguredProvider("vision", { overrideProfile: key });
  const { content } = await provider.sendMessage([{ role: "user", content: [{ type: "text", text: "Who?" }] }]);
  const unknown = await getConfiguredProvider("vision", { overrideProfile: "unknown" });
  ctx.systemPrompt = JSON.stringify([key, doesSupportVision(key), content[0].text, unknown]);
};`;

async function start(plugins, key, supportsVision) {
  const profiles = { [key]: { provider: scriptedProvider(() => `I am ${key}.`), supportsVision } };
  const harness = await createHarness({
    plugins,
    profiles,
    script: ({ systemPrompt }) => systemPrompt ?? "none",
  });
  onTestFinished(harness.close);
  return harness;
}

it("binds each load to its own runtime, again after a restart", async () => {
  const dir = folder(plugin("p", { "hooks/pre-model-call.ts": ASKING_HOOK }));
  const a = await start((await loadPlugins(dir)).plugins, "a", true);
  const b = await start((await loadPlugins(dir)).plugins, "b", false);
  await a.restart();
  const replies = await Promise.all([a.send("Hello."), b.send("Hello.")]);
  expect(replies.map(({ text }) => JSON.parse(text))).toEqual([
    ["a", true, "I am a.", null],
    ["b", false, "I am b.", null],
  ]);
});

it("does not guess when two runtimes share one load in this process", async () => {
  const { plugins } = await loadPlugins(
    folder(plugin("p", { "hooks/pre-model-call.ts": ASKING_HOOK }, { isolate: false })),
  );
  const [a] = [await start(plugins, "a", true), await start(plugins, "b", true)];
  const { events } = await a.send("Hello.");
  expect(events.find(({ type }) => type === "hook_failed").message).toContain("Two runtimes share");
});

it("makes data/ for a plugin that finds it by the workspace's path", async () => {
  const init = `import { writeFileSync } from "node:fs";
    const file = process.env.VELLUM_WORKSPACE_DIR + "/plugins/p/data/state";
    export default () => writeFileSync(file, "Saved.");`;
  const dir = folder(plugin("p", { "hooks/init.ts": init }));
  const { plugins } = await loadPlugins(dir);
  await (await createRuntime({ profiles: { main: { provider: scriptedProvider([]) } }, plugins })).close();
  expect(readFileSync(join(dir, "plugins/p/data/state"), "utf8")).toBe("Saved.");
});

const said = (role, text) => ({ role, content: [{ type: "text", text }] });
const result = { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "" }] };

it("drops a refused exchange back through its prompt", () => {
  const kept = [said("user", "One."), said("assistant", "Fine.")];
  const refused = [
    said("user", "Two."),
    said("assistant", "Looking."),
    result,
    said("assistant", pure.REFUSAL_FALLBACK_TEXT),
  ];
  expect(pure.quarantineRefusedExchanges([...kept, ...refused, said("user", "Three.")])).toEqual({
    messages: [...kept, said("user", "Three.")],
    droppedExchanges: 1,
  });
});

it("recognises results and stop reasons", () => {
  const messages = [result, said("user", "Hi."), { role: "user", content: [] }];
  expect(messages.map(pure.isToolResultMessage)).toEqual([true, false, false]);
  expect(pure.lastToolResultUserMessageIndex(messages)).toBe(0);
  expect([" MAX_TOKENS ", "end_turn", null].map(pure.isMaxTokensStopReason)).toEqual([true, false, false]);
});
