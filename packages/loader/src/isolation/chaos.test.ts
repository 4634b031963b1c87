import { createHarness } from "@vellumai/testing";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { loadPlugins } from "../index.js";
import { folder, plugin } from "../workspace.fixture.js";

const SEED = Number(process.env.CHAOS_SEED ?? 26);
const BYSTANDERS = 200;
const HOOKS = ["user-prompt-submit", "model-text", "stop"];

/** Waits, as real hooks do, and then misbehaves if asked to. Its spin blocks as a loop would, but costs no CPU. */
const MISCHIEF = `
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
export async function work(hook, { scope: { context }, isFinal = true }) {
  await pause(context.ms);
  if (context.hook !== hook || !isFinal) return;
  if (context.fault === "exit") process.exit(1);
  if (context.fault === "spin") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000);
  for (const kept = []; kept.length < 100; await pause(1)) kept.push(new Array(2 ** 19).fill(0));
}`;

/** Its placeholders are random, so only the very table that it made can turn them back. */
const REDACTOR = `
import { work } from "./mischief.js";
const tables = new WeakMap();
export default { hooks: {
  async "user-prompt-submit"(ctx) {
    await work("user-prompt-submit", ctx);
    const placeholder = "<" + crypto.randomUUID().slice(0, 4) + ">";
    tables.set(ctx.scope, new Map([[placeholder, ctx.conversationId]]));
    for (const block of ctx.latestMessages.at(-1).content) block.text = block.text.replace("SECRET", placeholder);
  },
  async "model-text"(ctx) {
    await work("model-text", ctx);
    const text = ctx.text.replace("SECRET", "***").replace(/<\\w+>/, (found) => tables.get(ctx.scope)?.get(found));
    return { text, hold: 5 };
  },
} };`;

const METER = `
import { work } from "./mischief.js";
const steps = new Map();
export default {
  hooks: {
    "pre-model-call": ({ scope }) => void steps.set(scope.runId, (steps.get(scope.runId) ?? 0) + 1),
    async stop(ctx) {
      const key = ctx.conversationId;
      const value = ((await ctx.host.store.get(key))?.value ?? 0) + steps.get(ctx.scope.runId);
      await ctx.host.store.write([{ key, value }]);
      await work("stop", ctx);
    },
  },
  tools: [{ name: "read", execute: (_, { host }) => host.store.scan() }],
};`;

it("keeps 200 conversations whole while others spin, exit and exhaust memory", async () => {
  // Neither is critical, so a hook that was skipped would let a secret through.
  const files = (name, code) =>
    plugin(name, { "index.js": code, "mischief.js": MISCHIEF }, { main: "index.js", maxMemoryMb: 64 });
  const { plugins } = await loadPlugins(folder({ ...files("redactor", REDACTOR), ...files("meter", METER) }));
  const harness = await createHarness({
    plugins,
    limits: { hookTimeoutMs: 3000 },
    script: ({ messages }) => {
      const { text } = messages.at(-1).content[0];
      if (text === "Read.") return [{ type: "tool_use", id: "read", name: "read", input: {} }];
      return `SECRET, ${text}`;
    },
  });
  onTestFinished(harness.close);

  const timing = fc.record({ after: fc.nat(300), ms: fc.nat(60) });
  const plans = fc.sample(timing, { seed: SEED, numRuns: BYSTANDERS + 4, unbiased: true });
  const faults = ["spin", "exit", "memory", "exit"];
  const turns = plans.map(async ({ after, ms }, index) => {
    const fault = faults[index - BYSTANDERS];
    const context = fault ? { ms, fault, hook: HOOKS[(SEED + index) % 3] } : { ms };
    await new Promise((done) => setTimeout(done, after));
    return harness.runtime.send({ conversationId: `c${index}`, prompt: "a SECRET.", context }).result;
  });
  const results = await Promise.all(turns);

  const ids = plans.map((_, index) => `c${index}`);
  const failed = harness.events.filter(({ type }) => type === "hook_failed");
  expect([...new Set(failed.map(({ conversationId }) => conversationId))].sort()).toEqual(
    ids.slice(BYSTANDERS),
  );
  expect(results.slice(0, BYSTANDERS).map(({ text }) => text)).toEqual(
    ids.slice(0, BYSTANDERS).map((id) => `***, a ${id}.`),
  );
  const counts = JSON.parse((await harness.send("Read.")).toolResults[0].content);
  expect(counts.map(({ key, value }) => [key, value]).sort()).toEqual(ids.map((id) => [id, 1]).sort());
});
