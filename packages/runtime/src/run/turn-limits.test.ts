import { scriptedProvider } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  asking,
  assistant,
  isSummaryCall,
  nextTask,
  pay,
  plugin,
  start,
  text,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const tools = [tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Go on." }))];

/** A model that always starts more subagents, for ten cents a call. */
async function spawning(width, limits) {
  const calls = { now: 0, most: 0, total: 0 };
  const provider = scriptedProvider(async () => {
    calls.total++;
    calls.most = Math.max(calls.most, ++calls.now);
    await nextTask();
    calls.now--;
    const content = Array.from({ length: width }, () => toolCall("delegate"));
    return { content, usage: { inputTokens: 100_000, outputTokens: 0 } };
  });
  const profiles = { main: { provider, price: { input: 1, output: 1 } } };
  const { ask, runtime } = await start(provider, { profiles, tools, limits });
  const result = await ask();
  await runtime.close();
  return { ...result, calls };
}

test("however many subagents it starts, a turn keeps to its steps, and passes its cost by one call at most", async () => {
  const cases = [fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 12 })] as const;
  const property = fc.asyncProperty(...cases, async (width, allowed) => {
    const bySteps = await spawning(width, { maxSteps: allowed });
    expect([bySteps.exitReason, bySteps.calls.total]).toEqual(["step_limit_reached", allowed]);
    const byCost = await spawning(width, { maxTurnCostUsd: allowed * 0.1 - 0.05 });
    expect([byCost.exitReason, byCost.calls.total]).toEqual(["cost_limit_reached", allowed]);
  });
  await fc.assert(property, { seed: 3, numRuns: 15 });
});

test("far from the cost limit, subagents call the model side by side", async () => {
  expect((await spawning(4, { maxSteps: 5, maxTurnCostUsd: 10 })).calls.most).toBe(4);
});

test("the steps of a turn and its subagents still count after an approval", async () => {
  const script = [toolCall("delegate"), pay(1), "Paid", "Never asked"];
  const { ask, runtime, provider } = await start(script, {
    tools: [...tools, tool("pay")],
    plugins: [asking()],
  });
  const [{ id }] = (await ask("Hi", { maxSteps: 3 })).approvals;
  const { exitReason } = await runtime.approvals.resolve(id, { approve: true }).result;
  expect([exitReason, provider.requests.length]).toEqual(["step_limit_reached", 3]);
});

test("a tool's own model calls keep to the turn's cost too", async () => {
  const usage = { inputTokens: 100_000, outputTokens: 0 };
  const provider = scriptedProvider(() => ({ content: [toolCall("fan")], usage }));
  const fan = tool("fan", (_, { host, scope }) =>
    Promise.allSettled(
      Array.from({ length: 40 }, () => host.callModel({ callSite: null, messages: [user("Hi")], scope })),
    ),
  );
  const profiles = { main: { provider, price: { input: 1, output: 1 } } };
  const { ask } = await start(provider, { profiles, tools: [fan], limits: { maxTurnCostUsd: 0.25 } });
  expect([(await ask()).exitReason, provider.requests.length]).toEqual(["cost_limit_reached", 3]);
});

/** Each call costs ten cents, and a turn may cost 25. */
function capped(options) {
  const usage = { inputTokens: 0, outputTokens: 50_000 };
  const provider = scriptedProvider(() => ({ content: [text("Done.")], usage }));
  const profiles = { main: { provider, maxInputTokens: 8_000, price: { input: 1, output: 2 } } };
  return start(provider, { profiles, limits: { maxTurnCostUsd: 0.25 }, ...options });
}

test.each([
  ["user-prompt-submit", 3],
  ["pre-model-call", 3],
  ["post-model-call", 3],
  // The reply that is streaming has not been billed yet.
  ["model-text", 4],
])("so do the calls of a %s hook", async (hook, calls) => {
  const fan = async ({ host, scope }) => {
    const call = () => host.callModel({ callSite: null, messages: [user("Hi")], scope });
    await Promise.all(Array.from({ length: 40 }, call));
  };
  for (const critical of [true, false]) {
    const { ask, provider } = await capped({ plugins: [plugin("fan", { [hook]: fan }, { critical })] });
    const { exitReason } = await ask();
    expect(provider.requests.length).toBeLessThanOrEqual(calls);
    const isAnswered = !critical && ["post-model-call", "model-text"].includes(hook);
    expect(exitReason).toBe(isAnswered ? "no_tool_calls" : "cost_limit_reached");
  }
});

test("a long summary stops at the turn's cost, and the next turns go on from there", async () => {
  const { ask, provider, runtime } = await capped();
  const facts = Array.from({ length: 80 }, (_, index) => `fact-${index}.`);
  const messages = facts.flatMap((fact) => [user(`${"word ".repeat(400)}${fact}`), assistant("Noted.")]);
  await runtime.conversations.create({ id: "c", messages });
  const turns = [];
  while (turns.at(-1)?.[0] !== "no_tool_calls" && turns.length < 9) {
    const before = provider.requests.length;
    turns.push([(await ask()).exitReason, provider.requests.length - before]);
  }
  expect([turns[0], turns.at(-1)[0]]).toEqual([["cost_limit_reached", 3], "no_tool_calls"]);
  expect(turns.filter(([, calls]) => calls > 3)).toEqual([]);
  const read = JSON.stringify([provider.requests.filter(isSummaryCall), provider.requests.at(-1)]);
  expect(facts.filter((fact) => !read.includes(fact))).toEqual([]);
});
