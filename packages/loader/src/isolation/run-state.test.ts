import { createHarness, toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { loadPlugins } from "../index.js";
import { folder, plugin } from "../workspace.fixture.js";
import { ofType } from "./puppet.fixture.js";

/** A turn calls `first` and then `second`. Between them, the plugin's process is killed. */
async function interruptedTurn(code, manifest = {}) {
  const { plugins, problems } = await loadPlugins(
    folder(plugin("p", { "index.ts": code }, { main: "index.ts", ...manifest })),
  );
  expect(problems).toEqual([]);
  const kill = ({ call, toolResponse }) => {
    if (call.name !== "first") return;
    process.kill(Number(toolResponse.content), "SIGKILL");
    return expect.poll(() => ofType(harness.events, "plugin_fault"), { timeout: 10_000 }).toHaveLength(1);
  };
  const harness = await createHarness({
    plugins: [{ name: "killer", hooks: { "post-tool-use": kill } }, ...plugins],
    script: [toolCall("first"), toolCall("second"), "Done."],
  });
  onTestFinished(harness.close);
  const { toolResults } = await harness.send("Go.", { conversationId: "__proto__" });
  return { second: toolResults[1].content, faults: ofType(harness.events, "plugin_fault") };
}

it("gives a run its state in the next process, wherever the plugin keeps it", async () => {
  const { second } = await interruptedTurn(`
    class Counter { constructor(private n: number) {} next() { return ++this.n; } }
    enum Level { Low } namespace Space { export const table = {}; } declare class Ambient {} abstract class Base {}
    const sealed = (type) => type; @sealed class Decorated extends Base {}
    const odd = Object.setPrototypeOf(({ inner: {} }).inner, Counter.prototype);
    class Fancy extends Counter { kind = "fancy"; }
    class Member { #byScope = new WeakMap(); slots = new Map(); get byScope() { return this.#byScope; } }
    const perRun = () => new WeakMap();
    const [a, b] = [perRun(), perRun()];
    const state: any = { byTurn: {} as Record<string, string>, bare: Object.create(null) };
    const [seen, starts, member] = [new Set<string>(), new Map<string, string>(), new Member()];
    export default () => {
      const inFactory = new Map();
      let inInit;
      return {
        hooks: {
          init() { inInit = new WeakSet(); },
          "turn-begin"({ scope }) { seen.add(scope.turnId).add(scope.runId); },
          "pre-tool-use"({ call }) { starts.set(call.id, call.name); },
          "post-tool-use"(ctx) { state.ended ??= starts.get(ctx.call.id); },
        },
        tools: [
          { name: "first", execute(_, { scope }) {
            const shared = { at: new Date(5), big: 1n };
            a.set(scope, { list: [shared], byName: new Map([["x", shared]]) });
            b.set(scope, new Fancy(41));
            state.byTurn[scope.turnId] = "turn";
            state.bare[scope.conversationId] = "bare";
            (state.lazy ??= new WeakMap()).set(scope, "lazy");
            inFactory.set(scope.conversationId, "factory");
            inInit.add(scope);
            member.byScope.set(scope, "member");
            member.slots.set(scope.runId, 0).set(scope.turnId, "kept");
            seen.delete(scope.runId);
            return String(process.pid);
          } },
          { name: "second", execute(_, { scope }) {
            const { list, byName } = a.get(scope);
            return [
              list[0] === byName.get("x"), list[0].at.getTime(), list[0].big, b.get(scope).next(), b.get(scope).kind,
              state.byTurn[scope.turnId], state.bare[scope.conversationId], (state.lazy ??= new WeakMap()).get(scope),
              inFactory.get(scope.conversationId), inInit.has(scope), member.byScope.get(scope), ...member.slots.values(),
              seen.size, state.ended,
            ].join();
          } },
        ],
      };
    };`);
  expect(second).toBe("true,5,1,42,fancy,turn,bare,lazy,factory,true,member,kept,1,first");
});

it.each([
  ["() => {}", "a function", false, "undefined"],
  ["{ get total() { return 1; } }", "a function", false, "undefined"],
  ["new (class Secret { #a; })()", "an instance of Secret", false, "undefined"],
  ['"x".repeat(2e6)', "over 1 MB", true, "lost its state for this run"],
])(
  "says so when the state held %s, and fails only a critical plugin",
  async (value, what, critical, result) => {
    const { second, faults } = await interruptedTurn(
      `const kept = new WeakMap();
    export default { tools: [
      { name: "first", execute: (_, { scope }) => kept.set(scope, [${value}]) && String(process.pid) },
      { name: "second", execute: (_, { scope }) => String(kept.get(scope)) },
    ] };`,
      { critical },
    );
    expect(second).toContain(result);
    expect(faults[1]).toMatchObject({
      conversationId: "__proto__",
      message: expect.stringContaining(`kept in p/index.ts held ${what}`),
    });
  },
);

it("ends each run with the state that it would have had, through any edits and crashes", async () => {
  const edit = (state, { kind, n }) => {
    if (kind === "push") state.list.push([n]);
    if (kind === "nest") state.list.at(-1)?.push(state.list.length > 1 ? state.list.splice(-2, 1)[0] : n);
    if (kind === "date") state.at.setTime(n);
    if (kind === "byte") state.bytes = Object.assign(state.bytes ?? new Uint8Array(1), [n]);
    if (kind === "map") state.map.set(n % 2, n);
    if (kind === "drop") state.map.delete(n % 2);
  };
  const fresh = () => ({ list: [], at: new Date(0), map: new Map() });
  const show = ({ list, at, bytes, map }) => JSON.stringify([list, at, bytes?.[0], [...map]]);
  const code = `const states = new WeakMap();
    export default { tools: [{ name: "edit", input_schema: { type: "object" }, execute(step, { scope }) {
      if (step.kind === "exit") process.exit(1);
      if (!states.has(scope)) states.set(scope, (${fresh})());
      (${edit})(states.get(scope), step);
      return (${show})(states.get(scope));
    } }] };`;
  const kinds = ["push", "nest", "date", "map", "drop", "byte"];
  const ns = fc.sample(fc.integer({ min: 1, max: 200 }), { seed: 26, numRuns: 18 });
  // Each kind of edit is, once, the last before a crash.
  const steps = kinds.flatMap((last, round) => [
    ...ns.slice(3 * round, 3 * round + 3).map((n) => ({ kind: kinds[n % 5], n })),
    { kind: "map", n: 201 },
    { kind: last === "byte" ? last : "push", n: 202 },
    { kind: last, n: 203 },
    { kind: "exit" },
    { kind: "none" },
  ]);
  const { plugins } = await loadPlugins(folder(plugin("p", { "index.js": code }, { main: "index.js" })));
  const harness = await createHarness({
    plugins,
    script: [...steps.map((step) => toolCall("edit", step)), "Done."],
  });
  onTestFinished(harness.close);
  const model = fresh();
  const expected = steps.map(
    (step) => edit(model, step) ?? (step.kind === "exit" ? expect.stringContaining("exited") : show(model)),
  );
  expect((await harness.send("Go.")).toolResults.map(({ content }) => content)).toEqual(expected);
});

const TWO_TOOLS = (
  first,
  second,
) => `export default { hooks: { "turn-begin": ({ scope }) => void (${second}) }, tools: [
  { name: "first", execute: (_, { scope }) => (${first}, String(process.pid)) },
  { name: "second", execute: (_, { scope }) => JSON.stringify(${second}) },
] };`;

it("copies entries under keys made from a run's ids, and its own collections of such keys", async () => {
  const keys = `[scope.tenantId + ":" + scope.conversationId, JSON.stringify([scope.turnId, 1]), "x" + scope.conversationId + "y"]`;
  const { second, faults } = await interruptedTurn(
    `const kept = new Map();
    ${TWO_TOOLS(`${keys}.map((key) => kept.set(key, new Set([key])))`, `${keys}.map((key) => kept.get(key)?.has(key))`)}`,
    { critical: true },
  );
  expect(second).toBe("[true,true,null]");
  expect(faults).toHaveLength(1);
});

it.each([
  ["made after init", "const all = new Map(), of = (id) => all.get(id) ?? all.set(id, new Map()).get(id);"],
  ["a bare number", "const { slots } = new (class { slots = new Map(); })(), of = () => slots;"],
])("ends the run of a critical plugin whose table is %s", async (what, code) => {
  const table = "of(scope.tenantId)";
  const { second, faults } = await interruptedTurn(
    code + TWO_TOOLS(`${table}.set(scope.turnId, 1)`, `${table}.get(scope.turnId)`),
    { critical: true },
  );
  expect(second).toContain("lost its state for this run");
  expect(faults[1].message).toContain(what);
});

it("takes no look-up in a list of words for state, though the conversation's id is one", async () => {
  const look = "words.has(scope.conversationId)";
  const code = `const words = new Set(["__proto__"]); ${TWO_TOOLS(look, look)}`;
  expect(await interruptedTurn(code, { critical: true })).toMatchObject({ second: "true", faults: [{}] });
});

it("tells each conversation of the variables that it has lost, and of no others", async () => {
  const code = `const hits = new Map(), turns = {}, state = { byTenant: {} } as any, log: string[] = [];
    const cache = new (class { #entries = new Map(); set(key) { this.#entries.set(key, 1); } })();
    const byScope = new WeakMap(), byRun = new Map(), byTurn = {}, WORDS = new Set(["a"]);
    export let host, client;
    export default meter;
    function meter() {
      let spent = 0;
      return { hooks: { init(ctx) { host = ctx.host; } }, tools: [
        { name: "crash", execute: () => process.exit(1) },
        { name: "use", execute(_, { scope }) {
          hits.set(scope.userId, ++spent);
          turns[scope.conversationId] = log.push("used");
          (state.byTenant[scope.tenantId] ??= {})[scope.runId + ":email"] = "a@a.test";
          cache.set("question");
          byScope.set(scope, byRun.set(scope.runId, (byTurn[scope.turnId] = 1)).size);
          client ??= new URL("http://a.test");
          return String(WORDS.has(scope.conversationId));
        } },
      ] };
    };`;
  const { plugins } = await loadPlugins(folder(plugin("p", { "index.ts": code }, { main: "index.ts" })));
  const script = ({ messages }) => {
    const { text } = messages.at(-1).content[0];
    return text ? [toolCall(text), toolCall(text)].slice(text === "use" ? 0 : 1) : "Done.";
  };
  const harness = await createHarness({ plugins, script });
  onTestFinished(harness.close);
  const lostIn = async (conversationId, userId, tool = "use") => {
    const earlier = harness.events.length;
    await harness.send(tool, { conversationId, userId });
    return ofType(harness.events.slice(earlier), "plugin_fault")
      .filter((fault) => fault.conversationId === conversationId)
      .map(({ message }) =>
        message
          .match(/\w+(?= in p\/index\.ts)/g)
          .sort()
          .join(),
      );
  };
  expect([await lostIn("c1", "ann"), await lostIn("c1", "ann"), await lostIn("c2", "bob")]).toEqual([
    [],
    [],
    [],
  ]);
  await lostIn("c3", "eve", "crash");
  expect(await lostIn("c1", "ann")).toEqual(["byTenant,entries,hits,log,spent,state,turns"]);
  expect(await lostIn("c4", "bob")).toEqual(["byTenant,entries,hits,log,spent,state"]);
  expect([await lostIn("c1", "ann"), await lostIn("c5", "cat")]).toEqual([[], []]);
});

it("runs none of a plugin's methods or getters to look at its state", async () => {
  const { second } = await interruptedTurn(`let uses = 0;
    const counting = new (class extends Map { has(key) { uses++; return super.has(key); } })();
    const kept = new WeakMap(), other = { get total() { return ++uses; } };
    export default { hooks: {
      "turn-begin"({ scope }) { counting.set(scope.runId, other); kept.set(scope, other); },
      "pre-tool-use"({ scope }) { counting.set(scope.runId, other); kept.set(scope, other); },
    }, tools: [
      { name: "first", execute: () => String(process.pid) },
      { name: "second", execute: () => String(uses) },
    ] };`);
  expect(second).toBe("0");
});

it("leaves alone the entry of a user whose id is also a conversation's", async () => {
  const code = `const map = new Map(), bare = {};
    export default { tools: [{ name: "spend", execute(_, { scope: { userId } }) {
      map.set(userId, (map.get(userId) ?? 0) + 1);
      bare[userId] = (bare[userId] ?? 0) + 1;
      return [map.get(userId), bare[userId], process.pid].join();
    } }] };`;
  const { plugins } = await loadPlugins(folder(plugin("p", { "index.js": code }, { main: "index.js" })));
  const spend = async () =>
    (await harness.send("Go.", { userId: "7", conversationId: "a" })).toolResults[0].content;
  let interrupt = async ({ toolResponse }) => {
    interrupt = undefined;
    process.kill(Number(toolResponse.content.split(",")[2]), "SIGKILL");
    await expect.poll(() => ofType(harness.events, "plugin_fault"), { timeout: 10_000 }).toHaveLength(1);
    for (const _ of [1, 2]) await spend();
  };
  const hooks = { "post-tool-use": (ctx) => (ctx.scope.userId === "8" ? interrupt?.(ctx) : undefined) };
  const call = toolCall("spend");
  const harness = await createHarness({
    plugins: [{ name: "killer", hooks }, ...plugins],
    script: [call, "Done.", call, call, "Done.", call, "Done.", call, "Done.", call, "Done."],
  });
  onTestFinished(harness.close);
  await spend();
  await harness.send("Go.", { userId: "8", conversationId: "7" });
  expect(await spend()).toMatch(/^3,3,/);
});

it("never lets a tool that finishes in the old process overwrite newer state", async () => {
  const code = `import { existsSync, writeFileSync } from "node:fs";
    const kept = new WeakMap(), done = new URL("done", import.meta.url);
    const add = (scope, item) => String(kept.set(scope, [...(kept.get(scope) ?? []), item]).get(scope));
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    export default { tools: [
      { name: "slow", async execute(_, { scope }) {
        while (!existsSync(done)) await pause(10);
        return add(await pause(200) ?? scope, "slow");
      } },
      { name: "again", idempotent: true, async execute(_, { scope }) {
        const once = new URL("once", import.meta.url);
        if (!existsSync(once)) writeFileSync(once, ""), await pause(100), process.exit(1);
        return writeFileSync(done, "") ?? add(scope, "again");
      } },
      { name: "read", execute: (_, { scope }) => String(kept.get(scope)) },
    ] };`;
  const { plugins } = await loadPlugins(folder(plugin("p", { "index.js": code }, { main: "index.js" })));
  const script = [[toolCall("slow"), toolCall("again")], toolCall("read"), "Done."];
  const harness = await createHarness({ plugins, script });
  onTestFinished(harness.close);
  const { toolResults } = await harness.send("Go.");
  expect(toolResults.map(({ content }) => content)).toEqual(["slow", "again", "again"]);
  expect(ofType(harness.events, "plugin_fault").at(-1).message).toContain("changed it at once");
});

it.each([
  [
    "a `globalThis` of its own",
    "const made = {}; var globalThis = {}; const result = typeof made;",
    "object",
  ],
  ["a `Map` of its own", "function Map() { return () => 7; } const result = new Map()();", "7"],
  ["sloppy mode", "with ({ n: 010 }) result = n;", "8"],
  ["strict mode", '"use strict"; const result = (function () { return this; })();', "undefined"],
  ["too much for the compiler", `const result = [${"{},".repeat(600_000)}].length;`, "600000"],
])("runs a CommonJS file with %s as Node does", async (_, code, result) => {
  const source = `${code} module.exports = { tools: [{ name: "t", execute: () => String(result) }] };`;
  const { plugins, problems } = await loadPlugins(
    folder(plugin("p", { "index.cjs": source }, { main: "index.cjs" })),
  );
  expect(problems).toEqual([]);
  const harness = await createHarness({ plugins, script: [toolCall("t"), "Done."] });
  onTestFinished(harness.close);
  expect((await harness.send("Go.")).toolResults[0].content).toBe(result);
});
