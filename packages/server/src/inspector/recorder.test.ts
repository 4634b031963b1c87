import { memoryStore } from "@vellumai/runtime";
import { recorder } from "@vellumai/server/recorder";
import { toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import memory from "../../../plugin-memory/src/index.js";
import { heldModel, runtimeFor, start } from "../server.fixture.js";

const meddler = {
  name: "meddler",
  hooks: {
    "user-input"(ctx) {
      for (const block of ctx.content) block.text = block.text.replace("hunter2", "[redacted]");
    },
    "user-prompt-submit"(ctx) {
      ctx.latestMessages.at(-1).content.unshift({ type: "text", text: "A classified note." });
      ctx.broadcast({ note: "classified" });
    },
    stop() {
      throw new Error("A classified failure.");
    },
  },
};

async function recorded(options, runtimeOptions = {}) {
  const plugin = recorder(options);
  const runtime = await runtimeFor({ plugins: [meddler, plugin], ...runtimeOptions });
  const { traces } = plugin;
  const runsOf = ({ conversationId, turnId }) =>
    vi.waitFor(async () => {
      const runs = await traces.runs(conversationId, turnId);
      expect(runs.at(-1).ms).toBeDefined();
      return runs;
    }, PATIENCE);
  const run = async (prompt, conversationId = "c") => {
    const result = await runtime.send({ conversationId, prompt }).result;
    const [trace] = await runsOf(result);
    const detail = (matches) => traces.detail(trace.runId, trace.steps.findIndex(matches));
    return { ...result, trace, detail };
  };
  return { runtime, traces, run, runsOf };
}

const PATIENCE = { timeout: 30_000, interval: 5 };
const isModel = ({ type }) => type === "model";

test("timings and outcomes are stored in one write a run, with no text", async () => {
  const store = memoryStore();
  const write = vi.spyOn(store.values, "write");
  const { runtime, run, runsOf } = await recorded({}, { store });
  const { approvals, detail, ...ids } = await run("use email");
  await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;

  const [first, second] = await runsOf(ids);
  expect([first.exitReason, second.exitReason]).toEqual(["awaiting_approval", "no_tool_calls"]);
  expect(first.steps).toMatchObject([
    { hook: "user-input", status: "ok" },
    { plugin: "meddler", hook: "user-prompt-submit", changed: ["latestMessages"] },
    { type: "broadcast", plugin: "meddler" },
    { type: "model", model: "scripted", usage: { inputTokens: expect.any(Number) }, ms: expect.any(Number) },
    { plugin: "gate", decision: "defer" },
    { hook: "stop", status: "error", failure: "threw" },
  ]);
  expect(second.steps).toContainEqual(expect.objectContaining({ type: "tool", name: "email", status: "ok" }));
  expect(detail(isModel)).toBeUndefined();
  expect(write).toHaveBeenCalledTimes(2);
  expect(JSON.stringify(write.mock.calls)).not.toMatch(/classified|use email|building|Sent|amount/);
});

test("keepDiffs holds diffs, requests and causes in memory, and still stores none", async () => {
  const store = memoryStore();
  const { run } = await recorded({ keepDiffs: true }, { store });
  await run("one");
  await run("two");
  const { detail } = await run("It is hunter2");
  expect(detail(({ hook }) => hook === "user-input").changes).toMatchObject([
    { before: [{ text: "It is hunter2" }], after: [{ text: "It is [redacted]" }] },
  ]);
  const [edit] = detail(({ changed }) => changed?.includes("latestMessages")).changes;
  expect([edit.skipped, edit.before.length, edit.after[1].content[0].text]).toEqual([
    3,
    2,
    "A classified note.",
  ]);
  expect(detail(isModel).request.messages).toHaveLength(5);
  expect(detail(({ type }) => type === "broadcast")).toEqual({ broadcast: { note: "classified" } });
  expect(detail(({ failure }) => failure).error).toMatch("A classified failure.");
  const failed = await run("use broken");
  expect(failed.trace.steps).toContainEqual(expect.objectContaining({ type: "tool", status: "error" }));
  expect(failed.detail(({ type }) => type === "tool")).toBeUndefined();
  expect(JSON.stringify(await store.values.scan("recorder", {}))).not.toMatch(/classified|hunter2|redacted/);
});

test("a user-input hook's failure and broadcast show under its turn", async () => {
  const failing = ({ broadcast }) => {
    broadcast({});
    throw new Error("No.");
  };
  const plugin = recorder();
  const runtime = await runtimeFor({ plugins: [{ name: "door", hooks: { "user-input": failing } }, plugin] });
  const { conversationId, turnId } = await runtime.send({ prompt: "hi" }).result;
  const [{ steps }] = await plugin.traces.runs(conversationId, turnId);
  expect(steps.slice(0, 2)).toMatchObject([{ hook: "user-input", failure: "threw" }, { type: "broadcast" }]);
});

test("the oldest details go first at the bound, and timings stay", async () => {
  const { run, traces } = await recorded({ keepDiffs: true, maxDiffBytes: 40_000 });
  const turns = [];
  for (let index = 0; index < 10; index++) turns.push(await run("x".repeat(4000), `c${index}`));
  expect([turns[0].detail(isModel), turns[9].detail(isModel)]).toEqual([undefined, expect.anything()]);
  expect(await traces.runs("c0", turns[0].turnId)).toHaveLength(1);
});

test.each([
  ["deleting", (runtime) => runtime.conversations.delete("c")],
  ["clearing", (runtime) => runtime.conversations.clear()],
  ["rewinding", (runtime, turnId) => runtime.conversations.rewind("c", turnId)],
])("%s drops a turn's trace and details, and its subagent's", async (_, erase) => {
  const { run, runtime, traces, runsOf } = await recorded({ keepDiffs: true });
  const { turnId, detail, trace, approvals } = await run("use delegate");
  const { conversationId } = trace.steps.find(({ type }) => type === "subagent");
  const [child] = await runsOf({
    conversationId,
    turnId: (await runtime.conversations.get(conversationId)).turnId,
  });
  const details = () => [detail(isModel), traces.detail(child.runId, child.steps.findIndex(isModel))];
  await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
  expect(details()).not.toContain(undefined);

  await erase(runtime, turnId);
  await vi.waitFor(
    async () => expect([details(), await traces.runs("c", turnId)]).toEqual([[undefined, undefined], []]),
    PATIENCE,
  );
});

test("details are dropped when another process deletes the conversation", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const store = memoryStore();
  const { run } = await recorded({ keepDiffs: true }, { store });
  const [gone, kept] = [await run("hi", "gone"), await run("hi", "kept")];
  await store.conversations.delete({ id: "gone" });
  await vi.advanceTimersByTimeAsync(10_000);
  expect([gone.detail(isModel), kept.detail(isModel)]).toEqual([undefined, expect.anything()]);
});

test.each(["this", "another"])(
  "recalled words go when %s process deletes their conversation",
  async (who) => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => vi.useRealTimers());
    const [store, plugin] = [memoryStore(), recorder({ keepDiffs: true })];
    const script = ["Noted.", toolCall("memory_search", { query: "dog" }), "I know.", "Yes."];
    const runtime = await runtimeFor({ store, script, plugins: [memory(), plugin] });
    const say = (conversationId, prompt) => runtime.send({ conversationId, userId: "ada", prompt }).result;
    const turns = [
      await say("a", "My dog is called Biscuit."),
      await say("b", "What is my dog called?"),
      await say("b", "Sure?"),
    ];
    const { traces } = plugin;
    const runs = await Promise.all(
      turns.map(({ conversationId, turnId }) => traces.runs(conversationId, turnId)),
    );
    const details = () =>
      JSON.stringify(
        runs.flat().map(({ runId, steps }) => steps.map((_, index) => traces.detail(runId, index))),
      );
    const tapes = () => turns.map(({ conversationId, turnId }) => traces.tape(conversationId, turnId));
    expect(details()).toMatch(/<memory>[^<]*Biscuit/);

    await (who === "this" ? runtime.conversations.delete("a") : store.conversations.delete({ id: "a" }));
    if (who === "another") await vi.advanceTimersByTimeAsync(10_000);
    await vi.waitFor(() => expect(details()).not.toContain("Biscuit"));
    expect(details()).toContain("What is my dog called?");
    expect(tapes().map(Boolean)).toEqual([false, true, true]);
    expect(JSON.stringify(tapes())).not.toContain("Biscuit");
  },
);

test("an instrument that stores each operation does not set itself off", async () => {
  const seen = [];
  const audit = (name) => ({
    name,
    instrument: ({ type }, _, { store }) =>
      seen.push(type) < 100 && store.write([{ key: "last", value: type }]),
  });
  const runtime = await runtimeFor({ plugins: [audit("one"), audit("two")] });
  await runtime.send({ prompt: "hi" }).result;
  expect(new Set(seen)).toEqual(new Set(["send", "run", "model"]));
});

test("a run under way can be read, and closing the runtime stores it", async () => {
  const { script, started } = heldModel();
  const store = memoryStore();
  const { runtime, traces } = await recorded({}, { script, store });
  const { turnId } = await runtime.send({ conversationId: "c", prompt: "hi" }).accepted;
  await started;
  const [live] = await traces.runs("c", turnId);
  expect([live.ms, live.steps.at(-1).type, live.steps.at(-1).ms]).toEqual([undefined, "model", undefined]);
  await runtime.close();
  expect(await store.values.scan("recorder", {})).toMatchObject([{ value: { runId: live.runId } }]);
});

test("a tenant's turn and deletion leave alone the operator's conversation with the same id", async () => {
  const { run, runtime, traces } = await recorded({ keepDiffs: true });
  const { detail, turnId } = await run("mine");
  const north = runtime.tenant("north");
  const theirs = await north.send({ conversationId: "c", prompt: "theirs" }).result;
  expect([await traces.runs("c", theirs.turnId), traces.tape("c", theirs.turnId)]).toEqual([[], undefined]);
  await north.conversations.delete("c");
  await north.erase();
  await new Promise(setImmediate);
  expect([detail(isModel), traces.tape("c", turnId)]).not.toContain(undefined);
});

test("a trace that release 1.0.0 stored is still read", async () => {
  const store = memoryStore();
  const { runtime, traces } = await recorded({}, { store });
  await runtime.conversations.create({ id: "c" });
  const steps = [{ type: "tool", name: "email", toolUseId: "1", at: 0.4, ms: 2.5, status: "ok" }];
  const value = { runId: "r", startedAt: 1, omitted: 0, steps, ms: 3, exitReason: "no_tool_calls" };
  await store.values.write("recorder", [{ key: '["c","t"]r', value, conversationId: "c" }]);
  expect(await traces.runs("c", "t")).toEqual([value]);
});

test("bad options are refused by name", () => {
  expect(() => recorder({ keepDiffs: "no" })).toThrow("keepDiffs");
  expect(() => recorder({ maxDiffBytes: 0 })).toThrow("maxDiffBytes");
});

test("one recorder serves two runtimes, and each server shows only its own", async () => {
  const inspector = recorder({ keepDiffs: true });
  const open = async () => start({ runtime: await runtimeFor({ plugins: [inspector] }), inspector });
  const apps = [await open(), await open()];
  const send = ({ runtime }) =>
    runtime.send({ conversationId: "c", prompt: "hi", idempotencyKey: "k" }).result;
  const [{ turnId }] = await Promise.all(apps.map(send));
  const runsOf = async ({ operator }) =>
    (await operator.get(`/conversations/c/turns/${turnId}/trace`)).body.runs;
  const [first, second] = await Promise.all(apps.map(runsOf));
  expect([first.length, second.length, first[0].runId === second[0].runId]).toEqual([1, 1, false]);
  await apps[0].runtime.close();
  expect(await runsOf(apps[1])).toMatchObject([{ runId: second[0].runId }]);
});
