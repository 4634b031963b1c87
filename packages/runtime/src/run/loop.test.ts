import { describe, expect, test } from "vitest";
import { memoryStore } from "../index.js";
import { assistant, plugin, start, text, thinking, tool, toolCall, user } from "../runtime.fixture.js";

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
