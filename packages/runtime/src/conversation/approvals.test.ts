import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import { checkpoint, mortal, never, plugin, start, tool, toolCall, user } from "../runtime.fixture.js";

const asking = (approver) =>
  plugin("asker", {
    "pre-tool-use": (ctx) =>
      ctx.call.name === "pay" ? { decision: { type: "defer", reason: "Money", approver } } : undefined,
  });
const pay = (amount) => toolCall("pay", { amount });

describe("an approval", () => {
  test("is stored before it is announced, and answered after a restart, with siblings run once", async () => {
    const store = memoryStore();
    const contexts = [];
    const tools = [tool("email"), tool("pay", (_, ctx) => String(contexts.push(ctx.scope.context)))];
    const first = await start([[toolCall("email"), pay(5)]], { store, tools, plugins: [asking()] });
    const listed = [];
    first.runtime.subscribe(
      ({ type }) => type === "approval_requested" && listed.push(store.approvals.list({})),
    );
    const { exitReason, approvals } = await first.ask("Hi", { context: { tenant: "t1" } });
    expect([exitReason, await listed[0]]).toEqual(["awaiting_approval", approvals]);
    await first.runtime.close();

    const second = await start(["Paid"], { store, tools, plugins: [asking()] });
    expect(await second.runtime.conversations.interrupted()).toEqual([]);
    expect(
      (await second.runtime.approvals.resolve(approvals[0].id, { approve: true, by: "lead" }).result).text,
    ).toBe("Paid");
    expect([tools[0].calls.length, contexts]).toEqual([1, [{ tenant: "t1" }]]);
    expect(await second.runtime.conversations.events("c", { types: ["approval_resolved"] })).toMatchObject([
      { by: "lead", approve: true },
    ]);
  });

  test("is answered once: a declined call cannot be approved, and the other still waits", async () => {
    const t = tool("pay");
    const { ask, runtime, lastSent } = await start([[pay(1), pay(2)], "Done"], {
      tools: [t],
      plugins: [asking()],
    });
    const [a, b] = (await ask()).approvals;
    const answer = (id, options) => runtime.approvals.resolve(id, options).result;
    expect(await answer(a.id, { approve: false, message: "Too much" })).toMatchObject({
      exitReason: "awaiting_approval",
      approvals: [b],
    });
    await expect(answer(a.id, { approve: true })).rejects.toMatchObject({
      code: "approval_already_answered",
    });
    await expect(answer("unknown", { approve: true })).rejects.toMatchObject({ code: "approval_not_found" });
    expect([await runtime.approvals.list(), (await runtime.resume("c").result).approvals]).toEqual([
      [b],
      [b],
    ]);
    await answer(b.id, { approve: true });
    expect([t.calls, lastSent()[0].content]).toEqual([
      [{ amount: 2 }],
      expect.stringMatching(/^Not run.*Too much/),
    ]);
  });

  test("answered from two processes at once resumes the turn once", async () => {
    const options = { store: memoryStore(), tools: [tool("pay")], plugins: [asking()] };
    const script = ({ messages }) => (messages.length === 1 ? [pay(1), pay(2)] : "Done");
    const processes = [await start(script, options), await start(script, options)];
    const { approvals } = await processes[0].ask();
    const results = await Promise.all(
      processes.map(
        ({ runtime }, at) => runtime.approvals.resolve(approvals[at].id, { approve: true }).result,
      ),
    );
    expect([results.map(({ text }) => text), options.tools[0].calls.length]).toEqual([["Done", "Done"], 2]);
  });

  test("can be answered from the listener that hears of it", async () => {
    const { ask, runtime } = await start([pay(1), "Done"], { tools: [tool("pay")], plugins: [asking()] });
    const answers = [];
    runtime.subscribe(
      ({ approval }) =>
        approval && answers.push(runtime.approvals.resolve(approval.id, { approve: true }).result),
    );
    expect([(await ask()).exitReason, (await answers[0]).text]).toEqual(["awaiting_approval", "Done"]);
  });

  test("is declined by a new message", async () => {
    const t = tool("pay");
    const { ask, runtime, provider } = await start([pay(1), "Fine"], { tools: [t], plugins: [asking()] });
    await ask();
    expect((await ask("Never mind")).text).toBe("Fine");
    expect([t.calls, await runtime.approvals.list(), provider.requests[1].messages.at(-1)]).toEqual([
      [],
      [],
      user("Never mind"),
    ]);
  });

  test.each([
    ["asks to queue", undefined, { whenPending: "queue" }],
    ["is not its approver", "manager", {}],
  ])("outlasts a message whose sender %s, even if that process dies", async (_, approver, sendOptions) => {
    const options = { store: memoryStore(), tools: [tool("pay")], plugins: [asking(approver)] };
    const first = await start([pay(1)], options);
    const { approvals } = await first.ask();
    const queued = first.runtime.send({ conversationId: "c", prompt: "Any news?", ...sendOptions });
    await queued.accepted;
    await first.runtime.close();
    await expect(queued.result).rejects.toMatchObject({ code: "runtime_closed" });

    const second = await start(["Paid just now"], options);
    expect(await second.runtime.conversations.interrupted()).toEqual([]);
    await second.runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
    await vi.waitFor(() => expect(second.seen("turn_completed").at(-1).text).toBe("Paid just now"), 10_000);
    expect(options.tools[0].calls).toHaveLength(1);
  });

  test("is withdrawn when its turn is cancelled", async () => {
    const t = tool("pay");
    const { ask, runtime, seen } = await start([pay(1), "Next"], {
      tools: [t],
      plugins: [asking("manager")],
    });
    expect(await runtime.cancel((await ask()).turnId)).toBe(true);
    expect((await ask()).text).toBe("Next");
    expect([t.calls, await runtime.approvals.list(), seen("agent_loop_exit")[1].exitReason]).toEqual([
      [],
      [],
      "aborted_post_response",
    ]);
  });
});

describe("after a crash", () => {
  async function crashDuringTools(script) {
    const store = memoryStore();
    const point = checkpoint();
    const keys = [];
    const hang = (_, ctx) => (keys.push(ctx.idempotencyKey) > 2 ? "again" : point.wait());
    const tools = [tool("done"), tool("send", hang), tool("read", hang, { idempotent: true })];
    const doomed = mortal(store);
    const first = await start([tools.map(({ name }) => toolCall(name))], {
      store: doomed,
      tools,
      limits: { leaseMs: 400 },
    });
    first.ask();
    await vi.waitFor(() => expect(first.seen("tool_result")).toHaveLength(1));
    const second = await start(script, { store, tools });
    await expect(second.runtime.resume("c").result).rejects.toMatchObject({ code: "conversation_busy" });
    expect(await second.runtime.conversations.interrupted()).toEqual([]);
    doomed.crash();
    return { ...second, tools, keys };
  }

  test("resume repeats only what is idempotent, under the same key", async () => {
    const { runtime, tools, keys, lastSent } = await crashDuringTools(["Done"]);
    await vi.waitFor(
      async () => expect(await runtime.conversations.interrupted()).toMatchObject([{ id: "c" }]),
      10_000,
    );
    expect((await runtime.resume("c").result).text).toBe("Done");
    expect(lastSent().map(({ content }) => content)).toEqual([
      "done done",
      expect.stringContaining("may have run"),
      "again",
    ]);
    expect([tools.map(({ calls }) => calls.length), keys[2]]).toEqual([[1, 1, 2], keys[1]]);
    await expect(runtime.resume("c").result).rejects.toMatchObject({ code: "nothing_to_resume" });
  });

  test("a new message closes every open call, and runs none", async () => {
    const { ask, tools, provider } = await crashDuringTools(["Hello again"]);
    expect((await ask("Still there?")).text).toBe("Hello again");
    expect(provider.requests[0].messages.at(-2).content.map((result) => result.is_error)).toEqual([
      undefined,
      true,
      true,
    ]);
    expect(tools.map(({ calls }) => calls.length)).toEqual([1, 1, 1]);
  });

  test("a turn whose answer was stored ends without another model call", async () => {
    const store = memoryStore();
    const doomed = mortal(store);
    const first = await start(["The answer"], {
      store: doomed,
      plugins: [plugin("p", { stop: doomed.crash })],
      limits: { leaseMs: 20 },
    });
    expect((await first.ask()).error).toMatchObject({
      code: "store_failed",
      message: expect.stringContaining("dead"),
    });
    const { runtime } = await start([], { store });
    await vi.waitFor(async () => expect(await runtime.conversations.interrupted()).toHaveLength(1));
    expect(await runtime.resume("c").result).toMatchObject({
      exitReason: "no_tool_calls",
      text: "The answer",
    });
  });
});

describe("a subagent", () => {
  const delegate = (tools) => tool("delegate", () => ({ spawn: { prompt: "Child task", tools } }));
  const isChild = ({ messages }) => messages[0].content[0].text === "Child task";
  const usage = { inputTokens: 10, outputTokens: 1 };
  const script = (childCall) => (request) => {
    const [call, answer] = isChild(request)
      ? [childCall, "Child answer"]
      : [toolCall("delegate"), "Parent answer"];
    return { content: [request.messages.length === 1 ? call : { type: "text", text: answer }], usage };
  };

  test("has its parent's user and context, and none of the tools that the parent was denied", async () => {
    const scopes = [];
    const narrow = plugin("narrow", {
      "pre-model-call": (ctx) =>
        scopes.push({ ...ctx.scope, callSite: ctx.callSite }) &&
        (ctx.callSite === "mainAgent" ? { toolNames: ["delegate", "read"] } : undefined),
    });
    const tools = [delegate(["read", "wipe"]), tool("read"), tool("wipe")];
    const { ask, provider, lastSent, runtime } = await start(script(toolCall("wipe")), {
      tools,
      plugins: [narrow],
    });
    expect(await ask("Hi", { userId: "u", context: { a: 1 } })).toMatchObject({
      text: "Parent answer",
      usage: { inputTokens: 40 },
    });
    expect([
      provider.requests[1].tools.map(({ name }) => name),
      tools[2].calls,
      lastSent()[0].content,
    ]).toEqual([["read"], [], "Child answer"]);
    expect(scopes[1]).toMatchObject({
      callSite: "subagentSpawn",
      userId: "u",
      context: { a: 1 },
      parentRunId: scopes[0].runId,
    });
    await runtime.conversations.delete("c");
    expect(await runtime.conversations.get(scopes[1].conversationId)).toBeNull();
  });

  test("asks under the root conversation, and both survive a restart", async () => {
    const options = { store: memoryStore(), tools: [delegate(), tool("pay")], plugins: [asking()] };
    const first = await start(script(pay(1)), options);
    expect((await first.ask()).exitReason).toBe("awaiting_approval");
    await first.runtime.close();
    const { runtime } = await start(script(pay(1)), options);
    const [approval] = await runtime.approvals.list({ conversationId: "c" });
    expect(approval).toMatchObject({ call: { name: "pay" }, subagentId: expect.any(String) });
    expect(await runtime.approvals.resolve(approval.id, { approve: true }).result).toMatchObject({
      text: "Parent answer",
      usage: { inputTokens: 40 },
    });
    expect(options.tools.map(({ calls }) => calls.length)).toEqual([1, 1]);
  });

  test("is cancelled with its parent", async () => {
    const controller = new AbortController();
    const tools = [delegate(), tool("hang", () => controller.abort() ?? never())];
    const { ask, seen } = await start(script(toolCall("hang")), { tools });
    await ask("Hi", { signal: controller.signal });
    expect(seen("agent_loop_exit").map(({ exitReason }) => exitReason)).toEqual([
      "aborted_during_tools",
      "aborted_during_tools",
    ]);
  });

  test("nests only so deep", async () => {
    const { ask, seen } = await start(script(toolCall("delegate")), {
      tools: [delegate()],
      limits: { maxSubagentDepth: 2 },
    });
    expect([(await ask()).text, seen("turn_started").length]).toEqual(["Parent answer", 3]);
    expect(seen("tool_result")[0].result.content).toMatch(/only 2 deep/);
  });
});
