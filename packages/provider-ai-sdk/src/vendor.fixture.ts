import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createAnthropic as createAnthropicV4 } from "anthropic-v4";
import { createOpenAICompatible as createOpenAICompatibleV4 } from "openai-compatible-v4";
import { onTestFinished } from "vitest";
import { caller } from "../../provider-kit/src/messages.fixture.js";
import { fromAiSdk } from "./index.js";

export * from "../../provider-kit/src/messages.fixture.js";

export const KEY = "a-key-of-no-known-shape";

/** A reply is a list of `{ text }`, `{ thinking, signature }`, `{ id, name, args }` or raw `{ block }`. */
function anthropicEvents(parts, { stop, usage } = {}) {
  const blocks = parts.flatMap((part, index) => {
    const [content_block, ...deltas] = anthropicBlock(part);
    return [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  const stop_reason = stop ?? (parts.some((part) => part.name) ? "tool_use" : "end_turn");
  return [
    { type: "message_start", message: { id: "m", model: "served", usage: { input_tokens: 10, ...usage } } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  ];
}

function anthropicBlock({ text, thinking, signature, id, name, args, block }) {
  if (block) return [block];
  if (name) {
    const deltas = pieces(args).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    return [{ type: "tool_use", id, name, input: {} }, ...deltas];
  }
  if (signature) {
    const deltas = pieces(thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
    return [{ type: "thinking", thinking: "" }, ...deltas, { type: "signature_delta", signature }];
  }
  return [{ type: "text", text: "" }, ...pieces(text).map((text) => ({ type: "text_delta", text }))];
}

function openaiEvents(parts, { stop, usage } = {}) {
  const deltas = parts.flatMap(({ text, thinking, id, name, args, extra, delta }, index) => {
    if (delta) return [delta];
    if (thinking) return pieces(thinking).map((reasoning_content) => ({ reasoning_content }));
    if (!name) return pieces(text).map((content) => ({ content }));
    return [
      { index, id, type: "function", function: { name, arguments: "" }, extra_content: extra },
      ...pieces(args).map((piece) => ({ index, function: { arguments: piece } })),
    ].map((call) => ({ tool_calls: [call] }));
  });
  const finish_reason = stop ?? (parts.some((part) => part.name) ? "tool_calls" : "stop");
  return [
    ...deltas.map((delta) => ({ model: "served", choices: [{ delta }] })),
    { model: "served", choices: [{ delta: {}, finish_reason }] },
    { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5, ...usage } },
    "[DONE]",
  ];
}

function pieces(text) {
  return text.match(/.{1,6}/gsu) ?? [];
}

const anthropic = {
  events: anthropicEvents,
  cutOff: "max_tokens",
  /** The events that say that the reply is complete. */
  endLength: 2,
  overload: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
};
const openai = {
  events: openaiEvents,
  cutOff: "length",
  endLength: 3,
  overload: { error: { message: "Overloaded", type: "server_error", code: "server_is_overloaded" } },
};
const claude = (create) => (baseURL) => create({ baseURL, apiKey: KEY })("claude-haiku-4-5");
const local = (create) => (baseURL) =>
  create({ baseURL, apiKey: KEY, name: "local", includeUsage: true })("small");

export const ANTHROPIC = [
  { ...anthropic, label: "Anthropic V3", model: claude(createAnthropic) },
  { ...anthropic, label: "Anthropic V4", model: claude(createAnthropicV4) },
];
export const OPENAI = [
  { ...openai, label: "OpenAI V3", model: local(createOpenAICompatible) },
  { ...openai, label: "OpenAI V4", model: local(createOpenAICompatibleV4) },
];
export const PROTOCOLS = [...ANTHROPIC, ...OPENAI];

export function writeEvents(response, events, onWritten) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  const lines = events.map(
    (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
  );
  response.write(lines.join(""), onWritten);
}

/** A loopback server. A step is a list of events, `{ status, headers, body }`, or a function of the response. */
export async function startVendor(protocol, steps = [], options = {}) {
  const bodies = [];
  const headers = [];
  const server = createServer(async (request, response) => {
    headers.push(request.headers);
    const step = steps[bodies.push(await json(request)) - 1] ?? protocol.events([{ text: "ok" }]);
    if (typeof step === "function") return step(response);
    if (Array.isArray(step)) return writeEvents(response, step, () => response.end());
    response.writeHead(step.status, step.headers);
    response.end(typeof step.body === "string" ? step.body : JSON.stringify(step.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);

  const model = protocol.model(`http://127.0.0.1:${server.address().port}/v1`);
  const provider = fromAiSdk(model, options);
  return { model, provider, ...caller(provider), bodies, headers, close };
}
