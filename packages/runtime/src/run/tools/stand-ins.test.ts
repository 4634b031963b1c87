import { describe, expect, test } from "vitest";
import { z } from "zod";
import { asking, doomed, pay, plugin, start, tool, toolCall } from "../../runtime.fixture.js";

const gate = (name, decide) => plugin(name, { "pre-tool-use": decide });

describe("a gate's result", () => {
  const cache = gate("cache", ({ call }) => ({ result: `Cached ${call.input.amount}` }));

  test("stands in for the tool, passes post-tool-use and is logged with its plugin", async () => {
    const paying = tool("pay", undefined, { readOnly: true });
    const after = plugin("after", {
      "post-tool-use"(ctx) {
        ctx.toolResponse.content += ` from ${ctx.resultFrom}`;
        ctx.retry = true;
      },
    });
    const { ask, seen } = await start([pay(1), "Done."], { tools: [paying], plugins: [cache, after] });
    await ask();
    expect(paying.calls).toEqual([]);
    expect(seen("tool_call")).toMatchObject([{ willRun: false }]);
    expect(seen("tool_result")).toMatchObject([
      { plugin: "cache", outcome: "success", result: { content: "Cached 1 from cache" } },
    ]);
  });

  test.each([
    ["forbids", { decision: { type: "forbid", reason: "No" } }, "Not run: No"],
    ["rewrites", { call: { id: "id", name: "pay", input: { amount: 2 } } }, "Cached 2"],
    ["spoils", { call: { id: "id", name: "gone", input: {} } }, "Not run: there is no tool"],
  ])("is for the final call, when a later gate %s it", async (_, change, text) => {
    const plugins = [cache, gate("later", () => change)];
    const script = [toolCall("pay", { amount: 1 }, "id"), "Done."];
    const { ask, seen } = await start(script, { tools: [tool("pay")], plugins });
    await ask();
    expect(seen("tool_result")[0].result.content).toContain(text);
  });

  test("waits for the approval that the call needs", async () => {
    const { ask, runtime, seen } = await start([pay(1), "Done."], {
      tools: [tool("pay")],
      plugins: [cache, asking()],
    });
    const { approvals } = await ask();
    expect(seen("tool_result")).toEqual([]);
    await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
    expect(seen("tool_result")[0].result.content).toBe("Cached 1");
  });
});

describe("retry", () => {
  async function flaky(failures, more) {
    const attempts = [];
    const execute = (input) => {
      input.amount++;
      if (attempts.length < failures) throw new Error("Busy");
      return `Paid ${input.amount}`;
    };
    const retrier = plugin("retrier", {
      "post-tool-use"(ctx) {
        attempts.push([ctx.attempt, ctx.canRetry]);
        ctx.retry = ctx.outcome === "error";
      },
    });
    const { ask, seen } = await start([pay(1), "Done."], {
      tools: [tool("pay", execute, more)],
      plugins: [retrier],
    });
    await ask();
    return { attempts, results: seen("tool_result").map(({ result }) => result.content) };
  }

  test.each(["idempotent", "readOnly"])("runs a tool that is %s again, on a fresh input", async (flag) => {
    expect((await flaky(2, { [flag]: true })).results).toEqual(["Paid 2"]);
  });

  test("stops after three attempts", async () => {
    expect(await flaky(9, { readOnly: true })).toEqual({
      attempts: [
        [1, true],
        [2, true],
        [3, false],
      ],
      results: ["The tool failed: Busy"],
    });
  });

  test("never runs any other tool twice", async () => {
    expect((await flaky(1, {})).attempts).toEqual([[1, false]]);
  });
});

describe("needsApproval", () => {
  test.each([
    [true, "awaiting_approval", 0],
    [false, "no_tool_calls", 1],
    [async ({ amount }, scope) => amount > scope.context.limit, "awaiting_approval", 0],
    [({ amount }) => amount > 100, "no_tool_calls", 1],
    [() => undefined, "awaiting_approval", 0],
    [() => Promise.reject(new Error("Down")), "no_tool_calls", 0],
  ])("%s ends the run as %s with %i calls", async (needsApproval, exitReason, count) => {
    const paying = tool("pay", undefined, { needsApproval });
    const plugins = [gate("always", () => ({ decision: { type: "consent", scope: "all" } }))];
    const { ask } = await start([pay(50), "Done."], { tools: [paying], plugins });
    const result = await ask("Pay", { context: { limit: 10 } });
    expect([result.exitReason, paying.calls.length]).toEqual([exitReason, count]);
  });
});

describe("an approval with edited input", () => {
  const input_schema = z.object({ amount: z.number() });
  const limits = gate("limits", ({ call }) => {
    if (call.input.amount > 10_000) return { decision: { type: "forbid", reason: "Never" } };
    if (call.input.amount > 1_000) return { decision: { type: "defer", reason: "Large", approver: "boss" } };
    if (call.input.amount === 13) return { decision: { type: "reject", reason: "Unlucky" } };
  });
  async function edit(amount) {
    const paying = tool("pay", undefined, { input_schema, needsApproval: true });
    const options = { tools: [paying], plugins: [limits] };
    const first = await doomed([pay(50)], options);
    const { id } = (await first.ask()).approvals[0];
    const agent = await start(["Done."], { ...options, store: await first.crash() });
    const turn = agent.runtime.approvals.resolve(id, { approve: true, input: { amount } });
    return { ...agent, id, result: await turn.result.catch((error) => error), ran: paying.calls };
  }

  test("runs that input, logs it and tells the model", async () => {
    const { ran, seen, lastSent } = await edit(20);
    expect(ran).toEqual([{ amount: 20 }]);
    expect(seen("approval_resolved")[0].input).toEqual({ amount: 20 });
    expect(seen("tool_call")[0].call.input).toEqual({ amount: 20 });
    expect(lastSent()[0].contentBlocks[0].text).toContain('changed its input to {"amount":20}');
  });

  test("is refused, and stays open, if the input does not fit", async () => {
    const { result, runtime, id } = await edit("much");
    expect(result).toMatchObject({ code: "invalid_input", message: expect.stringContaining("amount") });
    expect(await runtime.approvals.list()).toMatchObject([{ id }]);
  });

  test.each([
    [20_000, "Never"],
    [13, "Unlucky"],
  ])("does not override what the gates say of %i", async (amount, why) => {
    const { ran, result } = await edit(amount);
    expect([ran, result.approvals]).toMatchObject([[], [{ reason: expect.stringContaining(why) }]]);
  });

  test("goes to the other approver whom it needs", async () => {
    const { ran, result, runtime } = await edit(5_000);
    expect([ran, result.approvals]).toMatchObject([
      [],
      [{ approver: "boss", call: { input: { amount: 5_000 } } }],
    ]);
    await runtime.approvals.resolve(result.approvals[0].id, { approve: true }).result;
    expect(ran).toEqual([{ amount: 5_000 }]);
  });
});

describe("ctx.spawn", () => {
  const delegate = (options) => tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Look", ...options }));

  test("takes a system prompt, a profile, an output schema, and tools that the parent is not shown", async () => {
    const child = (await start([toolCall("hidden"), '```json\n{ "count": 3 }\n```'])).provider;
    const parent = (await start([toolCall("delegate"), "Done."])).provider;
    const output = z.object({ count: z.number() });
    const task = { systemPrompt: "You count.", modelProfile: "small", output, tools: ["hidden", "rare"] };
    const hidden = tool("hidden", undefined, { deferred: true });
    const { ask } = await start([], {
      profiles: { main: { provider: parent }, small: { provider: child } },
      systemPrompt: "You manage.",
      tools: [delegate(task), hidden, tool("rare", undefined, { deferred: true })],
    });
    await ask();
    expect(child.requests[0]).toMatchObject({
      systemPrompt: "You count.",
      tools: [{ name: "hidden" }, { name: "rare" }],
    });
    expect(hidden.calls).toHaveLength(1);
    expect(parent.requests[1].messages.at(-1).content[0].content).toBe('{"count":3}');
  });

  test.each([
    [delegate({ tool: ["other"] }), 'Unrecognized key: "tool"'],
    [delegate({ tools: ["missing"] }), 'no tool "missing"'],
    [delegate({ modelProfile: "huge" }), 'no profile "huge"'],
    [tool("delegate", async (_, ctx) => `It said ${await ctx.spawn({ prompt: "Look" })}`), "must return"],
  ])("starts nothing when it is misused (%#)", async (misused, text) => {
    const { ask, lastSent, seen } = await start([toolCall("delegate"), "Done."], {
      tools: [misused, tool("other")],
    });
    await ask();
    expect(lastSent()[0]).toMatchObject({ is_error: true, content: expect.stringContaining(text) });
    expect(seen("turn_started")).toHaveLength(1);
  });
});

test("one plugin object has each runtime's own host in its hooks and tools", async () => {
  const counts = [];
  const count = async ({ host }) => {
    const value = ((await host.store.get("count"))?.value ?? 0) + 1;
    await host.store.write([{ key: "count", value }]);
    counts.push(value);
  };
  const shared = plugin("shared", { "turn-end": count }, { tools: [tool("t", (_, ctx) => count(ctx))] });
  const agents = await Promise.all([1, 2].map(() => start([toolCall("t"), "Done."], { plugins: [shared] })));
  for (const { ask } of agents) await ask();
  expect(counts).toEqual([1, 2, 1, 2]);
});
