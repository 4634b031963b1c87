import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { fromAiSdk } from "@vellumai/provider-ai-sdk";
import { createRuntime } from "@vellumai/runtime";
import { onTestFinished } from "vitest";
import { caller } from "../../provider-kit/src/messages.fixture.js";
import { httpProvider } from "./index.js";

export * from "../../provider-kit/src/messages.fixture.js";

export const KEY = "a-key-of-no-known-shape";

/** A reply's events in each protocol. A reply is `{ text }`, `{ call: { id, name, args } }` or both. */
export const EVENTS = {
  messages: ({ text, call }) => [
    {
      type: "message_start",
      message: { id: "m", model: "served", usage: { input_tokens: 10, output_tokens: 1 } },
    },
    ...[
      text && [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ],
      call && [
        { type: "tool_use", id: call.id, name: call.name, input: {} },
        ...halves(call.args).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ],
    ]
      .filter(Boolean)
      .flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    {
      type: "message_delta",
      delta: { stop_reason: call ? "tool_use" : "end_turn" },
      usage: { output_tokens: 5 },
    },
    { type: "message_stop" },
  ],
  responses: ({ text, call }) => [
    ...[
      text && [
        { type: "message", id: "msg_1" },
        { content: [{ type: "output_text", text }] },
        "output_text",
        [text],
      ],
      call && [
        { type: "function_call", id: `fc_${call.id}`, call_id: call.id, name: call.name, arguments: "" },
        { arguments: call.args, status: "completed" },
        "function_call_arguments",
        halves(call.args),
      ],
    ]
      .filter(Boolean)
      .flatMap(([item, whole, kind, deltas], output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...deltas.map((delta) => ({ type: `response.${kind}.delta`, item_id: item.id, output_index, delta })),
        { type: "response.output_item.done", output_index, item: { ...item, ...whole } },
      ]),
    {
      type: "response.completed",
      response: { model: "served", status: "completed", usage: { input_tokens: 10, output_tokens: 5 } },
    },
  ],
  chat: ({ text, call }) =>
    chatEvents(
      [
        ...(text ? [{ content: text }] : []),
        ...halves(call?.args).map((part, at) => ({
          tool_calls: [
            at
              ? { index: 0, function: { arguments: part } }
              : { index: 0, id: call.id, type: "function", function: { name: call.name, arguments: part } },
          ],
        })),
      ],
      call ? "tool_calls" : "stop",
    ),
};

function halves(text) {
  return text === undefined ? [] : [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
}

export function chatEvents(
  deltas,
  finish_reason = "stop",
  usage = { prompt_tokens: 10, completion_tokens: 5 },
) {
  return [
    ...deltas.map((delta) => ({ model: "served", choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
    "[DONE]",
  ];
}

export const sse = (events) =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");

export const refuse = (message, status = 400, more = {}) => ({
  status,
  body: { error: { message, ...more } },
});

export const LOOK = { call: { id: "call_1", name: "look", args: '{"q":"x"}' } };

/**
 * A loopback server for all three protocols. `rule` sees each request first, and may give a refusal. Otherwise
 * the next step answers: a reply, a list of events, `{ status, headers, body }`, or a function of the response.
 */
export async function startServer(steps = [], rule = () => undefined) {
  const requests = [];
  const refused = [];
  const left = [...steps];
  const server = createServer(async (request, response) => {
    const raw = await readText(request);
    const seen = {
      url: request.url,
      headers: request.headers,
      port: request.socket.remotePort,
      raw,
      body: raw && JSON.parse(raw),
    };
    requests.push(seen);
    const ruling = rule(seen.body, seen);
    if (ruling?.status >= 400) refused.push(seen);
    const step = ruling || (left.shift() ?? { text: "ok" });
    if (typeof step === "function") return step(response);
    if (step.status)
      return response
        .writeHead(step.status, step.headers)
        .end(typeof step.body === "string" ? step.body : JSON.stringify(step.body));
    const protocol = /messages|responses|chat/.exec(request.url)[0];
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(sse(Array.isArray(step) ? step : EVENTS[protocol](step)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, refused };
}

export async function startProvider(model, steps = [], options = {}) {
  const server = await startServer(steps);
  return { ...server, ...caller(httpProvider(model, { baseUrl: server.baseUrl, apiKey: KEY, ...options })) };
}

export const tool = (
  name,
  input_schema = { type: "object", properties: { q: { type: "string" } } },
  execute = () => "seen",
) => ({
  name,
  description: `The ${name} tool.`,
  input_schema,
  defaultRiskLevel: "low",
  execute,
});

/** A runtime with one model, on a server that enforces `rule`. */
export async function startRuntime(
  model,
  { steps, rule, profile, history, provider = httpProvider, ...options } = {},
) {
  const server = await startServer(steps, rule);
  const runtime = await createRuntime({
    profiles: { main: { provider: provider(model, { baseUrl: server.baseUrl, apiKey: KEY }), ...profile } },
    tools: [tool("look")],
    logger: {
      warn() {},
      info() {},
      debug() {},
      error() {},
      child() {
        return this;
      },
    },
    limits: { retryDelayMs: 0 },
    ...options,
  });
  onTestFinished(() => runtime.close());
  const events = [];
  runtime.subscribe((event) => events.push(event));
  await runtime.conversations.create({ id: "c", messages: history });
  const ask = (prompt = "Go.", more = {}) => runtime.send({ conversationId: "c", prompt, ...more }).result;
  const changes = () =>
    events.filter(({ type }) => type === "request_adapted").flatMap((event) => event.changes);
  return { ...server, runtime, events, ask, changes };
}

export const thinking = (text, signature = "") => ({ type: "thinking", thinking: text, signature });
export const media = (type, media_type, bytes, filename) => ({
  type,
  source: {
    type: "base64",
    media_type,
    data: Buffer.from(bytes).toString("base64"),
    ...(filename && { filename }),
  },
});

/** The header of a PNG, which is all that anything here reads. */
export function png(width = 1, size = 33) {
  const bytes = Buffer.alloc(size);
  bytes.write("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(1, 20);
  return bytes;
}
export const image = (...args) => media("image", "image/png", png(...args));

/** The same model as `httpProvider` would reach, through its AI SDK package. */
export function viaAiSdk(name, { baseUrl: baseURL, apiKey }) {
  const [vendor, model] = name.split("/");
  if (vendor === "anthropic") return fromAiSdk(createAnthropic({ baseURL, apiKey })(model));
  if (vendor === "openai-responses") return fromAiSdk(createOpenAI({ baseURL, apiKey }).responses(model));
  return fromAiSdk(createOpenAICompatible({ name: "local", baseURL })(model));
}
