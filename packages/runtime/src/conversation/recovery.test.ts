import { describe, expect, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import {
  asking,
  assistant,
  checkpoint,
  doomed,
  intercepted,
  mortal,
  pay,
  start,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });
const nobody = async () => {};

describe("autoResume", () => {
  test("finishes an interrupted turn, and the message queued behind it", async () => {
    const point = checkpoint();
    const first = await doomed([point.wait]);
    first.ask("One");
    await point.reached;
    await first.runtime.send({ conversationId: "c", prompt: "Two", whenBusy: "wait" }).accepted;
    const { runtime, transcript } = await start(["First", "Second"], { store: await first.crash() });
    runtime.autoResume();
    await eventually(transcript).toEqual([user("One"), assistant("First"), user("Two"), assistant("Second")]);
  });

  test("looks at once, since its timer would not keep a script running", async () => {
    const calls = [];
    const store = intercepted(memoryStore(), (name, proceed) => calls.push(name) && proceed());
    (await start([], { store })).runtime.autoResume();
    expect(calls).toEqual(["conversations.unattended"]);
  });

  test("keeps a new message from abandoning an interrupted turn", async () => {
    const point = checkpoint();
    const first = await doomed([point.wait]);
    first.ask("One");
    await point.reached;
    const { runtime, ask, transcript } = await start(["First", "Second"], { store: await first.crash() });
    runtime.autoResume();
    await ask("Two");
    expect(await transcript()).toEqual([user("One"), assistant("First"), user("Two"), assistant("Second")]);
  });

  test("takes up an answer that another process stored and never ran", async () => {
    const options = { store: memoryStore(), tools: [tool("pay")], plugins: [asking()] };
    const { runtime, ask, transcript } = await start([pay(1), "Paid"], options);
    runtime.autoResume();
    const { approvals } = await ask();
    const other = await start([], { ...options, dispatch: nobody });
    await other.runtime.approvals.resolve(approvals[0].id, { approve: true }).accepted;
    await eventually(async () => (await transcript()).at(-1)).toEqual(assistant("Paid"));
  });
});

test("health tells when work waits and no process takes it, and when the store is down", async () => {
  const store = memoryStore();
  const view = mortal(store);
  const server = await start([], { store: view, dispatch: nobody, limits: { leaseMs: 20 } });
  expect(await server.runtime.health()).toEqual({ ok: true, reason: null });
  for (const conversationId of ["a", "b"])
    await server.runtime.send({ conversationId, prompt: "Hi" }).accepted;
  await eventually(() => server.runtime.health()).toEqual({
    ok: false,
    reason: expect.stringContaining("no worker"),
  });

  const point = checkpoint();
  const worker = await start(point.wait, { store });
  worker.runtime.work("a");
  await point.reached;
  expect((await server.runtime.health()).ok).toBe(true);
  view.crash();
  expect(await server.runtime.health()).toEqual({ ok: false, reason: "The store cannot be read." });
});

describe("a turn that runs elsewhere", () => {
  async function relayed(relay, script) {
    const store = memoryStore();
    const worker = await start(script, { store, tools: [tool("t")] });
    const server = await start([], { store, dispatch: async (id) => void worker.runtime.work(id) });
    worker.runtime.subscribe((event) => relay(event, server.runtime));
    return { worker, server };
  }

  test.each([["turn_started"], ["message"], ["tool_call"], ["tool_result"]])(
    "gives every stored event in order, though the relay loses each %s",
    async (lost) => {
      const { server } = await relayed(
        (event, runtime) => event.type !== lost && runtime.receive(event),
        [toolCall("t"), "Done"],
      );
      const seen = [];
      for await (const event of server.runtime.send({ conversationId: "c", prompt: "Hi" }))
        if (event.seq) seen.push(event);
      expect(seen).toEqual(await server.runtime.conversations.events("c"));
    },
  );

  test("does not give a reply's deltas after the log has given the reply", async () => {
    const late = [];
    const point = checkpoint();
    const { server } = await relayed(
      (event) => late.push(event),
      [[{ type: "text", text: "Looking" }, toolCall("t")], point.wait],
    );
    const seen = [];
    const reading = (async () => {
      for await (const { type } of server.runtime.send({ conversationId: "c", prompt: "Hi" }))
        seen.push(type);
    })();
    await vi.waitFor(() => expect(seen).toContain("tool_result"), 30_000);
    let previous = 0;
    expect(late.map(({ type }) => type)).toContain("text_delta");
    for (const event of late.splice(0)) {
      server.runtime.receive(event, previous);
      previous = event.seq ?? previous;
    }
    point.release("Done");
    await reading;
    expect(seen).not.toContain("text_delta");
  });
});
