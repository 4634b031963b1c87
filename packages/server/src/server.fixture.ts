import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { onTestFinished } from "vitest";
import { serve } from "./index.js";

/** Echoes the prompt, except that `use NAME` calls that tool. */
export function echo({ messages }) {
  const { content } = messages.at(-1);
  if (content[0].type === "tool_result") return "Done.";
  const { text } = content.findLast((block) => block.type === "text");
  return text.startsWith("use ") ? toolCall(text.slice(4), { amount: 5 }) : `You said ${text}`;
}

const input_schema = { type: "object", properties: { amount: { type: "number" } } };
const tool = (name, execute) => ({ name, input_schema, execute });

const tools = [
  tool("email", () => "Sent."),
  tool("refund", () => "Refunded."),
  tool("broken", () => Promise.reject(new Error("password=hunter2"))),
  tool("export", (_, ctx) => ctx.suspend({ data: { job: "hunter2" } })),
  tool("sign_in", (_, ctx) => ctx.suspend({ data: { url: "/sign-in", state: "s1" }, resolver: "user" })),
  { name: "locate", input_schema, client: true },
  tool("delegate", (_, ctx) => ctx.spawn({ prompt: "use email" })),
];

/** `email` waits for the user, and `refund` for a manager. */
const gate = {
  name: "gate",
  hooks: {
    "pre-tool-use"(ctx) {
      if (ctx.call.name === "email") ctx.decision = { type: "defer", reason: "It leaves the building." };
      if (ctx.call.name === "refund") ctx.decision = { type: "defer", reason: "Money.", approver: "manager" };
    },
  },
};

const silent = { debug() {}, info() {}, warn() {}, error() {}, child: () => silent };

export async function runtimeFor({ script = echo, plugins = [], ...options } = {}) {
  const provider = scriptedProvider(script);
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens: 10_000_000 } },
    tools,
    plugins: [gate, ...plugins],
    logger: silent,
    ...options,
  });
  onTestFinished(() => runtime.close());
  return runtime;
}

/** A real server on a free port. The `X-User` header stands in for the embedder's sessions. */
export async function start({ runtime, ...options } = {}) {
  runtime ??= await runtimeFor();
  const errors = [];
  const server = await serve({
    runtime,
    port: 0,
    authenticate: (request) => request.headers.get("X-User"),
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(() => server.close({ graceMs: 0 }));
  const as = (user) => client(server.url, { "X-User": user });
  const operator = client(server.url, { Authorization: `Bearer ${server.token}` });
  return { runtime, server, errors, as, operator, alice: as("alice"), bob: as("bob") };
}

export function client(url, identity) {
  const send = (method, path, body, headers, signal) =>
    fetch(url + path, {
      method,
      signal,
      headers: { ...identity, ...(body !== undefined && { "Content-Type": "application/json" }), ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  const call = async (...request) => {
    const response = await send(...request);
    const text = await response.text();
    return { status: response.status, text, body: text && JSON.parse(text) };
  };
  return {
    send,
    get: (path) => call("GET", path),
    post: (path, body, headers) => call("POST", path, body, headers),
    patch: (path, body) => call("PATCH", path, body),
    delete: (path) => call("DELETE", path),
    say: async (id, prompt) =>
      (await call("POST", `/conversations/${id}/messages?wait=true`, { prompt })).body,
    async stream(path, { body, headers } = {}) {
      const accept = { Accept: "text/event-stream", ...headers };
      return reader(await send(body ? "POST" : "GET", path, body, accept));
    },
  };
}

export function reader(response) {
  if (response.status !== 200) throw new Error(`The stream was refused with ${response.status}.`);
  const frames = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  const stream = {
    lastId: undefined,
    close: () => frames.cancel(),
    /** The events up to the first of that type, or to the end of the stream. */
    async until(type) {
      const events = [];
      for (let frame = await frames.read(); !frame.done; frame = await frames.read()) {
        stream.lastId = frame.value.id ?? stream.lastId;
        events.push(JSON.parse(frame.value.data));
        if (events.at(-1).type === type) break;
      }
      return events;
    },
  };
  return stream;
}

export function latch() {
  let open = null;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** A step that streams `first`, and the rest once `released` resolves. */
export function slowly(first, released, rest) {
  return async (_, options) => {
    const { onEvent } = options;
    onEvent({ type: "text_delta", text: first });
    await released;
    onEvent({ type: "text_delta", text: rest });
    // Otherwise the scripted provider would stream it all again.
    options.onEvent = () => {};
    return first + rest;
  };
}

/** A model that streams a word, and finishes only when told. */
export function heldModel() {
  const [started, released] = [latch(), latch()];
  const script = async (_, { onEvent }) => {
    onEvent({ type: "text_delta", text: "Wait. " });
    started.open();
    await released.opened;
    return "Released.";
  };
  return { script, started: started.opened, release: released.open };
}

export const seqsOf = (events) => events.flatMap(({ seq }) => seq ?? []);
export const textOf = (events) =>
  events.map((event) => (event.type === "text_delta" ? event.text : "")).join("");
