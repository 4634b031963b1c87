import { expect, onTestFinished, test, vi } from "vitest";
import { memoryStore } from "../index.js";
import {
  asking,
  checkpoint,
  intercepted,
  latch,
  nextTask,
  pay,
  plugin,
  start,
  tool,
} from "../runtime.fixture.js";

const paying = () => ({ tools: [tool("pay")], plugins: [asking()] });

test("a cancellation from another process is seen through, even as the holder is letting go", async () => {
  const store = memoryStore();
  const point = checkpoint();
  const holder = await start([pay(1)], {
    store,
    tools: [tool("pay")],
    plugins: [asking(), plugin("p", { "turn-end": point.wait })],
  });
  const { runtime } = await start([], { store });
  holder.ask();
  await point.reached;
  const [{ turnId }] = await runtime.approvals.list();
  expect(await runtime.cancel(turnId)).toBe(true);
  await nextTask();
  point.release();
  await vi.waitFor(async () => expect((await runtime.conversations.get("c")).status).toBe("idle"), 10_000);
  expect(await runtime.approvals.list()).toEqual([]);
});

test("a turn with one of two approvals answered leaves the store alone while it waits", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const calls = [];
  const store = intercepted(memoryStore(), async (name, proceed) => {
    calls.push(name);
    if (name === "approvals.list") await nextTask();
    return proceed();
  });
  const { ask, runtime } = await start([[pay(1), pay(2)]], { ...paying(), store });
  const { approvals } = await ask();
  await runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
  await vi.advanceTimersByTimeAsync(1_000);
  calls.length = 0;
  await vi.advanceTimersByTimeAsync(10_000);
  expect(calls).toEqual([]);
});

test("resume follows the run that another process starts by giving the last answer", async () => {
  const store = memoryStore();
  const point = checkpoint();
  const answerer = await start([pay(1), "Paid"], { ...paying(), store });
  const resumer = await start([], {
    ...paying(),
    store: intercepted(store, (name, proceed) =>
      name === "approvals.list" ? point.wait().then(proceed) : proceed(),
    ),
  });
  const { approvals } = await answerer.ask();
  const resumed = resumer.runtime.resume("c").result;
  await point.reached;
  await nextTask();
  await answerer.runtime.approvals.resolve(approvals[0].id, { approve: true }).result;
  point.release();
  expect((await resumed).text).toBe("Paid");
});

test("a message sent just after a deletion is not failed with those that were deleted", async () => {
  const store = intercepted(memoryStore(), async (name, proceed) => {
    const result = await proceed();
    if (name === "leases.acquire") await nextTask();
    return result;
  });
  const { ask, runtime } = await start([pay(1), "Hello"], { ...paying(), store });
  await ask("Old");
  const queued = runtime.send({ conversationId: "c", prompt: "Queued", whenPending: "queue" });
  await queued.accepted;
  await nextTask();
  await nextTask();
  await runtime.conversations.delete("c");
  expect((await ask("Fresh")).text).toBe("Hello");
  await expect(queued.result).rejects.toMatchObject({ code: "conversation_not_found" });
  expect(await store.inbox.list("c")).toEqual([]);
});

test("an accepted message survives a failed read of the store", async () => {
  const store = memoryStore();
  const point = checkpoint();
  const failed = latch();
  let willFail = false;
  const flaky = intercepted(store, async (name, proceed) => {
    if (!willFail || name !== "inbox.list") return proceed();
    willFail = false;
    failed.open();
    throw new Error("Connection reset");
  });
  const holder = await start([() => point.wait().then(() => "First"), "Second"], { store });
  const sender = await start(["Second"], { store: flaky });
  holder.ask("One");
  await point.reached;
  const turn = sender.runtime.send({ conversationId: "c", prompt: "Two" });
  await turn.accepted;
  willFail = true;
  await failed;
  point.release();
  expect((await turn.result).text).toBe("Second");
});
