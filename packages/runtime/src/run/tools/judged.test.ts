import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { memoryStore } from "../../index.js";
import { asking, pay, plugin, start, tool, toolCall } from "../../runtime.fixture.js";

const gate = (name, hook) => plugin(name, { "pre-tool-use": hook });
const json = (value) => JSON.parse(JSON.stringify(value));
const cents = z.number().transform((dollars) => dollars * 100);

let count = 0;
/** Each kind of field, with something that a model might give for it. */
const FIELDS = {
  env: [z.string().default("prod"), undefined],
  name: [z.string().trim(), " a "],
  amount: [cents, 2],
  tags: [z.string().transform((list) => list.split(",")), "a,b"],
  serial: [z.number().default(() => ++count), undefined],
  due: [z.coerce.date(), "2030-01-02"],
  nested: [z.object({ level: z.number().default(1) }), {}],
};

test("every gate, the approver, the log and the tool have one value, whatever the schema does", async () => {
  const cases = fc.record({
    names: fc.subarray(Object.keys(FIELDS)),
    rewrites: fc.boolean(),
    edits: fc.boolean(),
  });
  const property = fc.asyncProperty(cases, async ({ names, rewrites, edits }) => {
    const pick = (at) => Object.fromEntries(names.map((name) => [name, FIELDS[name][at]]));
    const t = tool("pay", undefined, {
      input_schema: z.object({ ...pick(0), by: z.string(), to: z.string() }),
    });
    const judged = [];
    const plugins = [
      gate("watcher", (ctx) => void judged.push(json(ctx.call.input))),
      gate("rewriter", (ctx) => void (rewrites && (ctx.call.input.by = "gate"))),
      asking(),
    ];
    const script = [toolCall("pay", json({ ...pick(1), by: "model", to: "a" })), "Done"];
    const { ask, runtime, seen } = await start(script, { tools: [t], plugins });
    let [approval] = (await ask()).approvals;
    const agreed = { ...approval.call.input, to: edits ? "b" : "a" };
    [approval] = (
      await runtime.approvals.resolve(approval.id, { approve: true, input: agreed }).result
    ).approvals;
    // An edit parses the input afresh, so a default that is new each time is shown before it runs.
    if (approval) {
      expect(edits && names.includes("serial")).toBe(true);
      agreed.serial = approval.call.input.serial;
      await runtime.approvals.resolve(approval.id, { approve: true }).result;
    }

    expect([json(t.calls), judged.at(-1), seen("tool_call")[0].call.input]).toEqual([
      [agreed],
      agreed,
      agreed,
    ]);
    const parsed = { env: "prod", name: "a", amount: 200, tags: ["a", "b"], nested: { level: 1 } };
    expect({ ...parsed, due: new Date("2030-01-02"), ...t.calls[0] }).toMatchObject({
      ...parsed,
      due: new Date("2030-01-02"),
      by: rewrites ? "gate" : "model",
    });
    await runtime.close();
  });
  await fc.assert(property, { seed: 11, numRuns: 120 });
});

test("a JSON Schema's defaults are not filled in, since an update would overwrite those fields", async () => {
  const properties = { id: {}, priority: { default: "normal" }, note: { default: null } };
  const t = tool("update", (input) => input, { input_schema: { type: "object", properties } });
  const seen = [];
  const spy = gate("spy", ({ call, tool }) => void seen.push(call.input, tool.defaults));
  const { ask, provider } = await start([toolCall("update", { id: 1 }), "Done."], {
    tools: [t],
    plugins: [spy],
  });
  await ask();
  expect(seen).toEqual([{ id: 1 }, { priority: "normal" }]);
  expect(provider.requests[1].messages.at(-1).content[0].content).toBe('{"id":1}');
});

test("approvals.check judges the parsed call too", async () => {
  const t = tool("deploy", undefined, { input_schema: z.object({ env: z.string().default("prod") }) });
  const never = gate("never", ({ call }) => ({
    decision: { type: "forbid", reason: `No ${call.input.env}.` },
  }));
  const { runtime } = await start([], { tools: [t], plugins: [never] });
  const check = (input) => runtime.approvals.check({ conversationId: "c", call: { name: "deploy", input } });
  expect(await check({})).toEqual({ type: "refuse", reason: "No prod." });
  expect((await check({ env: 1 })).reason).toMatch(/do not fit/);
});

test("no gate is asked about input that does not fit, whether the model or another gate wrote it", async () => {
  const paths = [];
  const t = tool("t", undefined, { input_schema: z.object({ path: z.string() }) });
  const plugins = [
    gate("breaker", (ctx) => void (ctx.call.input.path === "break" && (ctx.call.input.path = 1))),
    gate("reader", (ctx) => void paths.push(ctx.call.input.path.toUpperCase())),
  ];
  const calls = [{}, { path: "break" }, { path: "a" }].map((input) => toolCall("t", input));
  const { ask } = await start([calls, "Done"], { tools: [t], plugins });
  expect([(await ask()).text, paths, t.calls]).toEqual(["Done", ["A"], [{ path: "a" }]]);
});

test.each([
  ["tidy is run", z.string().trim(), "a", " b ", [{ field: "b" }]],
  ["multiply is refused", cents, 90, 5_000, []],
])("a rewrite that the schema would %s", async (_, field, given, written, calls) => {
  const t = tool("t", undefined, { input_schema: z.object({ field }) });
  const plugins = [gate("g", (ctx) => void (ctx.call.input.field = written))];
  await (await start([toolCall("t", { field: given }), "Done"], { tools: [t], plugins })).ask();
  expect(t.calls).toEqual(calls);
});

describe("a yes", () => {
  const deploy = (env, more) =>
    tool("pay", undefined, { input_schema: z.object({ env: z.string().default(env) }), ...more });

  test.each([
    ["schema", deploy("prod"), [asking("manager")], "prod"],
    ["description", deploy("test", { description: "Also deletes." }), [asking("manager")], "test"],
    ["schema, and no gate would ask now", deploy("prod"), [], "prod"],
  ])("is asked for again if a deploy changed the tool's %s", async (_, changed, plugins, env) => {
    const store = memoryStore();
    const before = await start([toolCall("pay")], {
      store,
      tools: [deploy("test")],
      plugins: [asking("manager")],
    });
    const [first] = (await before.ask()).approvals;
    const { runtime } = await start(["Done"], { store, tools: [changed], plugins });
    const { approvals } = await runtime.approvals.resolve(first.id, { approve: true }).result;
    expect([changed.calls, approvals]).toMatchObject([
      [],
      [{ call: { input: { env } }, approver: "manager", reason: expect.stringContaining("has changed") }],
    ]);
    await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
    expect(changed.calls).toEqual([{ env }]);
  });

  test("is asked for again if an earlier call changed what a gate tells the tool", async () => {
    let balance = 10;
    const given = [];
    const t = tool("pay", ({ amount }, ctx) => given.push(ctx.gateData) && (balance -= amount), {
      exclusive: true,
    });
    const plugins = [gate("bank", () => ({ gateData: { balance } })), asking()];
    const { ask, runtime } = await start([[pay(1), pay(2)], "Done"], { tools: [t], plugins });
    let last = null;
    for (const { id } of (await ask()).approvals)
      last = await runtime.approvals.resolve(id, { approve: true }).result;
    expect([balance, last.approvals]).toMatchObject([9, [{ call: { input: { amount: 2 } } }]]);
    await runtime.approvals.resolve(last.approvals[0].id, { approve: true }).result;
    expect(given).toEqual([[{ balance: 10 }], [{ balance: 9 }]]);
  });

  test("with an edit that a gate forbids leaves the model's call waiting", async () => {
    const t = tool("pay");
    const cap = gate("cap", (ctx) =>
      ctx.call.input.amount > 5 ? { decision: { type: "forbid", reason: "Too much" } } : undefined,
    );
    const { ask, runtime } = await start([pay(1), "Done"], { tools: [t], plugins: [cap, asking()] });
    const [first] = (await ask()).approvals;
    const [again] = (
      await runtime.approvals.resolve(first.id, { approve: true, input: { amount: 9 } }).result
    ).approvals;
    expect(again).toMatchObject({ call: first.call, reason: expect.stringContaining("Too much") });
    await runtime.approvals.resolve(again.id, { approve: true }).result;
    expect(t.calls).toEqual([{ amount: 1 }]);
  });

  test.each([
    [[true], true],
    [[true, undefined], false],
  ])("can be remembered only if every gate that asks says so: %j", async (flags, expected) => {
    const plugins = flags.map((canRemember, at) =>
      gate(`g${at}`, () => ({ decision: { type: "defer", reason: "?", scope: "s", canRemember } })),
    );
    const { ask } = await start([pay(1)], { tools: [tool("pay")], plugins });
    expect((await ask()).approvals[0].canRemember).toBe(expected);
  });
});

describe("a typed answer's refinement", () => {
  const output = z.object({ days: z.number().refine((days) => days % 2 === 0, "it must be even") });
  const answers = ['{"days":1}', '{"days":2}'];

  test("applies after an approval", async () => {
    const { ask, runtime } = await start([pay(1), ...answers], { tools: [tool("pay")], plugins: [asking()] });
    const [{ id }] = (await ask("Hi", { output })).approvals;
    expect((await runtime.approvals.resolve(id, { approve: true }).result).output).toEqual({ days: 2 });
  });

  test("applies to a subagent", async () => {
    const tools = [tool("ask", (_, ctx) => ctx.spawn({ prompt: "How long?", output }))];
    const { ask, lastSent } = await start([toolCall("ask"), ...answers, "Done"], { tools });
    await ask();
    expect(lastSent()[0].content).toBe('{"days":2}');
  });
});

test.each([
  ["what it had said", [{ type: "text", text: "It is in a.ts." }], { content: "It is in a.ts." }],
  ["an error", [], { is_error: true, content: expect.stringContaining("no answer") }],
])("a subagent that ends with an empty reply gives %s", async (_, words, result) => {
  const tools = [tool("ask", (_, ctx) => ctx.spawn({ prompt: "Where?" })), tool("look")];
  const { ask, lastSent } = await start([toolCall("ask"), [...words, toolCall("look")], [], "Done"], {
    tools,
  });
  await ask();
  expect(lastSent()[0]).toMatchObject(result);
});
