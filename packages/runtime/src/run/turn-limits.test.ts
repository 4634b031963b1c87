import { scriptedProvider } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asking, nextTask, pay, start, tool, toolCall, user } from "../runtime.fixture.js";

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
