import { loadPlugin } from "@vellumai/loader";
import { checkPlugin, createHarness, runHook, toolCall } from "@vellumai/testing";
import { expect, it, onTestFinished } from "vitest";

const load = async () => (await loadPlugin(import.meta.dirname)).plugin;

it.each([
  [50, "approve"],
  [51, "defer"],
  [1001, "forbid"],
  ["9999", "forbid"],
])("gives a refund of %j the verdict %s", async (amount, verdict) => {
  const call = { id: "call-1", name: "refund", input: { amount } };
  const { context } = await runHook(await load(), "pre-tool-use", { call });
  expect(context.decision.type).toBe(verdict);
});

it("runs a large refund only after a yes", async () => {
  const harness = await createHarness({
    plugins: [await load()],
    script: [toolCall("refund", { amount: 200 }), "Done."],
  });
  onTestFinished(harness.close);
  const waiting = await harness.send("Refund my order.");
  expect(waiting).toMatchObject({ exitReason: "awaiting_approval", toolResults: [] });
  const { toolResults } = await harness.resolve(waiting.approvals[0].id, { approve: true });
  expect(toolResults).toMatchObject([{ content: "Refunded 200." }]);
});

it("conforms", async () => {
  expect((await checkPlugin(load)).checks.flatMap(({ problems }) => problems)).toEqual([]);
});
