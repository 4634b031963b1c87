import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../index.js";
import { cutOff, latch, never, plugin, start, text, tool, toolCall } from "../../runtime.fixture.js";

describe("tools", () => {
  test("run in parallel, exclusive ones alone, with results in call order", async () => {
    const log = [];
    const second = latch();
    const timed = (name, wait, more) =>
      tool(
        name,
        async () => {
          log.push(`+${name}`);
          await wait();
          log.push(`-${name}`);
          return name;
        },
        more,
      );
    const tools = [
      timed("a", () => second.then(() => {})),
      timed("b", second.open),
      timed("x", () => {}, { exclusive: true }),
      timed("c", () => {}),
    ];
    const { ask, lastSent } = await start([tools.map(({ name }) => toolCall(name)), "Done"], { tools });
    await ask();
    expect(log.join(" ")).toBe("+a +b -b -a +x -x +c -c");
    expect(lastSent().map(({ content }) => content)).toEqual(["a", "b", "x", "c"]);
  });

  test("get only input that fits their schema, as their own copy", async () => {
    const inputs = [];
    const typed = defineTool({
      name: "typed",
      input_schema: z.object({ n: z.number(), unit: z.string().default("m") }),
      execute: (input) => String(inputs.push(input)),
    });
    const input_schema = Object.freeze({
      type: "object",
      properties: { n: { type: "number", minimum: 1 } },
      required: ["n"],
    });
    const plain = tool("plain", (input) => String((input.n = 99)), { input_schema });
    const calls = [
      toolCall("typed", { n: "1" }),
      toolCall("typed", { n: 1 }),
      toolCall("plain", { n: 0 }),
      toolCall("plain", { n: 2 }),
    ];
    const { ask, lastSent, seen, provider } = await start([calls, "Done"], { tools: [typed, plain] });
    await ask();
    expect(inputs).toEqual([{ n: 1, unit: "m" }]);
    expect(lastSent().map(({ content }) => content)).toEqual([
      expect.stringMatching(/^Not run.* n: /),
      "1",
      expect.stringMatching(/^Not run.* n: 0 is less/),
      "99",
    ]);
    expect(
      seen("tool_call").find(({ call, willRun }) => willRun && call.name === "plain").call.input,
    ).toEqual({ n: 2 });
    expect(provider.requests[0].tools[0].input_schema).toMatchObject({ type: "object", required: ["n"] });
  });

  test.each([
    ["unknown", toolCall("no such.tool"), /^Not run: there is no tool/],
    ["given broken JSON", { ...toolCall("t"), input: '{"a":' }, /^Not run: the arguments were not/],
    ["given an array", { ...toolCall("t"), input: [1] }, /^Not run: the arguments were not/],
  ])("are not run when %s, and the next request is valid", async (_, call, expected) => {
    const t = tool("t");
    const { ask, lastSent } = await start([call, "Done"], { tools: [t] });
    expect((await ask()).text).toBe("Done");
    expect([t.calls, lastSent()]).toMatchObject([
      [],
      [{ is_error: true, content: expect.stringMatching(expected) }],
    ]);
  });

  test.each([
    ["throws", () => JSON.parse("{"), /^The tool failed: .*JSON/, "tool_failed"],
    ["never returns", never, /timed out after 20 ms, and may have run/, "tool_failed"],
    ["returns what is not JSON", () => ({ content: { n: Promise.resolve() } }), /malformed/, "tool_failed"],
    ["fails without a word", () => ({ content: "", isError: true }), /gave no message/, "tool_completed"],
  ])("cost only their own result when one %s", async (_, execute, expected, stage) => {
    const stages = [];
    const plugins = [plugin("p", { "post-event": (ctx) => void stages.push(ctx.stage.type) })];
    const { ask, lastSent } = await start([toolCall("t"), "Done"], {
      plugins,
      tools: [tool("t", execute, { timeoutMs: 20 })],
    });
    expect((await ask()).text).toBe("Done");
    expect(lastSent()).toMatchObject([{ is_error: true, content: expect.stringMatching(expected) }]);
    expect(stages[1]).toBe(stage);
  });

  test("get fresh ids for empty, illegal and repeated ones", async () => {
    const calls = ["x", "x", "", "a b"].map((id) => toolCall("t", {}, id));
    const keys = [];
    const { ask, seen } = await start([calls, calls, "Done"], {
      tools: [tool("t", (_, ctx) => String(keys.push(ctx.idempotencyKey)))],
    });
    expect((await ask()).text).toBe("Done");
    expect([new Set(seen("tool_call").map(({ call }) => call.id)).size, new Set(keys).size]).toEqual([8, 8]);
  });

  test("can end the turn", async () => {
    const { ask } = await start([toolCall("t"), "Next"], {
      tools: [tool("t", () => ({ content: "?", yieldToUser: true }), { canYield: true })],
    });
    expect((await ask()).exitReason).toBe("yield_to_user");
    expect((await ask()).text).toBe("Next");
  });

  test("of a reply cut by the token limit do not run", async () => {
    const t = tool("t");
    const { ask } = await start([cutOff(text("I will"), toolCall("t")), "Next"], { tools: [t] });
    expect(await ask()).toMatchObject({ exitReason: "max_tokens_reached", text: "I will" });
    expect([t.calls, (await ask()).text]).toEqual([[], "Next"]);
  });

  test("can return a row that has a content column, and the model gets all of it", async () => {
    const row = { id: 7, title: "Minutes", content: "We met." };
    const { ask, lastSent } = await start([toolCall("t"), "Done"], { tools: [tool("t", () => row)] });
    await ask();
    expect(JSON.parse(lastSent()[0].content)).toEqual(row);
  });
});

test("a call that never settles keeps nothing of its run in memory", async () => {
  setFlagsFromString("--expose-gc");
  const scopes = [];
  const hang = (_, ctx) => scopes.push(new WeakRef(ctx.scope)) && new Promise(() => ctx);
  const held = [];
  const tools = [
    tool("t", (...args) => held[held.push(hang(...args)) - 1], { timeoutMs: 1, exclusive: true }),
  ];
  const { ask } = await start(({ messages }) => (messages.length === 1 ? toolCall("t") : "Done"), { tools });
  for (let at = 0; at < 20; at++) await ask("Go", { conversationId: `c${at}` });
  const calls = held.splice(0).map((promise) => new WeakRef(promise));
  await new Promise(setImmediate);
  runInNewContext("gc")();
  expect([...calls, ...scopes].filter((ref) => ref.deref()).length).toBeLessThan(5);
});
