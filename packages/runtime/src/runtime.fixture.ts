import { scriptedProvider } from "@vellumai/testing";
import { onTestFinished } from "vitest";
import { createRuntime } from "./index.js";

export { toolCall } from "@vellumai/testing";

/** A runtime on a scripted model, with its events and log lines collected. It closes with the test. */
export async function start(script, { maxInputTokens, settings, ...options } = {}) {
  const provider = script.sendMessage ? script : scriptedProvider(script);
  const logs = [];
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens, settings } },
    logger: loggerInto(logs),
    ...options,
    limits: { retryDelayMs: 1, ...options.limits },
  });
  onTestFinished(() => runtime.close());
  const events = [];
  runtime.subscribe((event) => events.push(event));
  return {
    runtime,
    provider,
    events,
    logs,
    ask: (prompt = "Hello", more = {}) => runtime.send({ conversationId: "c", prompt, ...more }).result,
    seen: (type) => events.filter((event) => event.type === type),
    transcript: async (id = "c") =>
      (await runtime.conversations.transcript(id)).map(({ message }) => message),
    /** The blocks of the last message of the last request. */
    lastSent: () => provider.requests.at(-1).messages.at(-1).content,
  };
}

function loggerInto(lines, bindings = {}) {
  const write = (fields, message) => lines.push({ ...bindings, ...fields, message });
  const child = (more) => loggerInto(lines, { ...bindings, ...more });
  return { debug: write, info: write, warn: write, error: write, child };
}

export const text = (value) => ({ type: "text", text: value });
export const user = (...blocks) => message("user", blocks);
export const assistant = (...blocks) => message("assistant", blocks);
export const thinking = (signature) => ({ type: "thinking", thinking: "Hmm.", signature });
export const never = () => new Promise(() => {});
export const plugin = (name, hooks, more = {}) => ({ name, hooks, ...more });

function message(role, blocks) {
  return { role, content: blocks.map((block) => (typeof block === "string" ? text(block) : block)) };
}

/** A tool that takes any object and remembers its inputs in `calls`. */
export function tool(name, execute = () => `${name} done`, more = {}) {
  const calls = [];
  const run = (input, context) => {
    calls.push(input);
    return execute(input, context);
  };
  return { name, input_schema: { type: "object" }, execute: run, calls, ...more };
}

/** A promise with its `open` function, for holding work at a chosen point. */
export function latch() {
  let open = (_value) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

/** Work that says when it has been reached, and then waits to be let go. */
export function checkpoint() {
  const reached = latch();
  const released = latch();
  const wait = () => {
    reached.open();
    return released;
  };
  return { reached, release: released.open, wait };
}

/** A view of the store that dies as a process would: after `crash()`, none of its calls ever lands. */
export function mortal(store) {
  let isDead = false;
  const table = (methods) =>
    new Proxy(methods, {
      get:
        (target, name) =>
        (...args) =>
          isDead ? Promise.reject(new Error("dead")) : target[name](...args),
    });
  const tables = ["conversations", "leases", "log", "inbox", "approvals", "feed", "values"];
  return {
    ...Object.fromEntries(tables.map((name) => [name, table(store[name])])),
    open: () => store.open(),
    close: async () => {},
    crash: () => {
      isDead = true;
    },
  };
}
