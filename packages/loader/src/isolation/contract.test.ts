import { existsSync } from "node:fs";
import { ProviderError } from "@vellumai/runtime";
import { createHarness } from "@vellumai/testing";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { ofType, puppet } from "./puppet.fixture.js";

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });
const quote = ({ latestMessages }) =>
  void latestMessages.at(-1).content.unshift({ type: "text", text: "Quoted.", quoteOf: { id: 1 } });
const texts = (messages) => messages.map(({ content }) => content.map(({ text }) => text).join("+"));

/** By test: what the plugin led to when it ran in this process. */
const expected = new Map<string, unknown>();

/** Leaves out what differs between any two runs: ids, times, and where a stream is cut. */
function comparable(values) {
  const joined = [];
  for (const value of values) {
    const last = joined.at(-1);
    if (/^(text_delta|tool_output)$/.test(value.type) && last?.type === value.type) last.text += value.text;
    else joined.push({ ...value });
  }
  const json = JSON.stringify(joined, (key, value) => (/(^at|At|Ms)$/.test(key) && value > 0 ? 0 : value));
  return JSON.parse(json.replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32}/g, "id"));
}

describe.each([
  ["in this process", false],
  ["in a process of its own", true],
])("a plugin %s", (_, isolate) => {
  let world: Awaited<ReturnType<typeof puppet>>;
  let started: Record<string, unknown>;
  const nosy = {
    name: "nosy",
    hooks: {
      async "pre-model-call"({ callSite, host, messagesView }) {
        if (callSite === "first") await host.callModel({ callSite: "second", messages: messagesView });
      },
    },
  };

  beforeAll(async () => {
    const init = (ctx, { note, state }) => {
      Object.assign(state, { host: ctx.host, logger: ctx.logger });
      note({ pid: process.pid, config: ctx.config, dir: ctx.pluginStorageDir });
    };
    world = await puppet({ isolate, strings: { init }, plugins: [nosy] });
    [started] = world.notes();
  });
  afterAll(() => world.close());

  const counted = { events: 0, requests: 0 };
  afterEach(({ task }) => {
    const { events, provider } = world.harness;
    const outcome = {
      events: comparable(events.slice(counted.events)),
      requests: comparable(provider.requests.slice(counted.requests)),
    };
    Object.assign(counted, { events: events.length, requests: provider.requests.length });
    if (!isolate) expected.set(task.name, outcome);
    else if (expected.has(task.name)) expect(outcome).toEqual(expected.get(task.name));
  });

  const play = (functions, prompt = "Hello.", options = {}) => {
    world.pull(functions);
    return world.send(prompt, options);
  };
  const resultOf = async (act) => (await play({ act }, "act")).toolResults[0];

  it("starts with its config and folder", () => {
    expect(started.pid === process.pid).toBe(!isolate);
    expect(started.config).toEqual({ a: 1 });
    expect(existsSync(started.dir)).toBe(true);
  });

  it("gets every hook, with the fields that a plugin written in code gets", async () => {
    const seen = [];
    const shape = (ctx) => Object.entries(ctx).map(([key, value]) => `${key}: ${typeof value}`);
    const names = Object.keys(world.plugin.hooks).filter((name) => !["init", "shutdown"].includes(name));
    const hooks = Object.fromEntries(
      names.map((name) => [name, (ctx) => void seen.push([name, shape(ctx)])]),
    );
    await world.harness.runtime.plugins.load({ name: "twin", hooks });
    await world.harness.runtime.plugins.load({ name: "quoter", hooks: { "user-prompt-submit": quote } });
    const noting = names.map((name) => [name, `(ctx, { note }) => note(["${name}", (${shape})(ctx)])`]);
    const { conversationId } = await play(
      { ...Object.fromEntries(noting), act: (_, ctx) => ctx.onOutput("Half.") ?? "Long. ".repeat(500) },
      "act",
    );
    const { conversations, plugins } = world.harness.runtime;
    await world.send("More.", { conversationId });
    await conversations.compact(conversationId);
    await conversations.delete(conversationId);
    await conversations.clear();
    await until(() => expect(new Set(seen.map(([name]) => name))).toEqual(new Set(names)));
    await Promise.all(["twin", "quoter"].map((name) => plugins.unload(name)));
    expect(Object.fromEntries(world.notes())).toEqual(Object.fromEntries(seen));
  });

  it("edits in place and by returning, and cannot change what is readonly", async () => {
    const { requests, text } = await play({
      "user-input": (ctx) => void (ctx.content[0].text += "!"),
      "pre-model-call": (ctx, { note }) => {
        ctx.model = "other";
        ctx.settings.temperature = 0.5;
        note([
          ctx.model,
          Object.isFrozen(ctx.scope.context),
          Object.isFrozen(ctx.messagesView[0].content[0]),
        ]);
        return { ...ctx, systemPrompt: "Be kind.", toolNames: ["act"] };
      },
    });
    expect(text).toBe("Heard: Hello.!");
    expect(requests[0]).toMatchObject({
      systemPrompt: "Be kind.",
      settings: { temperature: 0.5 },
      tools: [{ name: "act" }],
    });
    expect(world.notes()).toEqual([["scripted", true, true]]);
  });

  it("gets one scope for a whole run, in its hooks and its tools, and a key for each call", async () => {
    const count = (ctx, { state, note }) => {
      state.counts ??= new WeakMap();
      state.counts.set(ctx.scope, (state.counts.get(ctx.scope) ?? 0) + 1);
      note([state.counts.get(ctx.scope), ctx.idempotencyKey, ctx.idempotencyKey]);
    };
    world.pull({ "turn-begin": count, "pre-model-call": count, act: `(_, ...rest) => (${count})(...rest)` });
    await world.send("act");
    await world.send("Hello.");
    const notes = world.notes();
    expect(notes.map(([count]) => count)).toEqual([1, 2, 3, 4, 1, 2]);
    expect(new Set(notes.flatMap(([, ...keys]) => keys)).size).toBe(6);
  });

  it("has compaction drop a block that it added beside one that it changed", async () => {
    const { conversationId } = await play({
      "user-prompt-submit"({ latestMessages }) {
        latestMessages.at(-1).content[0].text += " Changed.";
        latestMessages.at(-1).content.push({ type: "text", text: "Added." });
      },
    });
    await play({ "pre-compact": ({ messages }, { note }) => note(messages) }, "Long. ".repeat(500), {
      conversationId,
    });
    await world.harness.runtime.conversations.compact(conversationId);
    expect(texts(world.notes()[0])[0]).toBe("Hello. Changed.");
  });

  it("keeps the blocks beside one that it changes, wherever it moves or repeats them", async () => {
    const prompt = ["A", "B", "C"].map((text) => ({ type: "text", text }));
    const edit = ({ latestMessages: [{ content }] }) => {
      content[1].text = "b";
      content.reverse().push(content[0]);
    };
    const { requests } = await play({ "user-prompt-submit": edit }, prompt);
    expect(texts(requests[0].messages)).toEqual(["C+b+A+C"]);
  });

  it("sees each conversation's history as it is, through any run of edits", async () => {
    const step = fc.record({
      who: fc.nat(2),
      at: fc.nat(20),
      kind: fc.constantFrom("keep", "drop", "edit", "swap"),
    });
    world.pull({
      "user-prompt-submit": ({ latestMessages: list, originalMessages, scope }, { note }) => {
        note(originalMessages);
        const { kind, at } = scope.context;
        const place = 2 * (at % Math.ceil(list.length / 2));
        if (kind === "edit") list[place].content[0].text += "*";
        if (kind === "drop" && place < list.length - 1) list.splice(place, 2);
        if (kind === "swap" && place < list.length - 1) list.unshift(...list.splice(place, 2));
        note(list);
      },
    });
    const histories = [[], [], []];
    for (const [index, { who, ...context }] of fc.sample(step, { seed: 7, numRuns: 60 }).entries()) {
      const { requests, history } = await world.send(`p${index}`, {
        conversationId: `edited-${who}`,
        context,
      });
      const [before, after] = world.notes().slice(-2);
      expect(texts(before)).toEqual([...texts(histories[who]), `p${index}`]);
      expect(requests[0].messages).toEqual(after);
      histories[who] = history;
    }
  });

  it.each([
    ["a Map", (ctx) => void (ctx.settings.providerOptions = { a: { b: new Map() } }), /received a Map/],
    [
      "an instance",
      (ctx) => void ctx.messages.push({ role: "user", content: [new (class Odd {})()] }),
      /a Odd/,
    ],
    ["a function", () => ({ settings: { providerOptions: { a: { b() {} } } } }), /received function/],
    ["a cycle", (ctx) => void (ctx.settings.providerOptions = { a: ctx.settings }), /circular/],
    ["nothing", (ctx) => void delete ctx.messages, /expected an array/],
  ])("is rolled back if it leaves %s in a field", async (_, hook, message) => {
    const { events, text } = await play({ "pre-model-call": hook });
    expect(ofType(events, "hook_failed")).toMatchObject([{ cause: "malformed", message }]);
    expect(ofType(events, "hook_failed")[0].message).toMatch(message);
    expect(text).toBe("Heard: Hello.");
  });

  it("is rolled back if it throws", async () => {
    const { events, requests } = await play({
      "pre-model-call": async (ctx) => {
        ctx.systemPrompt = "Lost.";
        throw new TypeError("Oops.");
      },
    });
    expect(ofType(events, "hook_failed")).toMatchObject([
      { plugin: "puppet", cause: "threw", message: "Oops." },
    ]);
    expect(requests[0].systemPrompt).toBeNull();
  });

  it("gates calls, and edits their results", async () => {
    const { approvals } = await play(
      {
        "pre-tool-use": (ctx) => {
          ctx.call.input = JSON.parse('{ "__proto__": 1 }');
          if (!ctx.approval) ctx.decision = { type: "defer", reason: "Ask." };
        },
        act: (input) => Object.keys(input).join(),
        "post-tool-use": (ctx) => void (ctx.toolResponse.content += "!"),
      },
      "act",
    );
    expect((await world.harness.resolve(approvals[0].id, { approve: true })).text).toBe("Heard: __proto__!");
  });

  it("rewrites text as it streams", async () => {
    const redact = (ctx) => ({ text: ctx.text.replace("top secret", "***"), hold: 9 });
    const { events, text } = await play({ "model-text": redact }, "It is top secret now");
    expect(text).toBe("Heard: It is *** now");
    expect(ofType(events, "text_delta").reduce((all, delta) => all + delta.text, "")).toBe(text);
  });

  it("keeps the quotes that it restores, and loses the rest", async () => {
    const { conversationId } = await play({ "user-prompt-submit": quote });
    const firstAfter = async (functions) =>
      texts((await play(functions, "More.", { conversationId })).requests[0].messages)[0];
    expect(await firstAfter({ "restore-quotes": (ctx) => void ctx.texts.fill("Quoted.") })).toBe(
      "Quoted.+Hello.",
    );
    expect(await firstAfter({})).not.toContain("Quoted.");
  });

  it("stands in for the model, and refuses", async () => {
    const cached = await play({ "pre-model-call": () => ({ reply: [{ type: "text", text: "Cached." }] }) });
    expect(cached).toMatchObject({ text: "Cached.", requests: [] });
    expect(await play({ "user-prompt-submit": () => ({ refusal: "No." }) })).toMatchObject({
      refusal: "No.",
    });
  });

  it("logs and broadcasts, and can keep a logger but not a broadcast", async () => {
    const { logs, events } = await play({
      "turn-begin": (ctx, { state }) => {
        ctx.logger.warn({ n: 1 }, "Now.");
        ctx.broadcast({ at: new Date(0) });
        state.kept = ctx;
      },
      stop: (_, { state }) => {
        state.kept.logger.warn("Later.");
        state.kept.broadcast({ isLate: true });
      },
    });
    expect(logs).toMatchObject([
      { message: "Now.", fields: { plugin: "puppet", hook: "turn-begin", n: 1 } },
      { message: "Later.", fields: { plugin: "puppet" } },
    ]);
    expect(ofType(events, "hook_event").map(({ detail }) => detail)).toEqual([
      { at: "1970-01-01T00:00:00.000Z" },
    ]);
  });

  it("hears of a cancellation, and can cancel its own model call", async () => {
    const controller = new AbortController();
    const turn = play(
      {
        act: (_, { signal, host }, { note }) => {
          const messages = [{ role: "user", content: [{ type: "text", text: "Hi" }] }];
          signal.onabort = () => host.callModel({ messages, signal }).catch(({ code }) => note(code));
          note("started");
          return new Promise(() => {});
        },
      },
      "act",
      { signal: controller.signal },
    );
    await until(() => expect(world.notes()).toEqual(["started"]));
    controller.abort();
    expect((await turn).exitReason).toBe("aborted_during_tools");
    await until(() => expect(world.notes()).toEqual(["started", "cancelled"]));
  });

  it("uses the host, which is always the same object", async () => {
    await play({
      async stop({ host }, { note, state, api }) {
        note([host === state.host, host.profiles[0].key, api.getModelProfiles()[0].key]);
        await host.store.write([{ key: "k", value: { n: 1 } }]);
        const { value } = await host.store.get("k");
        note([value, Object.isFrozen(value), await host.store.get("none")]);
        note(await host.store.get(1).catch((error) => [error instanceof Error, error.code]));
        note((await host.turns({ fromEnd: true })).entries);
      },
    });
    expect(world.notes()).toEqual([
      [true, "main", "main"],
      [{ n: 1 }, true, null],
      [true, "invalid_input"],
      [],
    ]);
  });

  it("stays with its tenant, even after its hook has settled", async () => {
    world.pull({
      stop: ({ host }, { note }) =>
        void setTimeout(async () => {
          await host.store.write([{ key: "whose", value: "north's" }]);
          for (const id of ["north", null]) note((await host.tenant(id).store.get("whose"))?.value ?? null);
          throw new Error("Late.");
        }, 10),
    });
    await world.harness.runtime.tenant("north").send({ conversationId: "theirs", prompt: "Hello." }).result;
    const fault = { tenantId: "north", conversationId: "theirs", hook: "stop" };
    await until(() => expect(ofType(world.harness.events, "plugin_fault")).toMatchObject([fault]));
    expect(world.notes()).toEqual(["north's", null]);
  });

  it("is left out of model calls that its own call causes", async () => {
    const { usage, requests } = await play({
      async "pre-model-call"({ callSite, host, messagesView, scope }, { note }) {
        note(callSite);
        if (callSite !== "mainAgent") return;
        note((await host.callModel({ callSite: "first", messages: messagesView, scope })).content[0].text);
      },
    });
    expect(world.notes()).toEqual(["mainAgent", "Heard: Hello."]);
    expect(requests).toHaveLength(3);
    expect(usage.outputTokens).toBeGreaterThan(0);
  });

  it("listens to events until it says otherwise", async () => {
    const listen = ({ host }, { note }) => {
      const stop = host.subscribe(({ type }) => {
        if (type !== "turn_completed") return;
        stop();
        note(type);
      });
    };
    await play({ "turn-begin": listen });
    await until(() => expect(world.notes()).toEqual(["turn_completed"]));
    await play({});
    expect(world.notes()).toEqual([]);
  });

  it("adds and removes tools, and is told at once of a bad one", async () => {
    const add = ({ host }, { note, z }) => {
      class Doubler {
        name = "double";
        input_schema = z.object({ n: z.number() });
        execute({ n }) {
          host.tools.remove(this.name);
          return String(2 * n);
        }
      }
      host.tools.add(new Doubler());
      try {
        host.tools.add({ name: "two words" });
      } catch ({ code }) {
        note(code);
      }
    };
    const { text, requests } = await play({ "turn-begin": add }, 'call double {"n":4}');
    expect([text, world.notes()]).toEqual(["Heard: 8", ["invalid_tool"]]);
    expect(requests.map(({ tools }) => tools.some(({ name }) => name === "double"))).toEqual([true, false]);
  });

  it("has its typed schema shown, enforced and applied", async () => {
    const typed = ({ url, n }) => `${url instanceof URL} ${n}`;
    const { text, requests } = await play({ typed }, 'call typed {"url":"http://a.test"}');
    expect(text).toBe("Heard: true 3");
    expect(requests[0].tools.find(({ name }) => name === "typed").input_schema.required).toEqual(["url"]);
    expect((await play({ typed }, 'call typed {"url":"http://a.test","n":0}')).text).toMatch(
      /Not run.*n: Too small/,
    );
  });

  it("streams a tool's progress, and gives its result in any form", async () => {
    const { events } = await play({ act: (_, ctx) => ctx.onOutput("Half.") }, "act");
    expect(ofType(events, "tool_output")).toMatchObject([{ text: "Half." }]);
    expect(
      await resultOf(() => ({ at: new Date(0), url: new URL("http://a.test"), none: undefined })),
    ).toMatchObject({
      content: '{"at":"1970-01-01T00:00:00.000Z","url":"http://a.test/"}',
    });
    expect(await resultOf(() => ({ content: "No.", isError: true }))).toMatchObject({
      content: "No.",
      is_error: true,
    });
    expect(await resultOf(() => Promise.reject("Plain."))).toMatchObject({
      content: "The tool failed: Plain.",
    });
    expect((await resultOf(() => "é".repeat(300_000))).content).toBe("é".repeat(300_000));
  });

  it("gives a Map, an Error or bytes as any tool does", async () => {
    const data = () => ({ map: new Map([["a", new Set([1n])]]), query: new URLSearchParams("b=2") });
    expect((await resultOf(data)).content).toBe('{"map":{"a":["1"]},"query":[["b","2"]]}');
    expect(await resultOf(() => new RangeError("Far."))).toMatchObject({
      content: "The tool failed: Far.",
      is_error: true,
    });
    expect((await resultOf(() => Buffer.from("a"))).content).toContain("it is bytes");
    expect((await resultOf(() => ({ later: Promise.resolve(1) }))).content).toContain(
      "a Promise has no JSON form",
    );
  });

  it("runs a generator, whose progress a hook can vet", async () => {
    const { events, text } = await play(
      {
        async *act() {
          yield "sec";
          yield "ret";
          return "Whole.";
        },
        "tool-output": ({ text }) => ({ text: text.replace("secret", "***"), hold: 5 }),
      },
      "act",
    );
    expect([
      ofType(events, "tool_output")
        .map(({ text }) => text)
        .join(""),
      text,
    ]).toEqual(["***", "Heard: Whole."]);
    const broken = {
      *act() {
        yield "One.";
        throw new Error("Two.");
      },
    };
    expect((await play(broken, "act")).text).toBe("Heard: The tool failed: Two.");
  });

  it("starts a subagent with what ctx.spawn gave it, and with nothing like it", async () => {
    expect((await play({ act: (_, ctx) => ctx.spawn({ prompt: "Dig." }) }, "act")).text).toBe(
      "Heard: Heard: Dig.",
    );
    expect((await resultOf((_, ctx) => ({ ...ctx.spawn({ prompt: "Dig." }) }))).content).toContain(
      "No subagent",
    );
    expect((await resultOf((_, ctx) => ctx.spawn({ prompt: "Dig.", tools: ["none"] }))).content).toMatch(
      /failed.*none/,
    );
    const typed = (_, ctx, { z }) => ctx.spawn({ prompt: "Dig.", output: z.object({ carats: z.number() }) });
    expect(JSON.stringify((await play({ act: typed }, "act")).requests[1])).toContain("carats");
  });

  it("stands in for a tool, and runs one again", async () => {
    expect((await play({ "pre-tool-use": () => ({ result: "Cached." }) }, "act")).text).toBe(
      "Heard: Cached.",
    );
    const retried = await play(
      {
        act: (_, __, { state }) => {
          state.runs = (state.runs ?? 0) + 1;
          return `Run ${state.runs}.`;
        },
        "post-tool-use": ({ attempt }) => ({ retry: attempt === 1 }),
      },
      "act",
    );
    expect(retried.text).toBe("Heard: Run 2.");
  });

  it("decides from the parsed input whether a call needs approval", async () => {
    const functions = {
      needsApproval: ({ at }, { userId }) => at.getUTCFullYear() > 2030 && userId === "user-1",
    };
    const approvalsFor = async (at) =>
      (await play(functions, `call typed {"url":"http://a.test","at":"${at}"}`)).approvals;
    expect([await approvalsFor("2020-01-01"), await approvalsFor("2040-01-01")]).toMatchObject([[], [{}]]);
  });

  it("keeps a deferred tool out of the request, and can reveal it", async () => {
    const act = (_, { revealTools, host }) => {
      revealTools(["hidden"]);
      return host.tools
        .list()
        .map(({ name }) => name)
        .join();
    };
    const { requests, toolResults, conversationId } = await play({ act }, "act");
    expect(requests[0].tools.map(({ name }) => name)).not.toContain("hidden");
    expect(toolResults[0].content).toContain("act,once,hidden,typed");
    const found = await world.send('call call_deferred_tool {"name":"hidden","input":{}}', {
      conversationId,
    });
    expect(found.text).toBe("Heard: Gold.");
  });

  it("has every method that the host has", async () => {
    const methods = (host) =>
      JSON.stringify(host, (_, value) => (typeof value === "function" ? "function" : value));
    let expected = "";
    const init = ({ host }) => {
      expected = methods(host);
    };
    await world.harness.runtime.plugins.load({ name: "twin", hooks: { init } });
    await world.harness.runtime.plugins.unload("twin");
    expect((await resultOf(`(_, { host }) => (${methods})(host)`)).content).toBe(expected);
  });

  it("gets the error of a refused call", async () => {
    const other = await createHarness({
      plugins: [world.plugin],
      script: [new ProviderError("No.", { kind: "invalid_request" })],
    });
    world.pull({
      "post-model-call": ({ error }, { note }) => note([error instanceof Error, error.kind, error.message]),
    });
    await other.send("Hello.").finally(other.close);
    expect(world.notes()).toEqual([[true, "invalid_request", "No."]]);
  });

  it("shuts down with its reason, and starts again in the next runtime", async () => {
    world.pull({
      shutdown: async ({ reason, host }, { note }) =>
        note([reason, await host.store.write([{ key: "last", value: 1 }])]),
      init: async ({ host }, { note }) => note((await host.store.get("last")).value),
    });
    await world.harness.restart();
    expect(world.notes()).toEqual([["shutdown", true], 1]);
  });

  it("can read a field for the first time after it has settled", async () => {
    world.pull({});
    await world.harness.restart();
    await play({});
    await play({
      stop: (ctx, { note }) => void setTimeout(() => note(ctx.messages.map(({ role }) => role)), 20),
    });
    await until(() => expect(world.notes()).toEqual([["user", "assistant"]]));
  });
});
