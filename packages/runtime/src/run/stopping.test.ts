import { describe, expect, test } from "vitest";
import { ProviderError } from "../index.js";
import {
  checkpoint,
  cutOff,
  isSummaryCall,
  never,
  plugin,
  start,
  text,
  thinking,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

/** Also gives the user's texts as the feed, and so memory, has them. */
async function watched(script, { plugins = [], ...options } = {}) {
  let host = null;
  const init = (ctx) => {
    host = ctx.host;
  };
  const session = await start(script, { ...options, plugins: [...plugins, plugin("feed", { init })] });
  return {
    ...session,
    host: () => host,
    fed: async () => (await host.turns()).entries.map(({ userText }) => userText),
  };
}

const isForbidden = (ctx) =>
  JSON.stringify((ctx.messagesView ?? ctx.originalMessages).at(-1)).includes("forbidden");

describe("a prompt that is stopped before any model saw it leaves the model history and the feed", () => {
  const preface = plugin("preface", {
    "user-prompt-submit": (ctx) => void ctx.latestMessages.splice(-1, 0, user(`Next: ${ctx.prompt}`)),
  });
  const note = plugin("note", {
    "user-prompt-submit": (ctx) =>
      void ctx.latestMessages.at(-1).content.unshift(text(`About: ${ctx.prompt}`)),
  });

  test.each([
    ["an abort", "pre-model-call", () => ({ abortReason: "No" })],
    ["a critical plugin's failure", "pre-model-call", () => Promise.reject(new Error("Down"))],
    ["a refusal of the call", "pre-model-call", () => ({ refusal: "No" })],
    ["a refusal of the prompt", "user-prompt-submit", () => ({ refusal: "No" })],
    [
      "a cancellation during a critical guard",
      "pre-model-call",
      (controller) => controller.abort() ?? never(),
    ],
  ])("after %s", async (_, hook, stop) => {
    const controller = new AbortController();
    const guard = plugin(
      "guard",
      { [hook]: (ctx) => (isForbidden(ctx) ? stop(controller) : undefined) },
      { critical: true },
    );
    const { ask, provider, fed, transcript } = await watched(["Fine"], { plugins: [preface, note, guard] });
    await ask("Something forbidden", { signal: controller.signal });
    await ask("go on");
    expect(provider.requests.map(({ messages }) => messages)).toEqual([
      [user("Next: go on"), user("About: go on", "go on")],
    ]);
    expect([await fed(), (await transcript())[0]]).toEqual([["", "go on"], user("Something forbidden")]);
  });

  test("but one that a model has answered stays", async () => {
    const reasons = [null, "Enough", null];
    const guard = plugin("guard", { "pre-model-call": () => ({ abortReason: reasons.shift() }) });
    const { ask, provider, fed } = await watched([toolCall("t"), "Fine"], {
      plugins: [guard],
      tools: [tool("t")],
    });
    await ask("First");
    await ask("go on");
    expect([provider.requests[1].messages[0], await fed()]).toEqual([user("First"), ["First", "go on"]]);
  });
});

describe("a message that can never fit", () => {
  const paste = "word ".repeat(1_600_000);
  const model = (request) => {
    if (JSON.stringify(request).length > 800_000)
      return new ProviderError("Too long", { kind: "context_overflow" });
    return isSummaryCall(request) ? "Summary" : "Hello";
  };

  test("costs no summary, then or later, and the conversation goes on as it was", async () => {
    const { ask, provider } = await start(model);
    await ask("First");
    expect((await ask(paste)).exitReason).toBe("context_too_large");
    expect((await ask("hi")).text).toBe("Hello");
    expect(provider.requests.map(({ messages }) => messages.length)).toEqual([1, 3, 3]);
    expect(provider.requests[2].messages.at(-1)).toEqual(user("hi"));
  });

  test("is summarised only as far as a window holds, if it was imported", async () => {
    const { ask, runtime, provider } = await start(model);
    await runtime.conversations.create({ id: "c", messages: [user(paste)] });
    expect((await ask("hi")).text).toBe("Hello");
    expect(provider.requests.filter(isSummaryCall)).toHaveLength(2);
  });
});

describe("a refusal", () => {
  test.each(["user-prompt-submit", "pre-model-call"])(
    "in %s ends the turn with its words, and is no failure",
    async (hook) => {
      const later = [];
      const plugins = [
        plugin("budget", { [hook]: () => ({ refusal: "Your budget is spent." }) }),
        plugin("later", { [hook]: () => void later.push(1) }),
      ];
      const { ask, seen, provider } = await start([], { plugins });
      const result = await ask();
      const end = { exitReason: "refused", refusal: "Your budget is spent." };
      expect([result, ...seen("turn_completed")]).toMatchObject([end, end]);
      expect([result.error, seen("hook_failed"), later, provider.requests]).toEqual([undefined, [], [], []]);
    },
  );

  test("in user-input stores nothing, and can depend on the context and the conversation's metadata", async () => {
    const hook = ({ context, metadata }) => ({
      refusal: context.isLate ? `${metadata.shop} is closed.` : null,
    });
    const { ask, transcript } = await start(["Hi"], { plugins: [plugin("hours", { "user-input": hook })] });
    await ask("Hello", { metadata: { shop: "Acme" } });
    const refused = ask("Hello", { metadata: { shop: "Other" }, context: { isLate: true } });
    await expect(refused).rejects.toMatchObject({
      code: "refused",
      message: "Acme is closed.",
      plugin: "hours",
    });
    expect(await transcript()).toHaveLength(2);
  });
});

test.each([
  [() => ({ abortReason: "Over budget" }), "Over budget"],
  [() => Promise.reject(new Error("A secret")), "Its pre-model-call hook threw."],
])("an abort gives its plugin and reason as data", async (hook, reason) => {
  const { ask, seen } = await start([], {
    plugins: [plugin("guard", { "pre-model-call": hook }, { critical: true })],
  });
  const error = { code: "aborted_by_hook", plugin: "guard", reason };
  expect([await ask(), ...seen("turn_failed")]).toMatchObject([{ error }, { error }]);
});

describe("a reply from a plugin", () => {
  test("passes the later hooks and the gates, costs nothing and is logged under its name", async () => {
    const replies = [[thinking("old"), toolCall("t"), toolCall("rm")], [text("cached")]];
    const tools = [tool("t"), tool("rm")];
    const others = plugin("others", {
      "model-text": ({ text }) => ({ text: text.toUpperCase() }),
      "post-model-call": (ctx) => void ctx.content.push(text("!")),
      "pre-tool-use": ({ call }) =>
        call.name === "rm" ? { decision: { type: "forbid", reason: "No" } } : {},
    });
    const cache = plugin("cache", { "pre-model-call": () => ({ reply: replies.shift() }) });
    const { ask, seen, provider, transcript } = await start([], { plugins: [cache, others], tools });
    expect(await ask()).toMatchObject({ text: "CACHED!", usage: { inputTokens: 0, costUsd: 0 } });
    expect([provider.requests, tools.map(({ calls }) => calls.length)]).toEqual([[], [1, 0]]);
    expect(seen("model_call").map(({ plugin }) => plugin)).toEqual(["cache", "cache"]);
    expect(seen("text_delta").at(-1).text).toBe("CACHED!");
    expect(JSON.stringify(await transcript())).not.toContain("thinking");
  });

  test("gives way to a later plugin's refusal", async () => {
    const plugins = [
      plugin("cache", { "pre-model-call": () => ({ reply: [text("Hi")] }) }),
      plugin("guard", { "pre-model-call": () => ({ refusal: "No" }) }),
    ];
    expect(await (await start([], { plugins })).ask()).toMatchObject({ exitReason: "refused", text: "" });
  });
});

describe("a side call", () => {
  test("with the main call's site, made while that is under way, leaves the turn as it is", async () => {
    const main = checkpoint();
    let scope = null;
    const begin = (ctx) => {
      scope = ctx.scope;
    };
    const { ask, host } = await watched([() => main.wait().then(() => cutOff(text("Once up"))), "Aside"], {
      plugins: [plugin("p", { "turn-begin": begin })],
    });
    const result = ask();
    await main.reached;
    await host().callModel({ callSite: "mainAgent", messages: [user("Aside")], scope });
    main.release();
    expect(await result).toMatchObject({ exitReason: "max_tokens_reached", text: "Once up" });
  });

  test("for a summary uses up none of the run's continues", async () => {
    let mainCalls = 0;
    const insist = plugin("insist", { "post-model-call": () => ({ decision: "continue" }) });
    const model = (request) => (isSummaryCall(request) ? "Summary" : `Reply ${++mainCalls}`);
    const { ask, runtime, seen } = await start(model, { plugins: [insist], maxInputTokens: 4_000 });
    await runtime.conversations.create({
      id: "c",
      messages: [user("word ".repeat(1_300)), user("more ".repeat(1_300))],
    });
    expect([(await ask()).text, seen("compacted").length]).toEqual(["Reply 6", 1]);
  });
});
