import { loadPlugin } from "@vellumai/loader";
import { createRuntime } from "@vellumai/runtime";
import { checkPlugin, scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, it, onTestFinished } from "vitest";

const load = async () => (await loadPlugin(import.meta.dirname)).plugin;

async function start(script) {
  const runtime = await createRuntime({
    profiles: { main: { provider: scriptedProvider(script), price: { input: 1, output: 1 } } },
    tools: [{ name: "time", execute: () => "Noon" }],
    plugins: [await load()],
  });
  onTestFinished(() => runtime.close());
  return { runtime, ask: (userId) => runtime.send({ userId, prompt: "Name a prime." }).result };
}

it("answers the same user's repeated question for nothing, until its conversation is deleted", async () => {
  const { runtime, ask } = await start(["Two.", "Three.", "Five."]);
  const first = await ask("ann");
  expect(await ask("ann")).toMatchObject({ text: "Two.", usage: { costUsd: 0 } });
  expect((await ask("bob")).text).toBe("Three.");
  await runtime.conversations.delete(first.conversationId);
  expect((await ask("ann")).text).toBe("Five.");
});

it("keeps neither a call nor a cut-off answer", async () => {
  const cut = { content: [{ type: "text", text: "Sev" }], stopReason: "max_tokens" };
  const { ask } = await start([[{ type: "text", text: "Wait." }, toolCall("time")], "Two.", cut, "Eleven."]);
  expect([(await ask("ann")).text, (await ask("ann")).text, (await ask("ann")).text]).toEqual([
    "Two.",
    "Sev",
    "Eleven.",
  ]);
});

it("conforms", async () => {
  expect((await checkPlugin(load)).checks.flatMap(({ problems }) => problems)).toEqual([]);
});
