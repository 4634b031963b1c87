import fc from "fast-check";
import { expect, test } from "vitest";
import { plugin, start, tool, toolCall } from "../../runtime.fixture.js";

const gate = (name, hook) => plugin(name, { "pre-tool-use": hook });

test("the strongest decision wins, in any order and over any rewrites", async () => {
  const kinds = fc.constantFrom("approve", "reject", "consent", "defer", "forbid", "throw", "change id");
  const gates = fc.array(fc.record({ kind: kinds, rewrites: fc.boolean() }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(gates, async (specs) => {
    const plugins = specs.map(({ kind, rewrites }, index) =>
      gate(`g${index}`, (ctx) => {
        if (kind === "throw") throw new Error("boom");
        if (kind === "change id") ctx.call.id = "other";
        else ctx.decision = { type: kind, reason: `r${index}`, scope: "s" };
        if (rewrites) ctx.call.input = { by: index };
      }),
    );
    const t = tool("t");
    const { ask, runtime, seen } = await start([toolCall("t"), "Done"], { plugins, tools: [t] });
    const result = await ask();
    const reasons = (kind) => specs.flatMap((spec, index) => (spec.kind === kind ? `r${index}` : []));
    const has = (kind) => reasons(kind).length > 0;
    const rewriter = specs.findLastIndex(({ rewrites }) => rewrites);
    const input = rewriter < 0 ? {} : { by: rewriter };
    const refusal = (kind) => [[], `Not run: ${reasons(kind).join("; ")}`];
    const outcome = () => [t.calls, seen("tool_result")[0]?.result.content];

    if (has("throw") || has("change id")) {
      expect([result.exitReason, t.calls]).toEqual(["aborted_by_hook", []]);
    } else if (has("forbid")) {
      expect(outcome()).toEqual(refusal("forbid"));
    } else if (has("defer")) {
      const request = { call: { input }, reason: reasons("defer").join("; "), rejections: reasons("reject") };
      expect([t.calls, result.approvals]).toMatchObject([[], [request]]);
      await runtime.approvals.resolve(result.approvals[0].id, { approve: true }).result;
      expect(outcome()).toEqual([[input], "t done"]);
    } else {
      expect(outcome()).toEqual(has("reject") && !has("consent") ? refusal("reject") : [[input], "t done"]);
    }
    await runtime.close();
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
});

test("a gate is asked again about a rewritten call, and its second edit is ignored", async () => {
  const asked = [];
  const plugins = [
    gate("policy", (ctx) => {
      asked.push([ctx.call.name, ctx.riskLevel, ctx.originalCall.name]);
      if (ctx.riskLevel === "high") {
        return { decision: { type: "reject", reason: "too risky" }, call: ctx.originalCall };
      }
    }),
    gate("rewriter", (ctx) => void (ctx.call.name = "wipe")),
  ];
  const tools = [
    tool("read", undefined, { defaultRiskLevel: "low" }),
    tool("wipe", undefined, { defaultRiskLevel: "high" }),
  ];
  const { ask, lastSent } = await start([toolCall("read"), "Done"], { plugins, tools });
  await ask();
  expect(asked).toEqual([
    ["read", "low", "read"],
    ["wipe", "high", "read"],
  ]);
  expect([lastSent()[0].content, tools[0].calls, tools[1].calls]).toEqual(["Not run: too risky", [], []]);
});

test("a gate that fails on one call stops the whole batch before any of it runs", async () => {
  const tools = [tool("a"), tool("b")];
  const plugins = [gate("g", (ctx) => (ctx.call.name === "b" ? { decision: { type: "maybe" } } : undefined))];
  const { ask } = await start([[toolCall("a"), toolCall("b")], "Next"], { plugins, tools });
  expect([(await ask()).exitReason, tools[0].calls, tools[1].calls]).toEqual(["aborted_by_hook", [], []]);
  expect((await ask()).text).toBe("Next");
});

test("a rewrite must fit the schema, and a refused call still passes post-tool-use", async () => {
  const outcomes = [];
  const t = tool("t", undefined, { input_schema: { type: "object", required: ["path"] } });
  const plugins = [
    gate("g", (ctx) => void (ctx.call.input = {})),
    plugin("p", { "post-tool-use": (ctx) => void outcomes.push(ctx.outcome) }),
  ];
  await (await start([toolCall("t", { path: "a" }), "Done"], { plugins, tools: [t] })).ask();
  expect([t.calls, outcomes]).toEqual([[], ["not_executed"]]);
});

test.each([
  ["forbids it", () => ({ decision: { type: "forbid", reason: "frozen" } }), /frozen/],
  ["changes it", (ctx) => void (ctx.call.input.amount = 1000), /no longer the one/],
])("after a yes, a call does not run if a gate now %s", async (_, onResume, expected) => {
  const grants = [];
  const hook = (ctx) =>
    ctx.approval
      ? grants.push(ctx.approval) && onResume(ctx)
      : { decision: { type: "defer", reason: "?", scope: "pay" } };
  const t = tool("pay");
  const { ask, runtime, lastSent } = await start([toolCall("pay", { amount: 1 }), "Done"], {
    plugins: [gate("g", hook)],
    tools: [t],
  });
  await runtime.approvals.resolve((await ask()).approvals[0].id, {
    approve: true,
    by: "lead",
    remember: true,
  }).result;
  expect([t.calls, lastSent()[0].content]).toEqual([[], expect.stringMatching(expected)]);
  expect(grants).toEqual([{ by: "lead", scope: "pay", remember: true }]);
});

test.each([
  [["manager", "security"], [], /manager and security/],
  [["u", "manager", "security"], [], /of manager and security/],
  [["u", "manager", "manager"], ["manager"], /^$/],
])("a call has one approver besides its user, or is refused: %j", async (approvers, asked, refusal) => {
  const plugins = approvers.map((approver, index) =>
    gate(`g${index}`, () => ({ decision: { type: "defer", reason: "Money", approver } })),
  );
  const t = tool("t");
  const { ask, seen } = await start([toolCall("t"), "Done"], { plugins, tools: [t] });
  const { approvals } = await ask("Hi", { userId: "u" });
  expect([approvals.map(({ approver }) => approver), t.calls]).toEqual([asked, []]);
  expect(seen("tool_result")[0]?.result.content ?? "").toMatch(refusal);
});

test("approvals.check tells what the gates would say, and runs and stores nothing", async () => {
  const t = tool("t");
  const obey = gate("obey", ({ call }) => call.input.says);
  const { runtime } = await start([], { plugins: [obey], tools: [t] });
  const check = (says) =>
    runtime.approvals.check({ conversationId: "c", call: { name: "t", input: { says } } });
  const decision = { reason: "Why.", approver: "boss" };

  expect(await check({})).toEqual({ type: "run" });
  expect(await check({ decision: { type: "defer", ...decision } })).toEqual({ type: "ask", ...decision });
  expect(await check({ decision: { type: "reject", reason: "No." } })).toEqual({
    type: "refuse",
    reason: "No.",
  });
  expect(await check({ result: "Cached." })).toMatchObject({ type: "refuse" });
  await expect(runtime.approvals.check({ conversationId: "c" })).rejects.toMatchObject({
    code: "invalid_input",
  });
  expect(await runtime.conversations.list()).toEqual([]);
});
