import { setTimeout as sleep } from "node:timers/promises";
import { context, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { createRuntime, ProviderError } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import otel from "./index.js";

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

async function start(script, { options, plugins = [], ...more } = {}) {
  const exporter = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const tracer = tracerProvider.getTracer("app");
  const query = async ({ label, wait }) => {
    await sleep(wait ?? 0);
    tracer.startSpan(`sql ${label}`).end();
    return "private result";
  };
  const runtime = await createRuntime({
    profiles: { main: { provider: scriptedProvider(script, { model: "m" }), settings: { temperature: 0 } } },
    tools: [
      { name: "query", input_schema: { type: "object" }, execute: query },
      { name: "delegate", execute: (_, ctx) => ctx.spawn({ prompt: "Look", tools: ["query"] }) },
      { name: "fail", execute: () => Promise.reject(new Error("private failure")) },
    ],
    plugins: [otel({ tracerProvider, ...options }), ...plugins],
    limits: { retryDelayMs: 1 },
    logger: {
      debug() {},
      info() {},
      warn() {},
      error() {},
      child() {
        return this;
      },
    },
    ...more,
  });
  onTestFinished(() => runtime.close());

  const spans = () => exporter.getFinishedSpans();
  const parentOf = (span) =>
    spans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
  const pathOf = (span) => (parentOf(span) ? `${pathOf(parentOf(span))} > ${span.name}` : span.name);
  return {
    runtime,
    tracer,
    parentOf,
    send: (options) => runtime.send({ prompt: "private prompt", ...options }).result,
    paths: () => spans().map(pathOf),
    named: (name) => spans().filter((span) => span.name === name),
    exported: () =>
      JSON.stringify(
        spans().map(({ name, attributes, status, events }) => [name, attributes, status, events]),
      ),
  };
}

const within = (tracer, name, work) =>
  tracer.startActiveSpan(name, (span) => work().finally(() => span.end()));

test("nests model calls, hooks, tools and the tool's own spans under the caller's span", async () => {
  const audit = { name: "audit", hooks: { "pre-tool-use": () => {}, stop: () => {} } };
  const { tracer, send, paths } = await start([toolCall("query", { label: "a" }), "Done"], {
    plugins: [audit],
  });
  await within(tracer, "POST", send);
  expect(paths()).toEqual([
    "POST > invoke_agent > chat m",
    "POST > invoke_agent > pre-tool-use audit",
    "POST > invoke_agent > execute_tool query > sql a",
    "POST > invoke_agent > execute_tool query",
    "POST > invoke_agent > chat m",
    "POST > invoke_agent > stop audit",
    "POST > invoke_agent",
    "POST",
  ]);
});

test("a subagent's run is the child of the tool that spawned it", async () => {
  const { send, paths, named } = await start([
    toolCall("delegate"),
    toolCall("query", { label: "a" }),
    "Found",
    "Done",
  ]);
  await send();
  expect(paths()).toContain(
    "invoke_agent > execute_tool delegate > invoke_agent > execute_tool query > sql a",
  );
  expect(paths().filter((path) => path === "invoke_agent > chat m")).toHaveLength(2);
  const [child, parent] = named("invoke_agent").map(({ attributes }) => attributes);
  expect(child).toMatchObject({
    "vellum.call_site": "subagentSpawn",
    "vellum.parent_run.id": parent["vellum.run.id"],
  });
});

test("parallel tools each keep their own children", async () => {
  const calls = [toolCall("query", { label: "a", wait: 20 }, "a"), toolCall("query", { label: "b" }, "b")];
  const { send, named, parentOf } = await start([calls, "Done"]);
  await send();
  for (const id of ["a", "b"]) {
    expect(parentOf(named(`sql ${id}`)[0]).attributes["gen_ai.tool.call.id"]).toBe(id);
  }
});

test("a queued turn belongs to its own caller's trace", async () => {
  const { tracer, send, paths } = await start(() => sleep(10, "Done"));
  await Promise.all(
    ["first", "second"].map((name) =>
      within(tracer, name, () => send({ conversationId: "c", whenBusy: "wait" })),
    ),
  );
  expect(paths().filter((path) => path.endsWith("invoke_agent"))).toEqual([
    "first > invoke_agent",
    "second > invoke_agent",
  ]);
});

test("follows the GenAI conventions", async () => {
  const usage = { inputTokens: 100, outputTokens: 7, cacheReadTokens: 60 };
  const reply = { content: [{ type: "text", text: "Done" }], model: "m-2", usage };
  const options = { agentName: "desk", attributes: ({ scope }) => ({ tenant: scope?.context.tenant }) };
  const { send, named } = await start([reply], { options });
  await send({ conversationId: "c", context: { tenant: "acme" } });

  expect(named("chat m")[0]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "scripted",
      "gen_ai.conversation.id": "c",
      "gen_ai.request.model": "m",
      "gen_ai.request.temperature": 0,
      "gen_ai.response.model": "m-2",
      "gen_ai.response.finish_reasons": ["end_turn"],
      "gen_ai.usage.input_tokens": 100,
      "gen_ai.usage.output_tokens": 7,
      "gen_ai.usage.cache_read.input_tokens": 60,
      tenant: "acme",
    },
  });
  expect(named("invoke_agent desk")[0].attributes).toMatchObject({
    "gen_ai.agent.name": "desk",
    "vellum.exit_reason": "no_tool_calls",
    "vellum.turn.usage.input_tokens": 100,
  });
});

const broken = {
  name: "broken",
  hooks: { "pre-model-call": () => Promise.reject(new Error("private hook")) },
};
const troubled = [
  new ProviderError("private overload", { kind: "unavailable" }),
  [toolCall("fail"), toolCall("query", { note: "private argument" })],
  "private answer",
];

test("marks failed attempts, tools and hooks, and exports no content", async () => {
  const { send, named, exported } = await start(troubled, {
    plugins: [broken],
    systemPrompt: "private rules",
  });
  await send({ userId: "private user", context: { key: "private context" } });

  const { ERROR, UNSET } = SpanStatusCode;
  const attempts = named("chat m").map(({ status, attributes }) => [
    status.code,
    attributes["error.type"],
    attributes["vellum.attempt"],
  ]);
  expect(attempts).toEqual([
    [ERROR, "unavailable", 1],
    [UNSET, undefined, 2],
    [UNSET, undefined, 1],
  ]);
  const codes = ["execute_tool fail", "pre-model-call broken", "invoke_agent"].map(
    (name) => named(name)[0].status.code,
  );
  expect(codes).toEqual([ERROR, ERROR, UNSET]);
  expect(exported()).not.toContain("private");
});

test("captures content when asked, but never what a hook redacted", async () => {
  const redact = (ctx) => void Object.assign(ctx.toolResponse, { content: "[redacted]" });
  const plugins = [{ name: "redactor", hooks: { "post-tool-use": redact } }];
  const { send, exported, named } = await start(troubled, {
    plugins,
    systemPrompt: "private rules",
    options: { captureContent: true },
  });
  await send();
  for (const text of ["prompt", "rules", "argument", "overload"]) {
    expect(exported()).toContain(`private ${text}`);
  }
  expect(exported()).toContain("[redacted]");
  expect(exported()).not.toMatch(/private (result|failure)/);
  expect(named("post-tool-use redactor")[0].attributes["vellum.hook.changed"]).toEqual(["toolResponse"]);
});

test("cancelling ends every span, and is no error", async () => {
  const controller = new AbortController();
  const { send, named } = await start(() => new Promise(() => controller.abort()));
  await send({ signal: controller.signal });
  await vi.waitUntil(() => named("invoke_agent").length > 0);
  for (const name of ["chat m", "invoke_agent"]) {
    expect(named(name)).toMatchObject([
      { status: { code: SpanStatusCode.UNSET }, attributes: { "vellum.cancelled": true } },
    ]);
  }
});

test("hooks can be left out, and a throwing attributes function costs no span", async () => {
  const attributes = () => JSON.parse("{");
  const { send, paths } = await start(["Done"], { plugins: [broken], options: { hooks: false, attributes } });
  expect((await send()).text).toBe("Done");
  expect(paths()).toEqual(["invoke_agent > chat m", "invoke_agent"]);
});

test.each([{ hooks: "no" }, { content: true }, { tracerProvider: null }])("refuses %j", (options) => {
  expect(() => otel(options)).toThrow(`"${Object.keys(options)}"`);
});

test("a model's span has its cache writes and its cost", async () => {
  const usage = { inputTokens: 1_000, outputTokens: 0, cacheWriteTokens: 500 };
  const provider = scriptedProvider([{ content: [{ type: "text", text: "Hi" }], usage }], { model: "m" });
  const price = { input: 2, output: 10, cacheWrite: 4 };
  const { send, named } = await start([], { profiles: { main: { provider, price } } });
  await send();
  expect(named("chat m")[0].attributes).toMatchObject({
    "gen_ai.usage.cache_write.input_tokens": 500,
    "vellum.usage.cost_usd": 0.003,
  });
  expect(named("invoke_agent")[0].attributes["vellum.turn.usage.cost_usd"]).toBe(0.003);
});

test("model-text has a span only when it fails", async () => {
  const hooks = { "model-text": ({ text }) => (text.includes("bad") ? Promise.reject(new Error(text)) : {}) };
  const { send, named } = await start(["All is well", "bad"], {
    plugins: [{ name: "p", hooks, critical: true }],
  });
  await send();
  expect(named("model-text p")).toEqual([]);
  await send();
  expect(named("model-text p").map(({ status }) => status.code)).toEqual([SpanStatusCode.ERROR]);
  expect(named("invoke_agent")[1].attributes["vellum.stopped_by"]).toBe("p");
});

test.each([
  ["refusal", "No.", "refused"],
  ["reply", [{ type: "text", text: "Hi" }], "no_tool_calls"],
])("a hook's %s is no error, and makes no model span", async (field, value, exitReason) => {
  const { send, named } = await start([], {
    plugins: [{ name: "p", hooks: { "pre-model-call": () => ({ [field]: value }) } }],
  });
  await send();
  const [run] = named("invoke_agent");
  expect([run.status.code, run.attributes["vellum.exit_reason"]]).toEqual([SpanStatusCode.UNSET, exitReason]);
  expect([named("pre-model-call p")[0].attributes["vellum.hook.changed"], named("chat m")]).toEqual([
    [field],
    [],
  ]);
});

test("every span of a tenant's turn names the tenant, since ids repeat between tenants", async () => {
  const exporter = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const plugins = [{ name: "vet", hooks: { "user-input"() {} } }];
  const { runtime } = await start(() => "Hi", { options: { tracerProvider }, plugins });
  for (const to of [runtime, runtime.tenant("north")]) {
    exporter.reset();
    await to.send({ prompt: "Hi" }).result;
    const tenants = exporter.getFinishedSpans().map(({ attributes }) => attributes["vellum.tenant.id"]);
    expect(new Set(tenants)).toEqual(new Set([to.id]));
  }
});
