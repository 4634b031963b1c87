import { scriptedProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTool, memoryStore } from "../index.js";
import {
  assistant,
  checkpoint,
  latch,
  never,
  plugin,
  start,
  text,
  thinking,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const cutOff = (...content) => ({ content, stopReason: "max_tokens" });

describe("a turn", () => {
  test("runs its hooks and events in the documented order", async () => {
    const order = [];
    const names = ["user-input", "turn-begin", "user-prompt-submit", "pre-model-call", "post-model-call"];
    names.push("post-event", "pre-tool-use", "post-tool-use", "stop", "turn-end");
    const hooks = Object.fromEntries(names.map((name) => [name, async () => void order.push(name)]));
    const { runtime } = await start([toolCall("t"), "Done"], {
      plugins: [plugin("p", hooks)],
      tools: [tool("t")],
    });
    runtime.subscribe(({ type }) => order.push(type));
    await runtime.send({ prompt: "Hi" }).result;
    expect(order.join(" ")).toBe(
      "user-input turn_started message turn-begin user-prompt-submit " +
        "pre-model-call post-model-call model_call message post-event " +
        "pre-tool-use tool_call post-tool-use tool_result post-event " +
        "pre-model-call text_delta post-model-call model_call message post-event " +
        "stop agent_loop_exit turn_completed turn-end",
    );
  });

  test("streams to its iterator, totals its usage, and records its exit on its last call", async () => {
    const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 5 };
    const script = [
      { content: [toolCall("t")], usage },
      { content: [text("It is done")], usage },
    ];
    const { runtime } = await start(script, { tools: [tool("t")] });
    const turn = runtime.send({ conversationId: "c", prompt: "Hi" });
    const deltas = [];
    for await (const event of turn) if (event.type === "text_delta") deltas.push(event.text);
    expect(deltas).toEqual(["It ", "is ", "done"]);
    expect(await turn.result).toMatchObject({
      text: "It is done",
      usage: { inputTokens: 20, outputTokens: 4, cacheReadTokens: 10 },
    });
    expect((await runtime.conversations.modelCalls("c")).map((call) => call.exitReason)).toEqual([
      undefined,
      "no_tool_calls",
    ]);
  });

  test("can be read after it is over", async () => {
    const { runtime } = await start(["It is done"]);
    const turn = runtime.send({ prompt: "Hi" });
    await turn.result;
    const deltas = [];
    for await (const event of turn) if (event.type === "text_delta") deltas.push(event.text);
    expect(deltas.join("")).toBe("It is done");
  });

  test("finishes, with one stop, when its reader leaves early or a listener throws", async () => {
    let stops = 0;
    const plugins = [plugin("p", { stop: () => void stops++ })];
    const { runtime } = await start([toolCall("t"), "Done"], { plugins, tools: [tool("t")] });
    runtime.subscribe(() => JSON.parse("{"));
    runtime.subscribe(() => Promise.reject(new Error("async")));
    const turn = runtime.send({ prompt: "Hi" });
    for await (const _ of turn) break;
    expect([(await turn.result).text, stops]).toEqual(["Done", 1]);
    expect(await turn[Symbol.asyncIterator]().next()).toEqual({ done: true, value: undefined });
  });

  test("resends signed thinking and vendor data byte for byte after a restart", async () => {
    const store = memoryStore();
    const reply = [thinking("sig"), { providerMetadata: { v: { z: 1, a: 2 } }, ...text("Yes") }];
    await (await start([reply], { store })).ask();
    const { ask, provider } = await start(["ok"], { store });
    await ask();
    expect(JSON.stringify(provider.requests[0].messages[1].content)).toBe(JSON.stringify(reply));
  });

  test("keeps injections and additional context from the transcript, and context from the model", async () => {
    const injector = plugin("p", {
      "user-prompt-submit": (ctx) => void ctx.latestMessages.at(-1).content.unshift(text("injected")),
      "post-tool-use": (ctx) => ({ additionalContext: `coaching ${ctx.call.name}` }),
    });
    const script = [[toolCall("a"), toolCall("b")], "Done"];
    const { ask, lastSent, provider, events, transcript } = await start(script, {
      plugins: [injector],
      tools: [tool("a"), tool("b")],
    });
    await ask("Hi", { context: { key: "private" } });
    expect(lastSent().map((block) => block.text ?? block.content)).toEqual([
      "a done",
      "b done",
      "coaching a",
      "coaching b",
    ]);
    expect(JSON.stringify([events, await transcript()])).not.toMatch(/injected|coaching|private/);
    expect(JSON.stringify(provider.requests)).not.toContain("private");
  });

  test("ends at the step limit", async () => {
    const { ask, provider } = await start(() => toolCall("t"), {
      tools: [tool("t")],
      limits: { maxSteps: 3 },
    });
    expect(await ask()).toMatchObject({
      exitReason: "step_limit_reached",
      error: { code: "step_limit_reached" },
    });
    expect(provider.requests).toHaveLength(3);
  });

  test("sends a paused reply back as it is", async () => {
    const requests = [];
    const replies = [
      { content: [text("Searching. ")], stopReason: "pause_turn" },
      { content: [text("Found.")], stopReason: "end_turn" },
    ];
    const provider = {
      name: "p",
      model: "m",
      sendMessage: async (messages) => replies[requests.push(messages) - 1],
    };
    const { ask } = await start(provider);
    expect((await ask()).text).toBe("Searching. Found.");
    expect(requests[1].at(-1)).toEqual(assistant("Searching. "));
  });

  test("stores no empty reply, blank block or half character", async () => {
    const { ask, provider } = await start([[], [text(" "), text("a\ud83d")], "ok"]);
    for (const prompt of ["one", "two \ude00", "three"]) expect((await ask(prompt)).error).toBeUndefined();
    expect(provider.requests[2].messages).toEqual([
      user("one"),
      user("two \ufffd"),
      assistant("a\ufffd"),
      user("three"),
    ]);
  });
});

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
    ["returns what is not JSON", () => ({ content: { n: 1n } }), /malformed/, "tool_failed"],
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
      tools: [tool("t", () => ({ content: "?", yieldToUser: true }))],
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
});

describe("model hooks", () => {
  test("route a call, with settings laid over that profile's", async () => {
    const cheap = scriptedProvider(["from cheap"], { model: "small" });
    const main = scriptedProvider(["from main"]);
    const models = [];
    const plugins = [
      plugin("router", {
        "pre-model-call": (ctx) => ({
          modelProfile: ctx.scope.context.to,
          settings: { providerOptions: { v: { b: 2 } } },
        }),
      }),
      plugin("watcher", { "pre-model-call": (ctx) => void models.push(ctx.model) }),
    ];
    const profiles = {
      main: { provider: main },
      cheap: { provider: cheap, settings: { temperature: 1, providerOptions: { v: { a: 1 } } } },
    };
    const { ask } = await start(main, { plugins, profiles });
    expect((await ask("Hi", { context: { to: "cheap" } })).text).toBe("from cheap");
    expect((await ask("Hi", { context: { to: "unknown" } })).text).toBe("from main");
    expect(models).toEqual(["small", "scripted"]);
    expect(cheap.requests[0].settings).toEqual({ temperature: 1, providerOptions: { v: { a: 1, b: 2 } } });
  });

  test("change one request's messages and tools, and a removed tool does not run", async () => {
    const hidden = tool("hidden");
    const hook = (ctx) => ({
      messages: [...ctx.messages, user("ephemeral")],
      toolNames: ["shown", "invented"],
    });
    const { ask, provider, runtime } = await start([toolCall("hidden"), "Done"], {
      plugins: [plugin("p", { "pre-model-call": hook })],
      tools: [tool("shown"), hidden],
    });
    await ask();
    expect(provider.requests[1].tools.map(({ name }) => name)).toEqual(["shown"]);
    expect(JSON.stringify(provider.requests[1]).match(/ephemeral/g)).toHaveLength(1);
    expect(JSON.stringify(await runtime.conversations.history("c"))).not.toContain("ephemeral");
    expect(hidden.calls).toEqual([]);
  });

  test("abort before the call, skipping later hooks", async () => {
    let isReached = false;
    const plugins = [
      plugin("cap", { "pre-model-call": () => ({ abortReason: "over budget" }) }),
      plugin("b", { "pre-model-call": () => void (isReached = true) }),
    ];
    const { ask, provider } = await start([], { plugins });
    expect(await ask()).toMatchObject({
      exitReason: "aborted_by_hook",
      error: { message: expect.stringMatching(/"cap".*over budget/) },
    });
    expect([provider.requests, isReached]).toEqual([[], false]);
  });

  test("redact a deferred reply, which then exists nowhere else", async () => {
    const store = memoryStore();
    const plugins = [
      plugin("redactor", {
        "pre-model-call": () => ({ deferAssistantOutput: true }),
        "post-model-call": () => ({ content: [text("It is [hidden]")] }),
      }),
      plugin("undoer", { "pre-model-call": () => ({ deferAssistantOutput: false }) }),
    ];
    const { ask, seen, events, logs } = await start(
      [[{ ...thinking("s"), thinking: "hunter2" }, text("It is hunter2")]],
      { plugins, store },
    );
    const result = await ask();
    expect([result.text, ...seen("text_delta").map((delta) => delta.text)]).toEqual([
      "It is [hidden]",
      "It is [hidden]",
    ]);
    const stored = [await store.log.read("c", {}), await store.feed.read({ after: null, limit: 9 })];
    expect(JSON.stringify([events, logs, stored])).not.toContain("hunter2");
  });

  test("add a call, which is gated and run, and remove one, which is not", async () => {
    const [asked, added] = [tool("asked"), tool("added")];
    const gated = [];
    const swap = plugin("p", {
      "post-model-call": (ctx) =>
        ctx.stopReason === "tool_use" ? { content: [toolCall("added")] } : undefined,
      "pre-tool-use": (ctx) => void gated.push(ctx.call.name),
    });
    await (await start([toolCall("asked"), "Done"], { plugins: [swap], tools: [asked, added] })).ask();
    expect([asked.calls, added.calls, gated]).toEqual([[], [{}], ["added"]]);
  });

  test("that always say continue are stopped after five times", async () => {
    const plugins = [plugin("p", { "post-model-call": () => ({ decision: "continue" }) })];
    const { ask, provider, seen, transcript } = await start(() => "Again", { plugins });
    expect(await ask("Hi")).toMatchObject({ exitReason: "no_tool_calls", text: "Again" });
    expect([provider.requests.length, seen("reply_discarded").length]).toEqual([6, 5]);
    expect(await transcript()).toEqual([user("Hi"), assistant("Again")]);
  });

  test("continue a cut-off reply, which stays in the transcript and the result", async () => {
    const resume = (ctx) => {
      ctx.messages.push(assistant(...ctx.content), user("Go on"));
      if (ctx.stopReason === "max_tokens") ctx.decision = "continue";
    };
    const { ask, provider, transcript, runtime } = await start([cutOff(text("One, tw")), "o."], {
      plugins: [plugin("p", { "post-model-call": resume })],
    });
    expect((await ask("Count")).text).toBe("One, two.");
    expect(provider.requests[1].messages).toEqual([user("Count"), assistant("One, tw"), user("Go on")]);
    expect(await transcript()).toEqual([user("Count"), assistant("One, tw"), assistant("o.")]);
    expect(await runtime.conversations.history("c")).toHaveLength(4);
  });
});

describe("cancelling", () => {
  async function cancelAt(point, script, options) {
    const exits = [];
    const plugins = [
      ...(options.plugins ?? []),
      plugin("exits", { stop: (ctx) => void exits.push(ctx.exitReason) }),
    ];
    const session = await start([...script, "Next"], { ...options, plugins });
    const controller = new AbortController();
    const result = session.ask("Hi", { signal: controller.signal });
    await point.reached;
    controller.abort();
    const { exitReason, error } = await result;
    const transcript = await session.transcript();
    expect([exits, error]).toEqual([[exitReason], undefined]);
    expect((await session.ask()).text).toBe("Next");
    return { exitReason, last: transcript.at(-1).content };
  }

  test("before the turn begins calls no model", async () => {
    const { ask, provider, seen } = await start([]);
    expect((await ask("Hi", { signal: AbortSignal.abort() })).exitReason).toBe("aborted_pre_call");
    expect([provider.requests.length, seen("turn_started").length]).toEqual([0, 1]);
  });

  test("while a call's arguments stream keeps the text, and neither call nor result", async () => {
    const point = checkpoint();
    const streaming = (_, { onEvent }) => {
      onEvent({ type: "text_delta", text: "Let me" });
      return point.wait().then(() => toolCall("t"));
    };
    expect(await cancelAt(point, [streaming], {})).toEqual({
      exitReason: "aborted_via_error",
      last: [text("Let me")],
    });
  });

  test("at a gate runs no tool", async () => {
    const point = checkpoint();
    const options = { tools: [tool("t")], plugins: [plugin("gate", { "pre-tool-use": point.wait })] };
    expect(await cancelAt(point, [toolCall("t")], options)).toMatchObject({
      exitReason: "aborted_post_response",
      last: [{ content: "Not run: the turn was cancelled." }],
    });
  });

  test("during tools keeps finished results, vetted, and closes the rest", async () => {
    const point = checkpoint();
    const tools = [tool("slow", point.wait), tool("quick"), tool("later", undefined, { exclusive: true })];
    const vet = (ctx) => void (ctx.toolResponse.content += ctx.signal.aborted ? "" : " (vetted)");
    const options = { tools, plugins: [plugin("p", { "post-tool-use": vet })] };
    const { exitReason, last } = await cancelAt(point, [tools.map(({ name }) => toolCall(name))], options);
    expect([exitReason, ...last.map(({ content }) => content)]).toEqual([
      "aborted_during_tools",
      expect.stringContaining("may have run"),
      "quick done (vetted)",
      expect.stringMatching(/^Not run/),
    ]);
  });

  test("while a result is being vetted withholds it", async () => {
    const point = checkpoint();
    const options = { tools: [tool("t")], plugins: [plugin("p", { "post-tool-use": point.wait })] };
    expect((await cancelAt(point, [toolCall("t")], options)).last).toMatchObject([
      { content: expect.stringContaining("withheld") },
    ]);
  });
});

describe("a typed answer", () => {
  const output = z.object({ city: z.string().transform((city) => city.toUpperCase()) });

  test("is asked for again until it fits", async () => {
    const { ask, lastSent } = await start(["Paris", '{"city":5}', 'Here:\n```json\n{"city":"Paris"}\n```']);
    expect(await ask("Where?", { output })).toMatchObject({
      exitReason: "no_tool_calls",
      output: { city: "PARIS" },
    });
    expect(lastSent()[0].text).toMatch(/refused: city: .*JSON Schema/s);
  });

  test("fails after two retries", async () => {
    const { ask, provider } = await start(() => "No");
    const result = await ask("Where?", { output });
    expect([result.error.code, result.output, provider.requests.length]).toEqual([
      "output_invalid",
      undefined,
      3,
    ]);
  });
});
