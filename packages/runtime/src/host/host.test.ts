import { existsSync } from "node:fs";
import { scriptedProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createRuntime } from "../index.js";
import { checkpoint, plugin, start, tool, toolCall, user } from "../runtime.fixture.js";

function withHost(name, hooks = {}) {
  const holder = plugin(name, { ...hooks, init: (ctx) => void (holder.host = ctx.host) });
  return holder;
}

describe("createRuntime", () => {
  const profiles = { main: { provider: scriptedProvider([]) } };

  test.each([
    [{ profiles: {} }, "invalid_config", /at least one/],
    [{ profiles: { main: { provider: {} } } }, "invalid_config", /profiles\.main\.provider\.sendMessage/],
    [{ profiles: { main: { ...profiles.main, fallback: "x" } } }, "invalid_config", /no profile "x"/],
    [{ limits: { hookTimeout: 1 } }, "invalid_config", /limits: .*"hookTimeout"/],
    [{ plugins: [plugin("p", { "pre-tool": () => {} })] }, "invalid_plugin", /"p".*no hook "pre-tool"/],
    [{ plugins: [function memory() {}] }, "invalid_plugin", /"memory".*factory/],
    [{ plugins: [null] }, "invalid_plugin", /expected object/],
    [{ plugins: [{ name: "p", stop() {} }] }, "invalid_plugin", /under `hooks`/],
    [{ plugins: [{ name: "p" }, { name: "p" }] }, "invalid_plugin", /Two plugins/],
    [{ tools: [tool("a b")] }, "invalid_tool", /"a b".*name/],
    [
      { tools: [tool("t")], plugins: [{ name: "p", tools: [tool("t")] }] },
      "invalid_tool",
      /Two tools.*plugin "p"/,
    ],
    [{ tools: [{ name: "t", parameters: {} }] }, "invalid_tool", /called input_schema/],
    [{ tools: [{ name: "t", input_schema: z.string() }] }, "invalid_tool", /must be an object/],
    [
      { tools: [{ name: "t", input_schema: { properties: { a: { type: "text" } } } }] },
      "invalid_tool",
      /properties\.a\.type/,
    ],
    [
      { plugins: [plugin("p", { init: () => Promise.reject(new Error("no key")) })] },
      "plugin_init_failed",
      /"p".*no key/,
    ],
  ])("names what is wrong with %j", async (options, code, expected) => {
    const quiet = { warn() {}, child: () => quiet };
    await expect(createRuntime({ profiles, logger: quiet, ...options })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(expected),
    });
  });

  test("starts plugins in order and stops them in reverse, skipping one from files that fails", async () => {
    const log = [];
    let folder = "";
    const logged = (name) =>
      plugin(name, {
        init: (ctx) => log.push(`+${name}`) && void (folder = ctx.pluginStorageDir),
        shutdown: (ctx) => void log.push(`-${name} ${ctx.reason}`),
      });
    const broken = plugin(
      "broken",
      { init: () => JSON.parse("{") },
      { origin: { kind: "plugin", path: "plugins/broken" } },
    );
    const { runtime } = await start([], { plugins: [logged("a"), broken, logged("b")] });
    expect(runtime.plugins.list().map(({ name, problem }) => [name, problem !== null])).toEqual([
      ["a", false],
      ["b", false],
      ["broken", true],
    ]);
    expect(existsSync(folder)).toBe(true);
    await Promise.all([runtime.close(), runtime.close()]);
    expect([log, existsSync(folder)]).toEqual([["+a", "+b", "-b shutdown", "-a shutdown"], false]);
  });
});

test("a plugin is swapped between runs, and a broken replacement changes nothing", async () => {
  const log = [];
  const point = checkpoint();
  const version = (v) =>
    plugin("p", {
      "pre-model-call": () => ({ systemPrompt: v }),
      shutdown: (ctx) => void log.push(`${v} ${ctx.reason}`),
    });
  const { runtime, ask, provider } = await start([toolCall("t"), "ok", "ok"], {
    plugins: [version("v1")],
    tools: [tool("t", point.wait)],
  });
  const running = ask();
  await point.reached;
  await runtime.plugins.load(version("v2"));
  expect(log).toEqual([]);
  point.release();
  await running;
  await expect(runtime.plugins.load(plugin("p", { init: () => JSON.parse("{") }))).rejects.toThrow(
    /failed to start/,
  );
  await ask();
  expect([provider.requests.map(({ systemPrompt }) => systemPrompt), log]).toEqual([
    ["v1", "v1", "v2"],
    ["v1 reload"],
  ]);
});

describe("the host", () => {
  test("calls a model through other plugins' hooks, without recursing, and counts it in the run", async () => {
    const seenBy = [];
    const calling = (name) => {
      const self = withHost(name, {
        "pre-model-call": async (ctx) => {
          seenBy.push(`${name}:${ctx.callSite}`);
          if (name === "a" || ctx.callSite !== "mainAgent") {
            await self.host.callModel({ callSite: `by-${name}`, messages: [user("?")], scope: ctx.scope });
          }
        },
      });
      return self;
    };
    const usage = { inputTokens: 1, outputTokens: 1 };
    const { ask, seen } = await start(() => ({ content: [{ type: "text", text: "ok" }], usage }), {
      plugins: [calling("a"), calling("b")],
    });
    expect((await ask()).usage.inputTokens).toBe(3);
    expect([seenBy, seen("text_delta").length]).toEqual([["a:mainAgent", "b:by-a", "b:mainAgent"], 1]);
  });

  test("keeps each plugin's keys apart, with compare-and-set and ties", async () => {
    const [a, b] = [withHost("a"), withHost("b")];
    const { ask, runtime } = await start(["ok"], { plugins: [a, b] });
    await ask();
    expect(
      await a.host.store.write([{ key: "k", value: { n: 1 }, ifVersion: null, conversationId: "c" }]),
    ).toBe(true);
    expect(await a.host.store.write([{ key: "k", value: 2, ifVersion: null }])).toBe(false);
    expect([(await a.host.store.get("k")).value, await b.host.store.scan()]).toEqual([{ n: 1 }, []]);
    await runtime.conversations.delete("c");
    expect(await a.host.store.get("k")).toBeUndefined();
    await expect(a.host.store.write([{ key: "k", value: 1, conversationId: "c" }])).rejects.toMatchObject({
      code: "owner_gone",
    });
    await expect(a.host.store.write([{ key: "k", value: new Map() }])).rejects.toThrow(
      /"a" misused host.store: 0.value/,
    );
  });

  test("feeds finished turns and deletions behind a cursor", async () => {
    const p = withHost("p");
    const script = [[{ type: "text", text: "Looking." }, toolCall("t")], "Found."];
    const { ask, runtime } = await start(script, { plugins: [p], tools: [tool("t")] });
    await ask("Find it", { userId: "u" });
    const { entries, cursor } = await p.host.turns({ userId: "u" });
    expect(entries).toMatchObject([
      { userText: "Find it", assistantText: "Looking.\n\nFound.", model: "scripted", profile: "main" },
    ]);
    await runtime.conversations.delete("c");
    expect((await p.host.turns({ after: cursor })).entries).toMatchObject([
      { type: "conversation_deleted", conversationId: "c" },
    ]);
  });

  test("adds and removes a plugin's own tools only", async () => {
    const p = withHost("p");
    const { ask, provider } = await start(() => "ok", { plugins: [p], tools: [tool("core")] });
    p.host.tools.add(tool("extra"));
    expect(() => p.host.tools.add(tool("core"))).toThrow(/Two tools/);
    await ask();
    for (const name of ["extra", "core"]) p.host.tools.remove(name);
    await ask();
    expect(provider.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([
      ["core", "extra"],
      ["core"],
    ]);
  });

  test("aborts a model call that outlasts its run at close, and runs no hook after shutdown", async () => {
    const point = checkpoint();
    const heard = [];
    let call = null;
    let signal = null;
    const titler = withHost("titler", {
      "turn-begin": ({ scope }) => {
        call = titler.host
          .callModel({ scope, callSite: "title", messages: [user("Title")] })
          .catch((error) => error);
      },
    });
    const watcher = plugin("watcher", {
      "post-model-call": (ctx) => void heard.push(ctx.callSite),
      shutdown: () => void heard.push("shutdown"),
    });
    const script = ({ messages }, options) => {
      if (messages[0].content[0].text !== "Title") return "Done";
      signal = options.signal;
      return point.wait().then(() => "A title");
    };
    const { ask, runtime } = await start(script, { plugins: [titler, watcher] });
    await Promise.all([ask(), point.reached]);
    await runtime.close();
    point.release();
    expect(await call).toMatchObject({ code: "cancelled" });
    expect([signal.aborted, heard]).toEqual([true, ["mainAgent", "shutdown"]]);
  });
});
