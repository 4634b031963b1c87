import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import { asking, pay, start, tool, toolCall, user } from "../runtime.fixture.js";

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
