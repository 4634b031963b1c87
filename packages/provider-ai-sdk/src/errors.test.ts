import { inspect } from "node:util";
import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ANTHROPIC, KEY, OPENAI, PROTOCOLS, startVendor, writeEvents } from "./vendor.fixture.js";

const typed = (type, message, more) => ({ type: "error", error: { type, message, ...more } });
const coded = (code, message, more) => ({ error: { code, message, ...more } });

async function failureOf(protocol, step) {
  const { send } = await startVendor(protocol, [step]);
  return send().then(
    () => expect.unreachable(),
    (error) => error,
  );
}

describe.each(ANTHROPIC)("$label", (protocol) => {
  test.each([
    [
      400,
      "context_overflow",
      typed("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
    ],
    [
      400,
      "context_overflow",
      typed("invalid_request_error", "input length and `max_tokens` exceed context limit"),
    ],
    [413, "context_overflow", typed("request_too_large", "Too many bytes")],
    [
      429,
      "rate_limit",
      typed("rate_limit_error", "The prompt is too long for your 30,000 input tokens a minute"),
    ],
    [
      429,
      "auth",
      typed("rate_limit_error", "Limit", { details: { error_code: "enforced_spend_limit_reached" } }),
    ],
    [529, "unavailable", typed("overloaded_error", "Overloaded")],
    [401, "auth", typed("authentication_error", "invalid x-api-key")],
    [403, "auth", typed("permission_error", "No")],
    [400, "invalid_request", typed("invalid_request_error", "thinking is bound to a different conversation")],
    [404, "invalid_request", typed("not_found_error", "model: nope")],
    [429, "rate_limit", { message: "Too many tokens, please wait before trying again." }],
    [400, "rate_limit", { message: "Too many tokens, please wait before trying again." }],
  ])("HTTP %i is %s: %j", async (status, kind, body) => {
    expect(await failureOf(protocol, { status, body })).toMatchObject({ code: "provider_error", kind });
  });

  test.each([
    ["overloaded_error", "unavailable"],
    ["api_error", "unavailable"],
    ["rate_limit_error", "rate_limit"],
    ["invalid_request_error", "invalid_request"],
  ])("an %s event is %s, first or later", async (type, kind) => {
    const begun = protocol.events([{ text: "Hi" }]).slice(0, 3);
    for (const events of [[], begun]) {
      const failure = await failureOf(protocol, [...events, typed(type, "Sorry")]);
      expect(failure).toMatchObject({ kind, message: expect.stringContaining("Sorry") });
    }
  });
});

describe.each(OPENAI)("$label", (protocol) => {
  test.each([
    [
      400,
      "context_overflow",
      coded("context_length_exceeded", "Too much", { type: "invalid_request_error" }),
    ],
    [429, "rate_limit", coded("rate_limit_exceeded", "Request too large: reduce the input tokens")],
    [429, "rate_limit", coded("slow_down", "Slow down")],
    [429, "auth", coded(null, "Check your plan", { type: "insufficient_quota" })],
    [503, "unavailable", coded("server_is_overloaded", "Busy")],
    [400, "context_overflow", [coded(400, "The input token count (1200000) exceeds the maximum allowed")]],
    [429, "rate_limit", coded(429, "Quota of input tokens", { status: "RESOURCE_EXHAUSTED" })],
    [503, "unavailable", coded(503, "Overloaded", { status: "UNAVAILABLE" })],
    [400, "auth", coded(400, "Not valid", { details: [{ reason: "API_KEY_INVALID" }] })],
    [400, "context_overflow", coded(400, "Too much", { type: "exceed_context_size_error", n_ctx: 4096 })],
    [503, "unavailable", coded(503, "Loading model")],
    [
      400,
      "context_overflow",
      { object: "error", message: "This model's maximum context length is 4096 tokens." },
    ],
    [400, "context_overflow", { error: "prompt too long; exceeded max context length by 5 tokens" }],
    [503, "unavailable", { error: "server busy, please try again" }],
    [400, "invalid_request", coded("invalid_value", "max_tokens is too large")],
    [408, "unavailable", "Timeout"],
    [409, "unavailable", "Conflict"],
    [502, "unavailable", "<html><body>Bad Gateway</body></html>"],
    [500, "unavailable", ""],
  ])("HTTP %i is %s: %j", async (status, kind, body) => {
    expect(await failureOf(protocol, { status, body })).toMatchObject({ code: "provider_error", kind });
  });

  test.each([
    [coded("server_is_overloaded", "Sorry"), "unavailable"],
    [coded(429, "Sorry"), "rate_limit"],
    [coded("context_length_exceeded", "Sorry"), "context_overflow"],
  ])("the chunk %j is %s", async (chunk, kind) => {
    const failure = await failureOf(protocol, [...protocol.events([{ text: "Hi" }]).slice(0, 1), chunk]);
    expect(failure).toMatchObject({ kind, message: expect.stringContaining("Sorry") });
  });
});

describe.each(PROTOCOLS)("$label", (protocol) => {
  const body = typed("some_error", "Sorry");

  test.each([
    [{ "retry-after-ms": "250", "retry-after": "9" }, body, 250],
    [{ "retry-after": "1.5" }, body, 1500],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, body, 0],
    [{ "retry-after": "soon" }, body, undefined],
    [{}, coded(429, "Quota", { details: [{}, { retryDelay: "34s" }] }), 34_000],
    [{}, body, undefined],
  ])("reads the wait from %j and %j", async (headers, body, wait) => {
    expect((await failureOf(protocol, { status: 429, headers, body })).retryAfterMs).toBe(wait);
  });

  test("waits until a date", async () => {
    const headers = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
    expect((await failureOf(protocol, { status: 503, headers, body })).retryAfterMs / 3_600_000).toBeCloseTo(
      1,
      1,
    );
  });

  test.each([
    [500, "false", "unavailable"],
    [400, "true", "invalid_request"],
  ])("HTTP %i with x-should-retry: %s is %s", async (status, value, kind) => {
    expect((await failureOf(protocol, { status, headers: { "x-should-retry": value }, body })).kind).toBe(
      kind,
    );
  });

  test("a lost or refused connection is unavailable", async () => {
    const begun = protocol.events([{ text: "Hi" }]).slice(0, -protocol.endLength);
    const { send, close } = await startVendor(protocol, [
      (response) => writeEvents(response, begun, () => response.destroy()),
    ]);
    await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
    close();
    await expect(send()).rejects.toMatchObject({ kind: "unavailable" });
  });

  test.each([400, 401, 403, 500])("an HTTP %i that quotes keys does not pass them on", async (status) => {
    const quoted = `Bad key ${KEY} or sk-proj-abcdef123456 at https://me:hunter2@example.com/?key=swordfish`;
    const printed = inspect(await failureOf(protocol, { status, body: typed("some_error", quoted) }), {
      depth: null,
    });
    expect(printed).toContain(`HTTP ${status}`);
    expect(printed).not.toMatch(new RegExp(`${KEY}|abcdef|hunter2|swordfish`));
  });

  test("an unreadable chunk is unavailable, and is not quoted", async () => {
    const failure = await failureOf(protocol, [protocol.events([{ text: "Hi" }])[0], '{"text": "private']);
    expect(failure.kind).toBe("unavailable");
    expect(inspect(failure)).not.toContain("private");
  });
});

test("a missing key is an auth failure that names its variable", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  onTestFinished(vi.unstubAllEnvs);
  const keyless = { ...ANTHROPIC[0], model: (baseURL) => createAnthropic({ baseURL })("claude-sonnet-4-6") };
  expect(await failureOf(keyless)).toMatchObject({
    kind: "auth",
    message: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
});

test("a setting that the provider package refuses is not retried", async () => {
  const { send } = await startVendor(ANTHROPIC[0]);
  const settings = { providerOptions: { anthropic: { effort: "heroic" } } };
  await expect(send(undefined, { settings })).rejects.toMatchObject({ kind: "invalid_request" });
});
