import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import {
  assistant,
  checkpoint,
  doomed,
  intercepted,
  mortal,
  nextTask,
  plugin,
  start,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

describe("after a crash", () => {
  async function crashDuringTools(script) {
    const store = memoryStore();
    const point = checkpoint();
    const keys = [];
    const hang = (_, ctx) => (keys.push(ctx.idempotencyKey) > 2 ? "again" : point.wait());
    const tools = [tool("done"), tool("send", hang), tool("read", hang, { idempotent: true })];
    const dying = mortal(store);
    const first = await start([tools.map(({ name }) => toolCall(name))], {
      store: dying,
      tools,
      limits: { leaseMs: 400 },
    });
    first.ask();
    await vi.waitFor(() => expect(first.seen("tool_result")).toHaveLength(1));
    const second = await start(script, { store, tools });
    await expect(second.runtime.resume("c").result).rejects.toMatchObject({ code: "conversation_busy" });
    expect(await second.runtime.conversations.interrupted()).toEqual([]);
    dying.crash();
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
    const dying = mortal(store);
    const first = await start(["The answer"], {
      store: dying,
      plugins: [plugin("p", { stop: dying.crash })],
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

  test.each([["no call"], ["every call"], ["inbox.list"], ["log.read"]])(
    "resume goes on to the queued message, when the store is slow on %s",
    async (slowCall) => {
      const point = checkpoint();
      const first = await doomed([point.wait]);
      first.ask("One");
      await point.reached;
      await first.runtime.send({ conversationId: "c", prompt: "Two" }).accepted;
      const store = intercepted(await first.crash(), async (name, proceed) => {
        if (slowCall === "every call" || slowCall === name) await nextTask();
        return proceed();
      });
      const { runtime, transcript } = await start(() => "Done", { store });
      await runtime.resume("c").result;
      await vi.waitFor(
        async () => expect((await transcript()).slice(-2)).toEqual([user("Two"), assistant("Done")]),
        10_000,
      );
    },
  );

  test.each([
    ["before the model said anything", () => {}],
    ["in the middle of a reply", ({ onEvent }) => onEvent({ type: "text_delta", text: "It is safe to" })],
  ])("a turn that was cancelled %s stays cancelled", async (_, stream) => {
    const [replying, stopping] = [checkpoint(), checkpoint()];
    const first = await doomed([toolCall("t"), (_, options) => stream(options) ?? replying.wait()], {
      tools: [tool("t")],
      plugins: [plugin("p", { stop: stopping.wait })],
    });
    const { turnId } = await first.runtime.send({ conversationId: "c", prompt: "Hi" }).accepted;
    await replying.reached;
    expect(await first.runtime.cancel(turnId)).toBe(true);
    await stopping.reached;
    const store = await first.crash();
    stopping.release();

    const { runtime, provider } = await start([], { store });
    expect((await runtime.resume("c").result).exitReason).toMatch(/^aborted/);
    expect(provider.requests).toEqual([]);
  });

  test("a draft that a hook sent back to the model is not taken for the answer", async () => {
    const point = checkpoint();
    const sendBack = (ctx) => {
      if (ctx.content[0].text !== "Draft") return;
      ctx.messages.push(assistant(...ctx.content));
      ctx.decision = "continue";
    };
    const plugins = [plugin("p", { "post-model-call": sendBack })];
    const first = await doomed(["Draft", point.wait], { plugins });
    first.ask();
    await point.reached;
    const { runtime } = await start(["Final"], { store: await first.crash(), plugins });
    expect(await runtime.resume("c").result).toMatchObject({ exitReason: "no_tool_calls", text: "Final" });
  });

  async function crashAfterVetting() {
    const point = checkpoint();
    const vetted = [];
    const vet = (ctx) => void vetted.push(ctx.prompt);
    const plugins = [plugin("redactor", { "user-prompt-submit": vet }, { critical: true })];
    const first = await doomed([point.wait], { plugins });
    first.ask("Book the flight");
    await point.reached;
    return { ...(await start(["Done"], { store: await first.crash(), plugins })), vetted };
  }

  test("resume does not vet a message twice", async () => {
    const { runtime, vetted } = await crashAfterVetting();
    expect([(await runtime.resume("c").result).text, vetted]).toEqual(["Done", ["Book the flight"]]);
  });

  test("a new message does not withdraw one that had been vetted", async () => {
    const { ask, provider } = await crashAfterVetting();
    await ask("Any news?");
    expect(provider.requests[0].messages[0]).toEqual(user("Book the flight"));
  });
});
