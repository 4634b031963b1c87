import { scriptedProvider } from "@vellumai/testing";
import { expect, test } from "vitest";
import { ProviderError } from "../index.js";
import { assistant, never, plugin, start, user } from "../runtime.fixture.js";

const failure = (kind, more) => new ProviderError(`Too many tokens (${kind})`, { kind, ...more });

test("text that streamed before an overload is discarded, and the step retried", async () => {
  const dying = (_, { onEvent }) => onEvent({ type: "text_delta", text: "Half" }) ?? failure("unavailable");
  const { ask, events, transcript } = await start([dying, "Whole"]);
  await ask("Hi");
  const stream = events
    .filter(({ type }) => /delta|discarded/.test(type))
    .map(({ type, text }) => text ?? type);
  expect(stream).toEqual(["Half", "reply_discarded", "Whole"]);
  expect(await transcript()).toEqual([user("Hi"), assistant("Whole")]);
});

test("a rate limit that mentions tokens waits as asked, and compacts nothing", async () => {
  const times = [];
  const timed = (reply) => () => times.push(performance.now()) && reply;
  const { ask, seen } = await start([timed(failure("rate_limit", { retryAfterMs: 60 })), timed("ok")]);
  expect([(await ask()).text, seen("compacted")]).toEqual(["ok", []]);
  expect(times[1] - times[0]).toBeGreaterThan(50);
});

test("a wait for a retry can be cancelled", async () => {
  const controller = new AbortController();
  const { ask } = await start([
    () => setTimeout(() => controller.abort(), 5) && failure("rate_limit", { retryAfterMs: 59_000 }),
  ]);
  expect((await ask("Hi", { signal: controller.signal })).exitReason).toBe("aborted_via_error");
});

test.each([
  [failure("unavailable"), 3],
  [failure("auth"), 1],
  [failure("invalid_request"), 1],
  [failure("rate_limit", { retryAfterMs: 3_600_000 }), 1],
  [new TypeError("a bug"), 1],
])("%s is tried %i times, and reaches post-model-call once", async (error, attempts) => {
  const errors = [];
  const plugins = [
    plugin("p", {
      "post-model-call": (ctx) => void errors.push([ctx.error.kind, ctx.content, ctx.stopReason]),
    }),
  ];
  const { ask, provider, seen } = await start(() => error, { plugins });
  expect(await ask()).toMatchObject({ exitReason: "error", error: { code: "provider_error" } });
  expect([provider.requests.length, errors, seen("turn_failed").length]).toEqual([
    attempts,
    [[error.kind, [], null]],
    1,
  ]);
});

test("a silent stream is aborted and retried, and what it sends later is ignored", async () => {
  let silent = null;
  const script = [
    (_, options) => (silent = options) && never(),
    () => silent.onEvent({ type: "text_delta", text: "late" }) ?? "ok",
  ];
  const { ask, seen } = await start(script, { limits: { modelIdleTimeoutMs: 20 } });
  await ask();
  expect([seen("text_delta").map(({ text }) => text), silent.signal.aborted]).toEqual([["ok"], true]);
});

test("a call fails over to the fallback, even if a hook routes it back", async () => {
  const [main, spare] = [
    scriptedProvider(() => failure("unavailable")),
    scriptedProvider(["From spare"], { model: "spare-1" }),
  ];
  const calls = [];
  const plugins = [
    plugin("router", { "pre-model-call": () => ({ modelProfile: "main" }) }),
    plugin("watcher", { "pre-model-call": (ctx) => void calls.push([ctx.model, ctx.isFailover]) }),
  ];
  const profiles = {
    main: { provider: main, fallback: "spare" },
    spare: { provider: spare, fallback: "main" },
  };
  const { ask, seen } = await start(main, { profiles, plugins });
  expect((await ask()).text).toBe("From spare");
  expect(calls).toEqual([
    ["scripted", false],
    ["spare-1", true],
  ]);
  expect(seen("model_call")).toMatchObject([{ profile: "spare" }]);
});

test("fallbacks that name each other end when both have failed", async () => {
  const provider = scriptedProvider(() => failure("auth"));
  const { ask } = await start(provider, {
    profiles: { a: { provider, fallback: "b" }, b: { provider, fallback: "a" } },
  });
  expect([(await ask()).error.kind, provider.requests.length]).toEqual(["auth", 2]);
});

test("a hook can answer a rejection with a changed history", async () => {
  const retry = (ctx) => (ctx.error ? { decision: "continue", messages: [user("Rephrased")] } : undefined);
  const { ask, lastSent } = await start([failure("invalid_request"), "ok"], {
    plugins: [plugin("p", { "post-model-call": retry })],
  });
  expect([(await ask()).text, lastSent()[0].text]).toEqual(["ok", "Rephrased"]);
});

test("a malformed reply fails the turn and names the provider", async () => {
  const { ask } = await start({ name: "odd", model: "m", sendMessage: async () => ({ content: "text" }) });
  expect((await ask()).error.message).toMatch(/"odd" gave a malformed reply: content/);
});
