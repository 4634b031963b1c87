import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import { asking, never, pay, plugin, start, tool, toolCall } from "../runtime.fixture.js";

describe("a subagent", () => {
  const delegate = (tools) => tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Child task", tools }));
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

  test("is ended when its turn is cancelled between two approvals", async () => {
    const { ask, runtime } = await start(
      (request) => (isChild(request) ? pay(1) : [toolCall("delegate"), pay(2)]),
      {
        tools: [delegate(), tool("pay")],
        plugins: [asking()],
      },
    );
    const { approvals, turnId } = await ask();
    const parents = approvals.find(({ subagentId }) => subagentId === null);
    await runtime.approvals.resolve(parents.id, { approve: true }).result;
    await runtime.cancel(turnId);
    await vi.waitFor(
      async () =>
        expect(await runtime.conversations.list({ parentId: "c" })).toMatchObject([{ status: "idle" }]),
      10_000,
    );
  });

  test("cannot be deleted without its parent, which would start the task again", async () => {
    const tools = [delegate(), tool("email"), tool("pay")];
    const replies = [toolCall("delegate"), toolCall("email"), pay(1), "Child answer", "Parent answer"];
    const { ask, runtime } = await start(replies, { tools, plugins: [asking()] });
    const [{ id, subagentId }] = (await ask()).approvals;
    await expect(runtime.conversations.delete(subagentId)).rejects.toMatchObject({
      code: "conversation_forbidden",
    });
    expect((await runtime.approvals.resolve(id, { approve: false }).result).text).toBe("Parent answer");
    expect(tools[1].calls).toHaveLength(1);
  });
});
