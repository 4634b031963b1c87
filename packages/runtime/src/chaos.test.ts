import { scriptedProvider, strictProvider } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore, ProviderError } from "./index.js";
import { assistant, never, start, text, tool, toolCall, user } from "./runtime.fixture.js";

const SEED = 1;
const RUNS = 150;

const LISTS = {
  "user-prompt-submit": "latestMessages",
  "pre-model-call": "messages",
  "post-model-call": "messages",
  "post-compact": "history",
};
const HOOKS = [
  ...Object.keys(LISTS),
  "turn-begin",
  "pre-tool-use",
  "post-tool-use",
  "post-event",
  "pre-compact",
  "turn-end",
];
const orphan = { type: "tool_result", tool_use_id: "x", content: "", is_error: true };

const LIST_EDITS = [
  (list, at) => list.splice(at, 1),
  (list, at) => list.splice(at, 0, user("note \ud83d")),
  (list, at) => list.splice(at, 0, assistant(toolCall("t", {}, "x"))),
  (list, at) => list.splice(at, 0, user(orphan), user(), assistant(" ")),
  (list, at) => list.push(list[at]),
  (list, at) => list[at].content.reverse().push(text("more")),
  (list, at) => Object.assign(list[at], { role: list[at].role === "user" ? "assistant" : "user" }),
  (list, at) => list.splice(at, 1, null),
  (list) => list.reverse(),
  (list) => list.splice(0),
];

/** What a hook does, by the next number that the case gives. */
function misbehave(name, ctx, next) {
  const edit = () => {
    const list = ctx[LISTS[name]];
    if (list?.length) LIST_EDITS[next(LIST_EDITS.length)](list, next(list.length));
    if (name === "pre-model-call" && next(3) === 0) {
      Object.assign(ctx, { systemPrompt: `S${next(2)}`, deferAssistantOutput: next(2) === 0 });
    }
    if (name === "post-model-call" && next(2) === 0) ctx.decision = "continue";
    if (name === "post-model-call" && next(4) === 0 && !ctx.error) {
      ctx.content.push(toolCall("t", {}, "x"), orphan);
    }
    if (name === "post-tool-use") {
      Object.assign(ctx.toolResponse, { content: "", is_error: next(2) === 0, tool_use_id: "y" });
    }
    if (name === "pre-tool-use") {
      ctx.decision = { type: ["reject", "defer", "approve"][next(3)], reason: "why" };
    }
  };
  const action = next(12);
  if (action < 4) return edit();
  if (action === 4) {
    return Promise.resolve()
      .then(edit)
      .then(() => Promise.reject(new Error("boom")));
  }
  if (action === 5) {
    return void setImmediate(() =>
      Promise.resolve()
        .then(edit)
        .catch(() => {}),
    );
  }
  if (action === 6 && next(4) === 0) return edit() ?? never();
}

const REPLIES = [
  () => "An answer",
  () => [text("Calling"), toolCall("t", {}, "x"), toolCall("slow", {}, "x")],
  () => toolCall("t"),
  () => toolCall("big"),
  () => [toolCall("delegate"), toolCall("no such")],
  () => ({ content: [text("Cut"), toolCall("t")], stopReason: "max_tokens" }),
  () => [],
  () => new ProviderError("down", { kind: "unavailable" }),
];

test("whatever hooks, models and cancellations do, requests are valid and each run stops once", async () => {
  const numbers = fc.array(fc.nat(1_000), { minLength: 300, maxLength: 300 });
  const property = fc.asyncProperty(fc.noShrink(fc.noBias(numbers)), async (stream) => {
    let position = 0;
    const next = (bound) =>
      (stream[position++ % stream.length] + Math.floor(position / stream.length)) % bound;
    const stops = [];
    const plugins = ["a", "b"].map((name) => ({
      name,
      critical: next(5) === 0,
      hooks: Object.fromEntries(
        HOOKS.filter(() => next(2) === 0).map((hook) => [hook, (ctx) => misbehave(hook, ctx, next)]),
      ),
    }));
    plugins.push({ name: "count", hooks: { stop: (ctx) => void stops.push(ctx.scope.runId) } });
    const tools = [
      tool("t"),
      tool("slow", () => new Promise((resolve) => setImmediate(resolve, "slow"))),
      tool("big", () => "word ".repeat(1_500)),
      tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Help" })),
    ];
    const store = memoryStore();
    const provider = strictProvider(
      scriptedProvider(() => REPLIES[next(REPLIES.length)]()),
      { window: 5_000, thinks: true },
    );
    const limits = { hookTimeoutMs: 3, maxSteps: 5, maxSubagentDepth: 1, retryDelayMs: 0 };
    const { runtime, seen } = await start(provider, { store, plugins, tools, limits, maxInputTokens: 5_000 });

    const results = [];
    for (let turn = 0; turn < 4; turn++) {
      const controller = new AbortController();
      let countdown = next(2) === 0 ? next(25) : -1;
      const unsubscribe = runtime.subscribe(() => countdown-- === 0 && controller.abort());
      const sent = [runtime.send({ conversationId: "c", prompt: `Turn ${turn}`, signal: controller.signal })];
      if (next(4) === 0) sent.push(runtime.send({ conversationId: "c", prompt: "And this" }));
      results.push(...(await Promise.all(sent.map(({ result }) => result))));
      for (const { id } of next(2) === 0 ? await runtime.approvals.list() : []) {
        results.push(
          await runtime.approvals.resolve(id, { approve: next(2) === 0 }).result.catch(() => ({})),
        );
      }
      unsubscribe();
    }
    await runtime.close();

    const refused = provider.refusals
      .filter(({ kind }) => kind === "invalid_request")
      .map(({ message }) => message);
    // A hook may itself remove an open round's thinking, which no runtime can put back.
    expect(refused.filter((message) => !message.includes("open tool round"))).toEqual([]);
    expect(results.filter(({ error }) => ["internal", "store_failed"].includes(error?.code))).toEqual([]);
    expect(stops.toSorted()).toEqual(
      seen("turn_started")
        .map(({ runId }) => runId)
        .sort(),
    );
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS });
});
