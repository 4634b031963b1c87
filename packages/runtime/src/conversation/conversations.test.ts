import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import {
  assistant,
  checkpoint,
  never,
  plugin,
  start,
  text,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const echo = ({ messages }) => `Re: ${messages.at(-1).content[0].text}`;

describe("a message sent to a busy conversation", () => {
  async function busy(options = {}) {
    const point = checkpoint();
    const script = (request) => (request.messages.length === 1 ? toolCall("t") : echo(request));
    const session = await start(script, { tools: [tool("t", point.wait)], ...options });
    const first = session.runtime.send({ conversationId: "c", prompt: "First" });
    await point.reached;
    const queue = async (prompt, more) => {
      const turn = session.runtime.send({ conversationId: "c", prompt, ...more });
      return { ...(await turn.accepted), result: turn.result };
    };
    return { ...session, first, queue, release: point.release };
  }

  test("takes over after the tool batch", async () => {
    const { first, queue, release, seen } = await busy();
    const second = await queue("Second");
    release();
    expect([(await first.result).exitReason, (await second.result).text]).toEqual([
      "checkpoint_handoff",
      "Re: Second",
    ]);
    expect(seen("agent_loop_exit")).toMatchObject([{ turnId: second.turnId }]);
  });

  test("can wait for the turn to finish", async () => {
    const { first, queue, release } = await busy();
    const second = await queue("Second", { whenBusy: "wait" });
    release();
    expect([(await first.result).exitReason, (await second.result).text]).toEqual([
      "no_tool_calls",
      "Re: Second",
    ]);
  });

  test("can be cancelled at once, and then hands nothing off", async () => {
    const { first, queue, release, runtime, transcript } = await busy();
    const second = await queue("Second");
    expect(await runtime.cancel(second.turnId, { conversationId: "other" })).toBe(false);
    expect(await runtime.cancel(second.turnId)).toBe(true);
    expect((await second.result).exitReason).toBe("aborted_pre_call");
    release();
    expect((await first.result).exitReason).toBe("no_tool_calls");
    expect([
      JSON.stringify(await transcript()).includes("Second"),
      await runtime.cancel(second.turnId),
    ]).toEqual([false, false]);
  });

  test("cancelled just after the handoff has an exit event but no run", async () => {
    const controller = new AbortController();
    const stops = [];
    const plugins = [plugin("p", { stop: (ctx) => stops.push(ctx.exitReason) && controller.abort() })];
    const { queue, release, seen } = await busy({ plugins });
    const second = await queue("Second", { signal: controller.signal });
    release();
    expect((await second.result).exitReason).toBe("aborted_after_checkpoint");
    expect([stops, seen("agent_loop_exit").map(({ exitReason }) => exitReason)]).toEqual([
      ["checkpoint_handoff"],
      ["aborted_after_checkpoint"],
    ]);
  });

  test("from another process is handed over too, and that process can cancel", async () => {
    const store = memoryStore();
    const { first, release } = await busy({ store });
    const other = await start(never, { store });
    const second = other.runtime.send({ conversationId: "c", prompt: "Second" });
    await second.accepted;
    release();
    expect((await first.result).exitReason).toBe("checkpoint_handoff");
    await vi.waitFor(() => expect(other.provider.requests).toHaveLength(1), 10_000);
    expect(await (await start([], { store })).runtime.cancel((await second.accepted).turnId)).toBe(true);
    expect((await second.result).exitReason).toBe("aborted_via_error");
  });

  test("is refused past the limit", async () => {
    const { queue } = await busy({ limits: { maxQueuedMessages: 1 } });
    await queue("Second");
    await expect(queue("Third")).rejects.toMatchObject({ code: "inbox_full" });
  });

  test("fails with the running turn when the conversation is deleted", async () => {
    const { first, queue, runtime } = await busy();
    const second = await queue("Second");
    await runtime.conversations.delete("c");
    expect((await first.result).error.code).toBe("lease_lost");
    await expect(second.result).rejects.toMatchObject({ code: "conversation_not_found" });
    expect(await runtime.conversations.list()).toEqual([]);
  });
});

describe("send", () => {
  test("keeps its order however long user-input takes, and stores only what that leaves", async () => {
    const redact = async (ctx) => {
      await new Promise((resolve) => setTimeout(resolve, ctx.content[0].text.startsWith("1") ? 30 : 0));
      ctx.content[0].text = ctx.content[0].text.replace("secret", "***");
    };
    const { ask, transcript } = await start(echo, { plugins: [plugin("p", { "user-input": redact })] });
    await Promise.all(["1 secret", "2", "3"].map((prompt) => ask(prompt)));
    expect((await transcript()).map(({ content }) => content[0].text)).toEqual([
      "1 ***",
      "Re: 1 ***",
      "2",
      "Re: 2",
      "3",
      "Re: 3",
    ]);
  });

  test("with a repeated idempotency key follows the first turn", async () => {
    const { ask, provider } = await start(echo);
    const results = await Promise.all([ask("A", { idempotencyKey: "k" }), ask("A", { idempotencyKey: "k" })]);
    results.push(await ask([{ text: "A", type: "text" }], { idempotencyKey: "k" }));
    expect([results.map((result) => result.text), provider.requests.length]).toEqual([
      ["Re: A", "Re: A", "Re: A"],
      1,
    ]);
  });

  test("with another message under a used key is a conflict, whether the first is queued or over", async () => {
    const point = checkpoint();
    const { ask, runtime } = await start([() => point.wait().then(() => "First"), "Second"]);
    ask("Busy");
    await point.reached;
    const first = runtime.send({ conversationId: "c", prompt: "A", idempotencyKey: "k" });
    const conflict = { code: "idempotency_conflict" };
    await expect(ask("B", { idempotencyKey: "k" })).rejects.toMatchObject(conflict);
    point.release();
    expect((await first.result).text).toBe("Second");
    await expect(ask("B", { idempotencyKey: "k" })).rejects.toMatchObject(conflict);
  });

  test.each([["someone else"], [null]])("as %s is refused by a user's conversation", async (userId) => {
    const { ask } = await start(echo);
    await ask("Hi", { userId: "owner" });
    await expect(ask("Hi", { userId })).rejects.toMatchObject({ code: "conversation_forbidden" });
  });

  test.each([
    [{ prompt: " " }, /prompt: it is empty/],
    [{ prompt: 5 }, /prompt: expected text/],
    [{ prompt: "x".repeat(101) }, /101 bytes.*maxPromptBytes/],
    [{ prompt: [toolCall("t")] }, /cannot hold a tool_use/],
    [{ prompt: "Hi", conversation: "c" }, /"conversation"/],
    [{ prompt: "Hi", modelProfile: "huge" }, /modelProfile: expected one of main/],
    [{ prompt: "Hi", context: { at: new Date() } }, /context\.at: .*Date/],
    [{ prompt: "Hi", settings: { temperature: "hot" } }, /settings\.temperature/],
    [undefined, /expected object/],
  ])("of %j rejects, with no event", async (options, expected) => {
    const { runtime, events } = await start([], { limits: { maxPromptBytes: 100 } });
    const turn = runtime.send(options);
    await expect(turn.result).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(expected),
    });
    await expect(turn[Symbol.asyncIterator]().next()).rejects.toThrow(expected);
    expect(events).toEqual([]);
  });

  test("with dispatch is run by a worker, and followed by its sender", async () => {
    const store = memoryStore();
    const worker = await start(echo, { store });
    const sender = await start([], { store, dispatch: async (id) => void worker.runtime.work(id) });
    expect((await sender.ask("Polled")).text).toBe("Re: Polled");
    worker.runtime.subscribe((event) => sender.runtime.receive(event));
    expect([(await sender.ask("Relayed")).text, sender.seen("text_delta").length]).toEqual([
      "Re: Relayed",
      2,
    ]);
  });
});

describe("conversations", () => {
  test("import a history, keeping it whole and sending it mended", async () => {
    const messages = [user("Old"), assistant(text(""), toolCall("t", {}, "x"))];
    const { runtime, ask, transcript } = await start(echo);
    await runtime.conversations.create({ id: "c", messages, metadata: { topic: "t" } });
    expect([(await ask("New")).text, (await transcript()).slice(0, 2)]).toEqual(["Re: New", messages]);
    await expect(runtime.conversations.create({ id: "c" })).rejects.toMatchObject({
      code: "conversation_exists",
    });
    await expect(
      runtime.conversations.create({ messages: [{ role: "user", content: "x" }] }),
    ).rejects.toThrow(/messages\.0\.content/);
  });

  test("refuse a misspelled filter, which would otherwise list everyone's", async () => {
    const { runtime } = await start([]);
    await expect(runtime.conversations.list({ user: "u" })).rejects.toMatchObject({ code: "invalid_input" });
    await expect(runtime.approvals.list("c")).rejects.toMatchObject({ code: "invalid_input" });
  });

  test("leave hidden prompts out of the transcript", async () => {
    const { ask, transcript, runtime } = await start(echo);
    await ask("Tick", { isHiddenPrompt: true });
    expect(await transcript()).toEqual([assistant("Re: Tick")]);
    expect(await runtime.conversations.transcript("c", { includeHidden: true })).toHaveLength(2);
  });

  test("rewind both views, past a compaction, in every process", async () => {
    const store = memoryStore();
    const [here, there] = [await start(echo, { store }), await start(echo, { store })];
    await there.ask("One");
    const { turnId } = await there.ask("Two", { idempotencyKey: "k" });
    await there.runtime.conversations.compact("c");
    await there.ask("Three");
    await here.runtime.conversations.rewind("c", turnId);
    await there.ask("Two again", { idempotencyKey: "k" });
    const expected = [user("One"), assistant("Re: One"), user("Two again"), assistant("Re: Two again")];
    expect([await here.transcript(), await here.runtime.conversations.history("c")]).toEqual([
      expected,
      expected,
    ]);
    expect(there.provider.requests.at(-1).messages).toEqual(expected.slice(0, 3));
    await expect(here.runtime.conversations.rewind("c", "nope")).rejects.toMatchObject({
      code: "turn_not_found",
    });
  });

  test("do not mistake a new conversation for a deleted one of the same id", async () => {
    const store = memoryStore();
    const [here, there] = [await start(echo, { store }), await start(echo, { store })];
    await here.ask("Secret");
    await there.runtime.conversations.delete("c");
    await there.ask("Fresh");
    await here.ask("Next");
    expect(JSON.stringify(here.provider.requests.at(-1))).not.toContain("Secret");
  });

  test("tell plugins of deletions, which close waits for and the caller does not", async () => {
    const point = checkpoint();
    const told = [];
    const hooks = {
      "conversation-deleted": (ctx) => point.wait().then(() => void told.push(ctx.conversationId)),
      "conversations-cleared": (ctx) => void told.push(Object.keys(ctx)),
    };
    const { runtime, ask } = await start(echo, { plugins: [plugin("p", hooks)] });
    for (const id of ["a", "b", "c"]) await ask("Hi", { conversationId: id, userId: id });
    expect([await runtime.conversations.delete("a"), await runtime.conversations.delete("a")]).toEqual([
      true,
      false,
    ]);
    await runtime.users.erase("b");
    expect(await runtime.conversations.clear()).toBe(1);
    const closed = runtime.close();
    point.release();
    await closed;
    expect(told).toEqual([["tenantId", "idempotencyKey", "host", "logger", "broadcast", "signal"], "a", "b"]);
  });
});

describe("close", () => {
  test("cancels running turns, and then refuses everything", async () => {
    const point = checkpoint();
    const { runtime, ask } = await start(point.wait);
    const result = ask();
    await point.reached;
    await runtime.close();
    expect((await result).exitReason).toBe("aborted_via_error");
    await expect(ask()).rejects.toMatchObject({ code: "runtime_closed" });
    await expect(runtime.conversations.list()).rejects.toMatchObject({ code: "runtime_closed" });
  });

  test("lets them finish within a grace period", async () => {
    const point = checkpoint();
    const { runtime, ask } = await start(point.wait);
    const result = ask();
    await point.reached;
    const closed = runtime.close({ graceMs: 600_000 });
    point.release("Finished");
    await closed;
    expect((await result).text).toBe("Finished");
  });
});
