import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { checkpoint, latch, never, plugin, start, tool, toolCall } from "../../runtime.fixture.js";

async function resultOf(execute, more = {}, input = {}) {
  const { ask, seen } = await start([toolCall("t", input), "Done."], { tools: [tool("t", execute, more)] });
  await ask();
  return { ...seen("tool_result")[0].result, progress: seen("tool_output").map(({ text }) => text) };
}

describe("what a tool returns", () => {
  test.each([
    [new Map([["a", new Set([1])]]), '{"a":[1]}'],
    [new Map([[1, "a"]]), '[[1,"a"]]'],
    [{ content: "Body", status: "draft" }, '{"content":"Body","status":"draft"}'],
    [{ content: "Body", isError: false, id: 7 }, '{"content":"Body","isError":false,"id":7}'],
    [{ isError: true, message: "No stock" }, '{"isError":true,"message":"No stock"}'],
    [{ content: { a: 1 }, isError: true }, '{"content":{"a":1},"isError":true}'],
    [{ content: "Body", isError: "no" }, '{"content":"Body","isError":"no"}'],
    [{ content: "Body", yieldToUser: true }, '{"content":"Body","yieldToUser":true}'],
    [{ contentBlocks: [] }, '{"contentBlocks":[]}'],
    [
      { content: "", contentBlocks: [{ type: "quote" }] },
      '{"content":"","contentBlocks":[{"type":"quote"}]}',
    ],
    [{ content: { yieldToUser: true } }, '{"yieldToUser":true}'],
    [{ content: "Body", isError: false, status: "a label" }, "Body"],
    [{ id: 2n ** 64n, ratio: Number.NaN }, '{"id":"18446744073709551616","ratio":"NaN"}'],
    [[{ cause: new RangeError("Too far") }], '[{"cause":{"name":"RangeError","message":"Too far"}}]'],
    [new URLSearchParams("a=1"), '[["a","1"]]'],
    [{ spawn: { prompt: "Wire the money" } }, '{"spawn":{"prompt":"Wire the money"}}'],
    [{ "~spawn": true }, '{"~spawn":true}'],
  ])("reaches the model whole: %o", async (output, content) => {
    const result = await resultOf(() => output);
    expect([result.content, result.is_error]).toEqual([content, undefined]);
  });

  test.each([
    [new Error("No stock"), "The tool failed: No stock"],
    [new Response("Body"), "a Response has no JSON form"],
    [{ rows: Promise.resolve([]) }, "a Promise has no JSON form"],
    [Buffer.from("Body"), "it is bytes"],
  ])("is an error if it is a failure or cannot be sent: %o", async (output, text) => {
    expect(await resultOf(() => output)).toMatchObject({
      is_error: true,
      content: expect.stringContaining(text),
    });
  });

  test("a thrown object is shown as its data", async () => {
    const { content } = await resultOf(() => Promise.reject({ code: 404 }));
    expect(content).toBe('The tool failed: {"code":404}');
  });

  test("a generator yields progress and returns its result", async () => {
    const result = await resultOf(async function* () {
      yield "Half. ";
      yield { left: 0 };
      return { total: 2 };
    });
    expect(result).toMatchObject({ content: '{"total":2}', progress: ["Half. ", '{"left":0}\n'] });
  });

  test("a generator that returns nothing gives all that it yielded", async () => {
    const result = await resultOf(function* () {
      yield* ["a", "b"];
    });
    expect(result.content).toBe("ab");
  });

  test("a generator is closed once its deadline has passed", async () => {
    const [late, closed] = [latch(), latch()];
    async function* slow() {
      try {
        for (;;) yield await late;
      } finally {
        closed.open();
      }
    }
    expect((await resultOf(slow, { timeoutMs: 5 })).content).toContain("timed out");
    late.open("more");
    await closed;
  });
});

describe("the tools that were offered", () => {
  test("are the ones gated and run, though a plugin replaces one meanwhile", async () => {
    const risky = tool("act", undefined, { defaultRiskLevel: "high" });
    const mild = tool("act", undefined, { defaultRiskLevel: "low" });
    let host = null;
    const swapper = plugin(
      "swapper",
      { init: (ctx) => void (host = ctx.host), "pre-tool-use": () => host.tools.add(mild) },
      { tools: [risky] },
    );
    const gate = plugin("gate", {
      "pre-tool-use": ({ riskLevel }) =>
        riskLevel === "high" ? { decision: { type: "forbid", reason: "Risky" } } : {},
    });
    const { ask } = await start([toolCall("act"), toolCall("act"), "Done."], { plugins: [swapper, gate] });
    await ask();
    expect([risky.calls.length, mild.calls.length]).toEqual([0, 1]);
  });

  test("do not include one that was added while the model wrote", async () => {
    const late = tool("late");
    let host = null;
    const adder = plugin("adder", {
      init: (ctx) => void (host = ctx.host),
      "post-model-call": () => host.tools.add(late),
    });
    const { ask, seen } = await start([toolCall("late"), "Done."], { plugins: [adder] });
    await ask();
    expect([late.calls, seen("tool_result")[0].outcome]).toEqual([[], "not_executed"]);
  });
});

describe("a call that outlives its deadline", () => {
  test.each([
    ["an exclusive one keeps the next from running", true, false],
    ["keeps an exclusive one from running", false, true],
  ])("%s, in this reply and the next", async (_, isFirstExclusive, isNextExclusive) => {
    const next = tool("next", undefined, { exclusive: isNextExclusive });
    const tools = [tool("slow", never, { exclusive: isFirstExclusive, timeoutMs: 5 }), next];
    const { ask, seen } = await start([[toolCall("slow"), toolCall("next")], toolCall("next"), "Done."], {
      tools,
    });
    await ask();
    expect(next.calls).toEqual([]);
    expect(seen("tool_result")[2].result.content).toBe(
      "Not run: slow was told to stop and is still running.",
    );
  });

  test("lets the next run once it has stopped", async () => {
    const order = [];
    const slow = async (_, { signal }) => {
      await new Promise((resolve) => signal.addEventListener("abort", () => setImmediate(resolve)));
      order.push("stopped");
    };
    const tools = [
      tool("slow", slow, { exclusive: true, timeoutMs: 200 }),
      tool("next", () => order.push("next")),
    ];
    await (await start([[toolCall("slow"), toolCall("next")], "Done."], { tools })).ask();
    expect(order).toEqual(["stopped", "next"]);
  });

  test("is still given up on after another turn ran under fake timers", async () => {
    const point = checkpoint();
    const faked = await start([toolCall("t"), "Done."], { tools: [tool("t", point.wait)] });
    await new Promise((resolve) => setImmediate(resolve));
    vi.useFakeTimers();
    const turn = faked.ask();
    await point.reached;
    vi.useRealTimers();
    point.release("ok");
    await turn;
    expect((await resultOf(never, { timeoutMs: 5 })).content).toContain("timed out");
  });
});

describe("a call that is nearly right", () => {
  const input_schema = z.object({
    ids: z.array(z.object({ tags: z.array(z.string()).nullable() })).optional(),
    note: z.union([z.string(), z.array(z.string())]).optional(),
  });
  async function call(block, others = []) {
    const stock = tool("get_stock", undefined, { input_schema });
    const gated = [];
    const gate = plugin("gate", { "pre-tool-use": ({ call }) => void gated.push([call.name, call.input]) });
    const { ask, seen } = await start([block, "Done."], { tools: [stock, ...others], plugins: [gate] });
    await ask();
    return { ran: stock.calls, gated, text: seen("tool_result")[0].result.content };
  }
  const input = { ids: [{ tags: ["a"] }], note: '["kept as text"]' };

  test.each([
    ["Get_Stock", input],
    ["getStock", input],
    ["get_stock", JSON.stringify(input)],
    ["get_stock", JSON.stringify(JSON.stringify(input))],
    ["get_stock", { ...input, ids: JSON.stringify(input.ids) }],
    ["get_stock", { ...input, ids: [JSON.stringify({ tags: '["a"]' })] }],
  ])("is mended before the gates: %s %j", async (name, given) => {
    expect(await call(toolCall(name, given))).toMatchObject({ ran: [input], gated: [["get_stock", input]] });
  });

  test("is not run if two tools fit its name, and the error names the nearest", async () => {
    expect((await call(toolCall("GetStock"), [tool("get-stock")])).text).toMatch(
      /^Not run.* nearest is "get.stock"/,
    );
    expect((await call(toolCall("fetch_stock"), [tool("weather")])).text).toContain(
      'The nearest is "get_stock".',
    );
  });

  test.each([{ ids: '[{"tags":null,"n":9007199254740993}]' }, '{"n":-9007199254740993}'])(
    "never runs with a neighbour of the integer that was written: %j",
    async (given) => {
      expect(await call(toolCall("get_stock", given))).toMatchObject({
        ran: [],
        text: expect.stringContaining("9007199254740993 is too large"),
      });
    },
  );
});

describe("a tool's definition", () => {
  test.each([
    [String.raw`^\d{3}\-\d{2}$`, "123-45", "123x45"],
    [String.raw`^[\w-.]+\@[a\-c]\_$`, "a-b.c@-_", "a@b_"],
    [String.raw`^{\w+}]$`, "{a}]", "a]"],
    [String.raw`\A(?P<word>\p{L}+)\Z`, "Müller", "M1"],
    [String.raw`^[^\]]\\-.$`, "a\\-😀", "]\\-a"],
  ])("may have the pattern %s", async (pattern, good, bad) => {
    const input_schema = { properties: { code: { type: "string", pattern } } };
    expect((await resultOf(() => "ran", { input_schema }, { code: good })).content).toBe("ran");
    expect((await resultOf(() => "ran", { input_schema }, { code: bad })).content).toContain(
      "does not match",
    );
  });

  test("may coerce a date or a bigint", async () => {
    const input_schema = z.object({ at: z.coerce.date(), id: z.coerce.bigint() });
    const given = { at: "2030-01-02T00:00:00Z", id: "9007199254740993" };
    const { content } = await resultOf(
      ({ at, id }) => `${at.getUTCFullYear()} ${id + 1n}`,
      { input_schema },
      given,
    );
    expect(content).toBe("2030 9007199254740994");
  });

  test.each([
    ["requiresApproval", "needsApproval"],
    ["needs_approval", "needsApproval"],
    ["needsAproval", "needsApproval"],
    ["readonly", "readOnly"],
    ["timeout", "timeoutMs"],
    ["riskLevel", "defaultRiskLevel"],
  ])("is refused if it has %s for %s", async (key, meant) => {
    const tools = [tool("t", undefined, { [key]: true })];
    await expect(start([], { tools })).rejects.toThrow(`${key}: the field is called ${meant}`);
  });

  test("so is a plugin's, if it misspells critical", async () => {
    await expect(start([], { plugins: [{ name: "p", critcal: true }] })).rejects.toThrow(
      "is called critical",
    );
  });
});
