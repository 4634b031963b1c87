import { scriptedProvider } from "@vellumai/testing";
import { describe, expect, test } from "vitest";
import { createRuntime, memoryStore } from "../index.js";
import { isSummaryCall, never, plugin, start, tool, toolCall } from "../runtime.fixture.js";

describe("a systemPrompt function", () => {
  test("is called once a run, with its scope", async () => {
    let calls = 0;
    const systemPrompt = async ({ context }) => `Serve ${context.tenant} (${++calls}).`;
    const { ask, provider } = await start([toolCall("t"), "Done", "Hi"], {
      systemPrompt,
      tools: [tool("t")],
    });
    await ask("Go", { context: { tenant: "acme" } });
    await ask("Go", { conversationId: "d", context: { tenant: "zeta" } });
    expect(provider.requests.map(({ systemPrompt }) => systemPrompt)).toEqual([
      "Serve acme (1).",
      "Serve acme (1).",
      "Serve zeta (2).",
    ]);
  });

  test.each([
    ["throws", () => Promise.reject(new Error("No such tenant")), "No such tenant"],
    ["gives nothing", () => {}, "neither text nor null"],
    ["never settles", never, "timed out"],
  ])("that %s fails the turn before any call", async (_, systemPrompt, cause) => {
    const { ask, provider } = await start([], { systemPrompt, limits: { hookTimeoutMs: 20 } });
    expect((await ask()).error).toMatchObject({
      code: "invalid_config",
      message: expect.stringContaining(cause),
    });
    expect(provider.requests).toEqual([]);
  });
});

describe("send", () => {
  test("offers and runs only toolNames, for that turn", async () => {
    const tools = [tool("read"), tool("write")];
    const { ask, provider } = await start([toolCall("write"), "Done", "Hi"], { tools });
    await ask("Go", { toolNames: ["read"] });
    await ask();
    expect(provider.requests.map(({ tools }) => tools.length)).toEqual([1, 1, 2]);
    expect(tools[1].calls).toEqual([]);
  });

  test.each([
    [{ toolNames: ["raed"] }, /toolNames.*"raed"/],
    [{ maxSteps: 0 }, /maxSteps/],
  ])("refuses %j", async (options, message) => {
    await expect((await start([], { tools: [tool("read")] })).ask("Go", options)).rejects.toThrow(message);
  });

  test.each([1, 3])("stops after a maxSteps of %i, whatever the runtime's limit", async (maxSteps) => {
    const { ask, provider } = await start(() => toolCall("t"), {
      tools: [tool("t")],
      limits: { maxSteps: 2 },
    });
    expect([(await ask("Go", { maxSteps })).exitReason, provider.requests.length]).toEqual([
      "step_limit_reached",
      maxSteps,
    ]);
  });
});

test("manual compaction keeps the last turn's context, however often it is asked for", async () => {
  const tenants = [];
  const watcher = plugin("p", { "pre-compact": ({ scope }) => void tenants.push(scope.context.tenant) });
  const { ask, runtime } = await start((request) => (isSummaryCall(request) ? "Summary" : "Hi"), {
    plugins: [watcher],
  });
  for (const tenant of ["acme", "zeta"]) {
    await ask("Go", { context: { tenant } });
    await runtime.conversations.compact("c");
  }
  expect(tenants).toEqual(["acme", "zeta"]);
});

test("changing the options object afterwards does not change the runtime", async () => {
  const provider = scriptedProvider(["Hi"]);
  const options = { profiles: { main: { provider } }, systemPrompt: "First." };
  const runtime = await createRuntime(options);
  options.systemPrompt = "Second.";
  await runtime.send({ prompt: "Hello" }).result;
  await runtime.close();
  expect(provider.requests[0].systemPrompt).toBe("First.");
});

test("options may be a class's getters and methods", async () => {
  const provider = scriptedProvider(["Hi"]);
  const store = memoryStore();
  class Options {
    profiles = { main: { provider } };
    get store() {
      return store;
    }
    systemPrompt() {
      return "Rules.";
    }
  }
  const runtime = await createRuntime(new Options());
  await runtime.send({ conversationId: "c", prompt: "Hello" }).result;
  await runtime.close();
  expect(provider.requests[0].systemPrompt).toBe("Rules.");
  expect(await store.conversations.get("c")).toMatchObject({ status: "idle" });
});

test("a workingDir function is called only when a hook reads the field", async () => {
  let calls = 0;
  const seen = [];
  const begin = (ctx) => void seen.push(Object.keys(ctx), calls, { ...ctx }.workingDir, calls);
  const { runtime } = await start(() => "Hi", {
    workingDir: () => `/folder/${++calls}`,
    plugins: [plugin("p", { "turn-begin": begin })],
  });
  await runtime.send({ prompt: "Hello" }).result;
  expect(seen).toEqual([
    expect.arrayContaining(["conversationId", "scope", "workingDir"]),
    0,
    "/folder/1",
    1,
  ]);
});

test.each([null, { instructions: 5 }, { signal: true }])(
  "compact() refuses the options %j",
  async (options) => {
    const { runtime } = await start(() => "Hi");
    await runtime.send({ conversationId: "c", prompt: "Hello" }).result;
    await expect(runtime.conversations.compact("c", options)).rejects.toMatchObject({
      code: "invalid_input",
    });
  },
);
