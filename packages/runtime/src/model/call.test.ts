import { scriptedProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { memoryStore } from "../index.js";
import {
  assistant,
  cutOff,
  plugin,
  start,
  text,
  thinking,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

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
