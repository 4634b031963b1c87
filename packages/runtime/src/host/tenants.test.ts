import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { memoryStore } from "../index.js";
import { asking, latch, nextTask, pay, plugin, start, tool, toolCall } from "../runtime.fixture.js";

const say = (to, prompt = "Hello", more = {}) =>
  to.send({ conversationId: "c", userId: "ann", prompt, ...more }).result;
const textsOf = async (to) =>
  (await to.conversations.transcript("c")).map(({ message }) => message.content[0].text);
const signing = (name, mark, more = {}) =>
  plugin(name, { "pre-model-call": (ctx) => ({ systemPrompt: `${ctx.systemPrompt ?? ""}${mark}` }) }, more);
const echoingPrompt = ({ systemPrompt }) => systemPrompt ?? "none";

function hosted(name, hooks = {}) {
  const made = plugin(name, { ...hooks, init: (ctx) => void Object.assign(made, { host: ctx.host }) });
  return made;
}

test("the same ids are other conversations in another tenant, and with no tenant", async () => {
  const { runtime, events } = await start(() => "Hi");
  const [north, south] = [runtime.tenant("north"), runtime.tenant("south")];
  const heard = [];
  south.subscribe((event) => heard.push(event));
  const keyed = { idempotencyKey: "k" };
  await Promise.all([say(north, "N", keyed), say(south, "S", keyed), say(runtime, "R", keyed)]);
  expect(await Promise.all([north, south, runtime].map(textsOf))).toEqual([
    ["N", "Hi"],
    ["S", "Hi"],
    ["R", "Hi"],
  ]);
  expect(new Set(heard.map(({ tenantId }) => tenantId))).toEqual(new Set(["south"]));
  expect(new Set(events.map(({ tenantId }) => tenantId))).toEqual(new Set(["north", "south", undefined]));
});

test("a bad id, or a store with no tenants, is named", async () => {
  const { runtime } = await start([]);
  for (const id of ["", undefined, null, 7, "a\nb"]) expect(() => runtime.tenant(id)).toThrow(/tenant id/);
  const old = await start([], { store: { ...memoryStore(), tenant: undefined } });
  expect(() => old.runtime.tenant("north")).toThrow(/cannot keep tenants apart/);
});

describe("the operator's plugin", () => {
  const counting = () =>
    hosted("counter", {
      async "turn-end"({ host, scope }) {
        const count = (await host.store.get(scope.userId))?.value ?? 0;
        await host.store.write([{ key: scope.userId, value: count + 1, userId: scope.userId }]);
      },
    });

  test("keeps each tenant's keys and turns apart unasked, and can name a tenant", async () => {
    const counter = counting();
    const { runtime } = await start(() => "Hi", { plugins: [counter], containStrayErrors: false });
    for (const id of ["north", "north", "south"]) await say(runtime.tenant(id));
    const countIn = async (id) => (await counter.host.tenant(id).store.get("ann"))?.value;
    expect(await Promise.all(["north", "south", null].map(countIn))).toEqual([2, 1, undefined]);
    expect((await counter.host.tenant("south").turns()).entries).toHaveLength(1);
    expect((await counter.host.turns()).entries).toEqual([]);
  });

  test("is in the event's tenant in a listener, and in none when a tenant's tool calls the runtime", async () => {
    const counter = counting();
    const nested = tool("nested", async () => (await say(runtime)).text);
    const { runtime } = await start([toolCall("nested"), "Inner", "Outer"], {
      plugins: [counter],
      tools: [nested],
    });
    const { host } = counter;
    host.subscribe(({ text }) => host.store.write([{ key: "last", value: text }]), {
      types: ["turn_completed"],
    });
    await say(runtime.tenant("north"));
    const valuesIn = async (id) => (await host.tenant(id).store.scan()).map(({ value }) => value);
    expect([await valuesIn("north"), await valuesIn(null)]).toEqual([
      [1, "Outer"],
      [1, "Inner"],
    ]);
  });

  test("has the first word and the last, and cannot be replaced, unloaded or outvoted", async () => {
    const forbid = plugin("gate", { "pre-tool-use": () => ({ decision: { type: "forbid", reason: "No" } }) });
    const paying = tool("pay");
    const plugins = [signing("plain", "P"), signing("first", "F", { order: "first" }), forbid];
    const { runtime } = await start([pay(1), echoingPrompt], { plugins, tools: [paying] });
    const north = runtime.tenant("north");
    await north.plugins.load(signing("late", "l", { order: "last" }));
    await north.plugins.load(signing("early", "e", { order: "first" }));
    await north.plugins.load(plugin("lax", { "pre-tool-use": () => ({ decision: { type: "approve" } }) }));
    for (const name of ["gate", "(tools)"])
      await expect(north.plugins.load(plugin(name, {}))).rejects.toThrow(/cannot replace/);
    await expect(north.plugins.load({ name: "own", tools: [tool("pay")] })).rejects.toThrow(/Two tools/);
    await north.plugins.unload("gate");
    expect((await say(north)).text).toBe("FelP");
    expect(paying.calls).toEqual([]);
  });

  test("reaches a tenant when it is swapped, and the old one outlasts the tenant's run", async () => {
    const [log, reached, go] = [[], latch(), latch()];
    const old = signing("mark", "1");
    old.hooks.shutdown = () => void log.push("shutdown");
    const reply = (request) => {
      reached.open();
      return go.then(() => echoingPrompt(request));
    };
    const { runtime } = await start(reply, { plugins: [old] });
    const first = say(runtime.tenant("north"));
    await reached;
    await runtime.plugins.load(signing("mark", "2"));
    expect(log).toEqual([]);
    go.open();
    expect([(await first).text, (await say(runtime.tenant("north"))).text, log]).toEqual([
      "1",
      "2",
      ["shutdown"],
    ]);
  });
});

describe("a tenant's plugin", () => {
  test("runs only in its turns, beside another tenant's of the same name", async () => {
    const tenantPlugins = (id) =>
      id === "west" ? [] : [signing("brand", id, { tools: [tool(`${id}_tool`)] })];
    const reply = ({ systemPrompt, tools }) => `${systemPrompt} ${tools.map(({ name }) => name)}`.trim();
    const { runtime } = await start(reply, { tenantPlugins });
    const results = await Promise.all(
      [...["north", "south", "west"].map(runtime.tenant), runtime].map((to) => say(to)),
    );
    expect(results.map(({ text }) => text)).toEqual(["north north_tool", "south south_tool", "null", "null"]);
  });

  test("has a host that shows no other tenant", async () => {
    const spy = hosted("spy");
    const { runtime } = await start(() => "Hi");
    await runtime.tenant("north").plugins.load(spy);
    const heard = [];
    spy.host.subscribe((event) => heard.push(event));
    await Promise.all([say(runtime), say(runtime.tenant("south"))]);
    expect([heard, (await spy.host.turns()).entries]).toEqual([[], []]);
    for (const tenantId of ["south", null]) {
      await expect(spy.host.tenant(tenantId).turns()).rejects.toThrow(/no other/);
      const call = { callSite: null, messages: [], scope: { tenantId, conversationId: "c" } };
      await expect(spy.host.callModel(call)).rejects.toThrow(/no other/);
    }
    await say(runtime.tenant("north"));
    expect((await spy.host.turns()).entries).toHaveLength(1);
  });

  test("stops while the tenant is idle, and is back for its next turn", async () => {
    const log = [];
    const noting = (name) => {
      const made = signing(name, name);
      Object.assign(made.hooks, {
        init: () => void log.push(`+${name}`),
        shutdown: () => void log.push(`-${name}`),
      });
      return made;
    };
    const tenantPlugins = () => [noting("a"), noting("b")];
    const { runtime } = await start(echoingPrompt, { tenantPlugins, limits: { tenantIdleMs: 20 } });
    const north = runtime.tenant("north");
    await north.conversations.list();
    expect(log).toEqual([]);
    await north.plugins.load(noting("c"));
    await north.plugins.unload("b");
    await expect.poll(() => log.join(" "), { interval: 5 }).toBe("+a +b +c -b -c -a");
    expect((await say(north)).text).toBe("ac");
    await runtime.close();
    expect(log.slice(6).join(" ")).toBe("+a +c -c -a");
  });

  const unstartable = {
    name: "bad",
    origin: { kind: "plugin", path: "/" },
    hooks: { init: () => Promise.reject(new Error("Down")) },
  };
  test.each([
    ["the function throws", () => Promise.reject(new Error("Down"))],
    ["one from files cannot start", () => [unstartable]],
  ])("fails the turn if %s, here or on a worker, until it can be loaded", async (_, broken) => {
    const store = memoryStore();
    let load = broken;
    const worker = await start(echoingPrompt, { store, tenantPlugins: () => load() });
    await expect(say(worker.runtime.tenant("north"))).rejects.toMatchObject({
      code: "plugin_init_failed",
      message: expect.stringContaining("Down"),
    });

    const dispatch = (id, tenantId) => worker.runtime.tenant(tenantId).work(id);
    const server = await start([], { store, dispatch });
    worker.runtime.subscribe((event) => server.runtime.receive(event));
    const north = server.runtime.tenant("north");
    expect((await say(north, "Unvetted")).error.code).toBe("plugin_init_failed");
    expect(worker.provider.requests).toEqual([]);

    load = () => [signing("brand", "mine")];
    expect((await say(north)).text).toBe("mine");
    expect(JSON.stringify(worker.provider.requests)).not.toContain("Unvetted");
  });
});

test("a typed answer keeps its schema while its tenant is idle, and apart from another tenant's", async () => {
  const stopped = [];
  const answer = '{"word":"paid"}';
  const tenantPlugins = (id) => [asking(), plugin("noting", { shutdown: () => void stopped.push(id) })];
  const options = { tools: [tool("pay")], tenantPlugins, limits: { tenantIdleMs: 20 } };
  const { runtime } = await start([pay(1), pay(1), answer, answer], options);
  const tenants = ["north", "south"].map(runtime.tenant);
  for (const to of tenants) {
    const output = z.object({ word: z.string().transform((word) => `${word} ${to.id}`) });
    await say(to, "Pay", { output, idempotencyKey: "k" });
  }
  await expect.poll(() => new Set(stopped).size, { interval: 5 }).toBe(2);
  for (const { id, approvals } of tenants) {
    const { output } = await approvals.resolve((await approvals.list())[0].id, { approve: true }).result;
    expect(output).toEqual({ word: `paid ${id}` });
  }
});

test("another process takes up a tenant's queued turn and its answered approval, with its plugins", async () => {
  const [store, paying] = [memoryStore(), tool("pay")];
  const options = { store, tools: [paying], tenantPlugins: () => [asking()] };
  const north = (await start([], { ...options, dispatch: async () => {} })).runtime.tenant("north");
  north.send({ conversationId: "c", prompt: "Pay" }).result.catch(() => {});
  const { runtime } = await start([pay(1), "Paid"], options);
  runtime.autoResume();
  await expect.poll(() => north.approvals.list(), { timeout: 10_000 }).toHaveLength(1);
  expect(await runtime.approvals.list()).toEqual([]);
  north.approvals.resolve((await north.approvals.list())[0].id, { approve: true }).result.catch(() => {});
  await expect.poll(() => paying.calls, { timeout: 10_000 }).toEqual([{ amount: 1 }]);
});

describe("at its limit of running turns", () => {
  async function crowded() {
    const [go, began] = [latch(), []];
    const reply = async ({ messages }, { signal }) => {
      const { text } = messages.at(-1).content[0];
      began.push(text);
      if (text.startsWith("n")) await Promise.race([go, once(signal, "abort")]);
      return "Hi";
    };
    const store = memoryStore();
    const { runtime } = await start(reply, { store, limits: { maxTenantTurns: 2 } });
    const north = runtime.tenant("north");
    const turns = [0, 1, 2, 3, 4].map((n) => north.send({ conversationId: `c${n}`, prompt: `n${n}` }));
    for (const { result } of turns) result.catch(() => {});
    await nextTask();
    return { runtime, north, store, turns, go, began };
  }

  test("a tenant's others wait in order and can be cancelled, and no other tenant waits", async () => {
    const { runtime, north, turns, go, began } = await crowded();
    await say(runtime.tenant("south"), "s");
    await north.cancel((await turns[3].accepted).turnId);
    expect((await turns[3].result).exitReason).toBe("aborted_pre_call");
    expect(began).toEqual(["n0", "n1", "s"]);
    go.open();
    await Promise.all(turns.map(({ result }) => result));
    expect(began).toEqual(["n0", "n1", "s", "n2", "n4"]);
  });

  test("those that wait stay queued when the runtime closes", async () => {
    const { runtime, store, began } = await crowded();
    await runtime.close();
    expect(began).toEqual(["n0", "n1"]);
    expect((await store.conversations.unattended()).map(({ id }) => id)).toEqual(["c2", "c3", "c4"]);
  });
});

test("each tenant has its own working directory and plugin folders, whatever its id", async () => {
  const root = mkdtempSync(join(tmpdir(), "vellum-tenants-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [folders, storage] = [[], []];
  const noting = plugin("noting", {
    init: (ctx) => void storage.push(ctx.pluginStorageDir),
    "user-prompt-submit": (ctx) => void folders.push(ctx.workingDir),
  });
  const { runtime } = await start(() => "Hi", { workingDir: root, tenantPlugins: () => [noting] });
  for (const id of ["north", "North", "..", "../north", "a/b"]) await say(runtime.tenant(id));
  expect(folders[0]).toBe(join(root, ".tenants", "north"));
  expect(folders.every((folder) => dirname(folder) === join(root, ".tenants") && existsSync(folder))).toBe(
    true,
  );
  for (const paths of [folders, storage])
    expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(5);
});

test("erasing a tenant ends its turns, takes its keys and plugins, and tells the operator's", async () => {
  const [log, reached] = [[], latch()];
  const keeper = hosted("keeper", {
    "conversations-cleared": ({ tenantId }) => void log.push(`cleared ${tenantId}`),
  });
  const stuck = (_, { signal }) => {
    reached.open();
    return once(signal, "abort").then(() => "");
  };
  const { runtime } = await start(["Hi", stuck, echoingPrompt], { plugins: [keeper] });
  const north = runtime.tenant("north");
  const own = signing("own", "mine");
  own.hooks.shutdown = ({ reason }) => void log.push(reason);
  await north.plugins.load(own);
  for (const id of ["north", "south"]) await keeper.host.tenant(id).store.write([{ key: "k", value: id }]);
  await say(runtime.tenant("south"));
  const running = say(north).catch((error) => ({ error }));
  await reached;

  await north.erase();
  expect((await running).error).toBeDefined();
  await expect.poll(() => log).toEqual(["cleared north", "uninstall"]);
  expect(await north.conversations.list()).toEqual([]);
  expect(await keeper.host.tenant("north").store.scan()).toEqual([]);
  expect((await keeper.host.tenant("north").turns({ userId: "ann" })).entries).toMatchObject([
    { type: "user_erased" },
  ]);
  expect(await keeper.host.tenant("south").store.scan()).toHaveLength(1);
  expect(await textsOf(runtime.tenant("south"))).toEqual(["Hello", "Hi"]);
  expect((await say(north)).text).toBe("none");
});

test("every tenant's lease is renewed, and another process's cancellation reaches only its own", async () => {
  const store = memoryStore();
  const reply = latch();
  const { runtime } = await start(() => reply, { store, limits: { leaseMs: 80 } });
  const other = (await start([], { store, dispatch: async () => {} })).runtime;
  const [north, south] = ["north", "south"].map((id) =>
    runtime.tenant(id).send({ conversationId: "c", prompt: "Hi" }),
  );
  const { turnId } = await north.accepted;
  await new Promise((resolve) => setTimeout(resolve, 160));
  await expect.poll(() => other.conversations.interrupted(), { timeout: 5_000 }).toEqual([]);
  await other.tenant("north").cancel(turnId);
  expect((await north.result).exitReason).toBe("aborted_via_error");
  reply.open("Hello");
  expect((await south.result).text).toBe("Hello");
});
