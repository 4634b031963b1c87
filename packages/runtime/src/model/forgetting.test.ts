import { randomBytes } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { plugin, start, text } from "../runtime.fixture.js";

test("an erased user's system prompts do not stay in memory", async () => {
  setFlagsFromString("--expose-gc");
  const megabytesInUse = () => {
    runInNewContext("gc")();
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / 1e6;
  };
  const reply = { content: [text("Hi")], model: "m", stopReason: "end_turn", usage: {} };
  const provider = { name: "test", model: "m", sendMessage: async () => reply };
  const profile = plugin("profile", {
    "pre-model-call": () => ({ systemPrompt: randomBytes(500_000).toString("hex") }),
  });
  const { ask, runtime } = await start(provider, { plugins: [profile], maxInputTokens: 1e9 });

  const before = megabytesInUse();
  for (let turn = 0; turn < 40; turn++) await ask("Hello", { userId: "ann" });
  await runtime.users.erase("ann");
  expect(megabytesInUse() - before).toBeLessThan(15);
});
