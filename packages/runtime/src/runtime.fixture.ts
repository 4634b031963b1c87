import { scriptedProvider, toolCall } from "@vellumai/testing";
import { onTestFinished } from "vitest";
import { createRuntime, memoryStore } from "./index.js";

export { toolCall };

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
export const cutOff = (...content) => ({ content, stopReason: "max_tokens" });
export const isSummaryCall = ({ systemPrompt }) => systemPrompt?.startsWith("You condense");
export const pay = (amount) => toolCall("pay", { amount });

/** Resolves once all work that needs no timer, such as a memory store's, has been done. */
export const nextTask = () => new Promise((resolve) => setImmediate(resolve));

/** A gate that defers every call to the `pay` tool. */
export const asking = (approver) =>
  plugin("asker", {
    "pre-tool-use": (ctx) =>
      ctx.call.name === "pay" ? { decision: { type: "defer", reason: "Money", approver } } : undefined,
  });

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

/** A view of the store whose calls pass through `around(name, proceed)`. Closing it leaves the store open. */
export function intercepted(store, around) {
  const view = (table) =>
    new Proxy(store[table], {
      get:
        (methods, name) =>
        (...args) =>
          around(`${table}.${name}`, () => methods[name](...args)),
    });
  const tables = [
    "conversations",
    "leases",
    "log",
    "inbox",
    "approvals",
    "suspensions",
    "timers",
    "feed",
    "values",
  ];
  return {
    ...Object.fromEntries(tables.map((table) => [table, view(table)])),
    open: () => store.open(),
    close: async () => {},
  };
}

/** A view of the store whose log comes back through JSON, sharing no objects, as a database's does. */
export const serialised = (store) =>
  intercepted(store, async (name, proceed) =>
    name === "log.read" ? JSON.parse(JSON.stringify(await proceed())) : proceed(),
  );

/** A view of the store that dies as a process would: after `crash()`, none of its calls ever lands. */
export function mortal(store) {
  let isDead = false;
  return {
    ...intercepted(store, (_, proceed) => (isDead ? Promise.reject(new Error("dead")) : proceed())),
    crash: () => {
      isDead = true;
    },
  };
}

/** Frees a conversation's lease without waiting for it to run out. */
export async function expireLease(store, id = "c") {
  const grant = await store.leases.acquire(id, 1_000, true);
  if (grant !== "missing") await store.leases.release(grant.lease);
}

/** Like `start`, with a `crash()` that kills the runtime and gives the store as the next one finds it. */
export async function doomed(script, options = {}) {
  const store = memoryStore();
  const view = mortal(serialised(store));
  const crash = async () => {
    view.crash();
    await expireLease(store);
    return serialised(store);
  };
  return { ...(await start(script, { ...options, store: view })), crash };
}
