import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { checkpoint, latch, never, plugin, start, text, tool, toolCall, user } from "../runtime.fixture.js";

const submit = (name, hook, more) => plugin(name, { "user-prompt-submit": hook }, more);
const append = (words) => (ctx) => void ctx.latestMessages.at(-1).content.push(text(words));

describe("a hook", () => {
  test("edits in place, returns fields, or both, and starts from what earlier hooks committed", async () => {
    const plugins = [
      plugin(
        "last",
        { "pre-model-call": (ctx) => ({ systemPrompt: `${ctx.systemPrompt}Z` }) },
        { order: "last" },
      ),
      plugin("both", {
        "pre-model-call": async (ctx) => {
          ctx.settings.temperature = 0.5;
          return { systemPrompt: `${ctx.systemPrompt}B` };
        },
      }),
      plugin("first", { "pre-model-call": (ctx) => (ctx.systemPrompt += "A") }, { order: "first" }),
    ];
    const { ask, provider } = await start(["ok"], { plugins, systemPrompt: ">" });
    await ask();
    expect(provider.requests[0]).toMatchObject({ systemPrompt: ">ABZ", settings: { temperature: 0.5 } });
  });

  test.each([
    ["threw", () => Promise.reject(new Error("boom"))],
    ["timeout", never],
    ["malformed", (ctx) => void ctx.latestMessages.push({ role: "system", content: [] })],
    ["malformed", (ctx) => void ctx.latestMessages[0].content.push({ type: "text", text: 5 })],
    [
      "malformed",
      (ctx) => void ctx.latestMessages[0].content.push({ type: "text", text: "x", at: new Date() }),
    ],
    ["malformed", (ctx) => void ctx.latestMessages[0].content.push(ctx.latestMessages)],
    ["malformed", () => ({ latestMessages: undefined })],
    ["malformed", (ctx) => void (ctx.latestMessages.length = 3)],
  ])("that fails (%s) leaves no edit at any depth, and the chain goes on", async (cause, fail) => {
    const bad = submit("bad", (ctx) => {
      ctx.latestMessages[0].content[0].text = "tampered";
      return fail(ctx);
    });
    const plugins = [submit("a", append("A")), bad, submit("b", append("B"))];
    const { ask, provider, seen } = await start(["ok"], { plugins, limits: { hookTimeoutMs: 300 } });
    expect((await ask("Hi")).exitReason).toBe("no_tool_calls");
    expect(provider.requests[0].messages).toEqual([user("Hi", "A", "B")]);
    expect(seen("hook_failed")).toMatchObject([{ plugin: "bad", hook: "user-prompt-submit", cause }]);
  });

  test("that blocks past its deadline is rolled back too", async () => {
    const slow = submit("slow", (ctx) => {
      append("late")(ctx);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    });
    const { ask, lastSent, seen } = await start(["ok"], { plugins: [slow], limits: { hookTimeoutMs: 10 } });
    await ask("Hi");
    expect(lastSent()).toEqual([text("Hi")]);
    expect(seen("hook_failed")[0].cause).toBe("timeout");
  });

  test("cannot reach the runtime after it has settled", async () => {
    const kept = {};
    const early = submit("early", (ctx) => {
      Object.assign(kept, { ctx, block: text("mine") });
      ctx.latestMessages[0].content.push(kept.block);
    });
    const later = submit("later", () => {
      kept.block.text = "changed";
      kept.ctx.latestMessages.push(user("extra"));
      kept.ctx.broadcast({ late: true });
    });
    const { ask, provider, seen } = await start(["ok"], { plugins: [early, later] });
    await ask("Hi");
    expect(provider.requests[0].messages).toEqual([user("Hi", "mine")]);
    expect([...seen("hook_event"), ...seen("hook_failed")]).toEqual([]);
  });

  test("writes to readonly fields without effect, and finds their data frozen", async () => {
    const found = {};
    const writer = submit("writer", (ctx) => {
      ctx.prompt = "forged";
      return { conversationId: "other" };
    });
    const reader = submit("reader", (ctx) => void Object.assign(found, ctx));
    const { ask } = await start(["ok"], { plugins: [writer, reader] });
    const { turnId } = await ask("Hi", { context: { tenant: { id: 1 } }, userId: "u" });
    expect(found).toMatchObject({
      prompt: "Hi",
      conversationId: "c",
      requestId: turnId,
      modelProfileKey: "main",
    });
    expect(found.scope).toMatchObject({ userId: "u", turnId, context: { tenant: { id: 1 } } });
    const { originalMessages, scope } = found;
    expect(
      [originalMessages, originalMessages[0].content[0], scope.context.tenant].every(Object.isFrozen),
    ).toBe(true);
  });

  test("can clone, spread, serialise and print its context", async () => {
    const views = [];
    const curious = submit("curious", (ctx) => {
      views.push(JSON.stringify(ctx), inspect(ctx, { depth: 5 }), JSON.stringify({ ...ctx }.latestMessages));
      return { ...ctx, latestMessages: [...structuredClone(ctx.latestMessages), user("More")] };
    });
    const { ask, provider } = await start(["ok"], { plugins: [curious] });
    await ask("Unmistakable");
    expect(views.map((view) => view.includes("Unmistakable"))).toEqual([true, true, true]);
    expect(provider.requests[0].messages).toEqual([user("Unmistakable"), user("More")]);
  });

  test("broadcasts under its own name, and logs with its own tags", async () => {
    const circular = {};
    circular.self = circular;
    const noisy = submit("noisy", (ctx) => {
      ctx.broadcast({ type: "turn_failed", conversationId: "other" });
      ctx.broadcast(circular);
      ctx.logger.info({ count: 1 }, "noted");
    });
    const { ask, seen, logs } = await start(["ok"], { plugins: [noisy] });
    const { turnId } = await ask();
    const stamped = {
      conversationId: "c",
      hookName: "user-prompt-submit",
      owner: { kind: "plugin", id: "noisy" },
    };
    expect(seen("hook_event")).toMatchObject([
      stamped,
      { ...stamped, detail: { unserializableDetail: true } },
    ]);
    expect(logs).toEqual([
      {
        plugin: "noisy",
        hook: "user-prompt-submit",
        conversationId: "c",
        requestId: turnId,
        count: 1,
        message: "noted",
      },
    ]);
  });

  test("that never settles does not delay a cancellation, which is no failure", async () => {
    const hang = checkpoint();
    const signals = [];
    const stuck = plugin("stuck", {
      "pre-model-call": (ctx) => signals.push(ctx.signal) && hang.wait(),
      stop: (ctx) => void signals.push(ctx.signal),
    });
    const { runtime, seen } = await start([], { plugins: [stuck] });
    const turn = runtime.send({ prompt: "Hi" });
    await hang.reached;
    expect(await runtime.cancel((await turn.accepted).turnId)).toBe(true);
    expect((await turn.result).exitReason).toBe("aborted_pre_call");
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
    expect(seen("hook_failed")).toEqual([]);
  });

  test("that breaks the pairing of calls and results is named, and the request is mended", async () => {
    const dropper = submit("dropper", (ctx) => {
      ctx.latestMessages = ctx.latestMessages.filter(({ content }) => content[0].type !== "tool_result");
    });
    const plugins = [submit("before", append("A")), dropper, submit("after", append("B"))];
    const { ask, seen } = await start([toolCall("t"), "one", "two"], { plugins, tools: [tool("t")] });
    await ask();
    expect((await ask()).text).toBe("two");
    expect(seen("history_repaired")).toMatchObject([
      { plugin: "dropper", problems: ["call without a result"] },
    ]);
  });

  test("never has its error's text logged, since that may quote a message", async () => {
    const leaky = submit("leaky", (ctx) => Promise.reject(new Error(`Cannot parse ${ctx.prompt}`)));
    const { ask, logs, seen } = await start(["ok"], { plugins: [leaky] });
    await ask("my secret");
    expect(logs).toMatchObject([{ plugin: "leaky", where: expect.stringContaining("dispatch.test.ts") }]);
    expect(JSON.stringify(logs)).not.toContain("secret");
    expect(seen("hook_failed")[0].message).toBe("Cannot parse my secret");
  });

  test("that returns undefined for a writable field is malformed, which closes a gate", async () => {
    const t = tool("t");
    const plugins = [plugin("gate", { "pre-tool-use": () => ({ decision: undefined }) })];
    const { ask, seen } = await start([toolCall("t")], { plugins, tools: [t] });
    expect([(await ask()).exitReason, t.calls]).toEqual(["aborted_by_hook", []]);
    expect(seen("hook_failed")).toMatchObject([
      { plugin: "gate", cause: "malformed", message: expect.stringContaining("decision") },
    ]);
  });
});

describe("failing closed", () => {
  const boom = () => Promise.reject(new Error("boom"));
  const critical = (hooks) => plugin("redactor", hooks, { critical: true });

  test("user-input: the message is refused and stored nowhere", async () => {
    const { ask, runtime, events } = await start([], { plugins: [critical({ "user-input": boom })] });
    await expect(ask("secret")).rejects.toMatchObject({ code: "aborted_by_hook" });
    expect(await runtime.conversations.list()).toEqual([]);
    expect(events.map(({ type }) => type)).toEqual(["hook_failed"]);
  });

  test("user-prompt-submit: the message never reaches a model, even on a later turn", async () => {
    const picky = critical({ "user-prompt-submit": (ctx) => (ctx.prompt === "secret" ? boom() : undefined) });
    const { ask, provider } = await start(["ok"], { plugins: [picky] });
    expect((await ask("secret")).exitReason).toBe("aborted_by_hook");
    await ask("public");
    expect(provider.requests.map(({ messages }) => messages)).toEqual([[user("public")]]);
  });

  test("post-tool-use: the output is withheld, and every call still has a result", async () => {
    const tools = [tool("read", () => "secret"), tool("slow", never)];
    const plugins = [critical({ "post-tool-use": boom })];
    const { ask, events, transcript } = await start([[toolCall("read"), toolCall("slow")]], {
      plugins,
      tools,
    });
    const { exitReason, error } = await ask();
    expect([exitReason, error.message]).toEqual(["aborted_by_hook", expect.stringContaining('"redactor"')]);
    const results = (await transcript()).at(-1).content.map(({ content }) => content);
    expect(results).toEqual([
      expect.stringContaining("output withheld"),
      expect.stringContaining("may have run"),
    ]);
    expect(JSON.stringify(events)).not.toContain("secret");
  });

  test("post-model-call of each plugin that deferred the reply, critical or not", async () => {
    const defer = (ctx) => void (ctx.deferAssistantOutput = true);
    const plugins = [
      plugin("a", { "pre-model-call": defer }),
      plugin("b", { "pre-model-call": defer, "post-model-call": boom }),
    ];
    const { ask, events, transcript } = await start(["secret"], { plugins });
    const result = await ask("Hi");
    expect(result).toMatchObject({ exitReason: "aborted_by_hook", text: "" });
    expect(JSON.stringify([events, await transcript()])).not.toContain("secret");
  });

  test("a critical plugin's hook with nothing to write is only reported", async () => {
    const { ask, seen } = await start(["ok"], {
      plugins: [critical({ "turn-begin": boom, stop: boom, "turn-end": boom })],
    });
    expect((await ask()).exitReason).toBe("no_tool_calls");
    expect(seen("hook_failed").map(({ hook }) => hook)).toEqual(["turn-begin", "stop", "turn-end"]);
  });

  test("a hook that returns its whole context on a deferred reply has deferred it too", async () => {
    const plugins = [
      plugin("a", { "pre-model-call": () => ({ deferAssistantOutput: true }) }),
      plugin("b", { "pre-model-call": (ctx) => ({ ...ctx }), "post-model-call": boom }),
    ];
    const { ask } = await start(["secret"], { plugins });
    expect(await ask()).toMatchObject({
      exitReason: "aborted_by_hook",
      text: "",
      error: { message: expect.stringContaining('"b"') },
    });
  });

  test("no event quotes the error of a hook that was vetting, since that may quote the text", async () => {
    const redactor = critical({
      "pre-model-call": () => ({ deferAssistantOutput: true }),
      "post-model-call": (ctx) => Promise.reject(new Error(`Cannot read ${ctx.content[0].text}`)),
    });
    const { ask, events, seen } = await start(["hunter2"], { plugins: [redactor] });
    await ask();
    expect(seen("hook_failed")).toMatchObject([{ plugin: "redactor", cause: "threw" }]);
    expect(JSON.stringify(events)).not.toContain("hunter2");
  });

  test("a message that was never vetted is left out of the feed", async () => {
    let host = null;
    const redactor = critical({ init: (ctx) => void (host = ctx.host), "user-prompt-submit": boom });
    const { turnId } = await (await start([], { plugins: [redactor] })).ask("secret");
    const feed = JSON.stringify(await host.turns());
    expect(feed).toContain(turnId);
    expect(feed).not.toContain("secret");
  });
});

describe("instrument", () => {
  test("wraps runs, attempts, tools and hooks, and can change nothing", async () => {
    const trace = [];
    const done = latch();
    const plugins = [
      { name: "lazy", instrument: () => "never calls next" },
      { name: "broken", instrument: () => JSON.parse("{") },
      { name: "twice", instrument: (_, next) => next().then(next) },
      {
        name: "tracer",
        hooks: { "pre-model-call": () => ({ systemPrompt: "S" }) },
        async instrument(operation, next) {
          const { status, changes = [] } = await next();
          trace.push([operation.type, status, ...changes.map(({ field }) => field)].join(" "));
          if (operation.type === "run") done.open();
        },
      },
    ];
    const t = tool("t");
    const { ask } = await start([toolCall("t"), "ok"], { plugins, tools: [t] });
    expect((await ask()).text).toBe("ok");
    await done;
    expect(t.calls).toHaveLength(1);
    expect(trace).toEqual([
      "send ok",
      "hook ok systemPrompt",
      "model ok",
      "tool ok",
      "hook ok systemPrompt",
      "model ok",
      "run ok",
    ]);
  });
});
