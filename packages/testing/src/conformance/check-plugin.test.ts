import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { checkPlugin } from "../index.js";

async function failures(makeHooks, options = { slowHookMs: 5000 }) {
  const { ok, checks } = await checkPlugin(() => ({ name: "faulty", hooks: makeHooks() }), options);
  const failed = checks.filter(({ problems }) => problems.length > 0);
  expect(ok).toBe(failed.length === 0);
  return Object.fromEntries(failed.map(({ name, problems }) => [name, problems.join("\n")]));
}

const inject = (ctx, text) => void ctx.latestMessages.at(-1).content.push({ type: "text", text });

function fail(when) {
  if (when) throw new Error("Unexpected.");
}

/** Each fails one check and no other. */
const FAULTS = [
  ["conversation", "turn-begin threw", (turns = 0) => ({ "turn-begin": () => fail(++turns > 5) })],
  ["cancellation", "stop threw", () => ({ stop: (ctx) => fail(ctx.exitReason === "aborted_during_tools") })],
  [
    "rejection",
    "post-model-call threw",
    () => ({ "post-model-call": (ctx) => fail(ctx.error?.kind === "invalid_request") }),
  ],
  [
    "retry",
    "post-model-call threw",
    () => ({ "post-model-call": (ctx) => void (ctx.error ?? ctx.content[0].type) }),
  ],
  [
    "parallel tools",
    "ended as aborted_by_hook|pre-tool-use threw",
    () => ({ "pre-tool-use": (ctx) => void ctx.call.input.topic.length }),
  ],
  [
    "compaction",
    "post-compact left a field malformed",
    () => ({ "post-compact": () => ({ history: ["Lost."] }) }),
  ],
  [
    "restart",
    "user-prompt-submit threw",
    (seen = new Map()) => ({
      "user-prompt-submit": (ctx) => {
        if (ctx.originalMessages.length === 1) seen.set(ctx.conversationId, { turns: 0 });
        seen.get(ctx.conversationId).turns++;
      },
    }),
  ],
  [
    "deletion",
    "reached the model",
    (first = undefined) => ({
      "user-prompt-submit": (ctx) => {
        if (first && ctx.originalMessages.length === 1) inject(ctx, first);
        first ??= ctx.prompt;
      },
    }),
  ],
  [
    "deletion",
    "host.store keeps",
    (host = undefined) => ({
      init: (ctx) => {
        host = ctx.host;
      },
      "user-prompt-submit": (ctx) => host.store.write([{ key: ctx.requestId, value: ctx.prompt }]),
    }),
  ],
  [
    "deletion",
    "prompts.log keeps",
    (dir = "") => ({
      init: (ctx) => {
        dir = ctx.pluginStorageDir;
      },
      "user-prompt-submit": (ctx) => appendFileSync(join(dir, "prompts.log"), ctx.prompt),
    }),
  ],
  [
    "streaming",
    "Set hold",
    () => ({ "model-text": ({ text }) => ({ text: text.replace(/sk-\w{20,}/, "***") }) }),
  ],
  ["stand-ins", "stop threw", () => ({ stop: (ctx) => fail(ctx.exitReason === "refused") })],
  ["stand-ins", "post-tool-use threw", () => ({ "post-tool-use": (ctx) => fail(ctx.attempt > 1) })],
  [
    "stray errors",
    "stop left a rejected promise",
    () => ({ stop: () => void Promise.reject(new Error("No.")) }),
  ],
  ["stray errors", "shutdown threw where", () => ({ shutdown: () => void setTimeout(fail, 5, true) })],
  [
    "event loop",
    "pre-compact usually blocks",
    () => ({ "pre-compact": () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150) }),
  ],
  [
    "history",
    "would refuse",
    () => ({
      "user-prompt-submit": (ctx) =>
        void ctx.latestMessages
          .at(-1)
          .content.push({ type: "tool_result", tool_use_id: ctx.requestId, content: ctx.requestId }),
    }),
  ],
  [
    "prompt cache",
    "system prompt",
    () => ({ "pre-model-call": (ctx) => ({ systemPrompt: ctx.scope.runId }) }),
  ],
  [
    "prompt cache",
    "system prompt",
    (id = crypto.randomUUID()) => ({ "pre-model-call": () => ({ systemPrompt: id }) }),
  ],
  ["injections", "Be brief", () => ({ "user-prompt-submit": (ctx) => inject(ctx, "Be brief.") })],
  [
    "injections",
    "more on each turn",
    (notes = []) => ({ "user-prompt-submit": (ctx) => inject(ctx, "Note. ".repeat(notes.push(0))) }),
  ],
];

it.each(FAULTS)("a faulty plugin fails %s: %s", async (check, message, makeHooks) => {
  expect(await failures(makeHooks)).toEqual({ [check]: expect.stringMatching(message) });
});

it("names a slow hook", async () => {
  const hooks = { "pre-compact": () => new Promise((resolve) => setTimeout(resolve, 40)) };
  expect(await failures(() => hooks, { slowHookMs: 20 })).toEqual({
    speed: expect.stringContaining("pre-compact"),
  });
});

it("names a hook that hangs", async () => {
  const hooks = { "conversation-deleted": () => new Promise(() => {}) };
  expect(await failures(() => hooks, { hookTimeoutMs: 50, slowHookMs: 5000 })).toEqual({
    deletion: expect.stringContaining("conversation-deleted passed its deadline"),
  });
});

it("passes no check for a plugin that cannot start", async () => {
  const { checks } = await checkPlugin(() => ({ name: "faulty", hooks: { init: () => fail(true) } }));
  expect(checks).toEqual([{ name: "start", problems: [expect.stringContaining("Unexpected.")] }]);
});

it("reports a failure of shutdown", async () => {
  expect((await failures(() => ({ shutdown: () => fail(true) }))).conversation).toContain("Unexpected.");
});

it("passes a redactor that holds text back, and a plugin that refuses", async () => {
  const redact = ({ text }) => ({ text: text.replace(/ada@example\.com/, "***"), hold: 15 });
  expect(await failures(() => ({ "model-text": redact }))).toEqual({});
  expect(
    await failures(() => ({
      "pre-model-call": ({ callSite }) => ({ refusal: callSite === "mainAgent" ? "No." : null }),
    })),
  ).toEqual({});
});

it("passes a plugin that asks for approvals and injects something new on each turn", async () => {
  const hooks = {
    "pre-tool-use": () => ({ decision: { type: "defer", reason: "May I?" } }),
    "user-prompt-submit": (ctx) => inject(ctx, `Turn ${ctx.requestId}.`),
  };
  expect(await failures(() => hooks)).toEqual({});
});

it.each(["model-text", "tool-output"])("cuts the author's samples at every place for %s", async (hook) => {
  const check = async (redact) => {
    const { checks } = await checkPlugin(() => ({ name: "tickets", hooks: { [hook]: redact } }), {
      samples: ["See T-4417."],
    });
    return checks.flatMap(({ problems }) => problems);
  };
  const holding =
    (hold) =>
    ({ text }) => ({ text: text.replace(/T-\d{4}/, "***"), hold });
  expect(await check(holding(4))).toEqual([
    `A whole text became "See ***.", but cut as "See T-441|7." it became "See T-4417.". Set hold in ${hook}.`,
  ]);
  expect(await check(holding(5))).toEqual([]);
});
