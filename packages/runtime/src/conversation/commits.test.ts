import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import { checkpoint, intercepted, start, tool, toolCall } from "../runtime.fixture.js";

test("a turn takes its lease with its message, and gives it back with its end", async () => {
  const calls = [];
  const store = intercepted(memoryStore(), (name, proceed) => calls.push(name) && proceed());
  const { ask } = await start([toolCall("t"), "Done"], { store, tools: [tool("t")] });
  await ask();
  // Only a loaded machine is slow enough for the leases to be tended meanwhile.
  const own = calls.filter((name) => name !== "leases.renew" && name !== "inbox.cancelled");
  expect(own).toEqual(["inbox.send", ...Array(4).fill("log.append")]);
});

test("each message of a long queue is read from the inbox once", async () => {
  let items = 0;
  const store = intercepted(memoryStore(), async (name, proceed) => {
    const result = await proceed();
    items += (result?.inbox ?? (/^(log.append|inbox.list)$/.test(name) ? result : [])).length;
    return result;
  });
  const { ask } = await start(() => "Hi", { store });
  await Promise.all(Array.from({ length: 200 }, () => ask()));
  expect(items).toBe(200);
});

test("a lease that came with a message is used, though another caller was asking for it meanwhile", async () => {
  const asked = checkpoint();
  const store = intercepted(memoryStore(), async (name, proceed) => {
    const result = await proceed();
    if (name === "inbox.send") await asked.reached;
    if (name === "leases.acquire") await asked.wait();
    return result;
  });
  const { runtime } = await start(["Hi"], { store, limits: { leaseMs: 3_600_000 } });
  const turn = runtime.send({ conversationId: "c", prompt: "Hello" });
  const compacting = runtime.conversations.compact("c");
  await turn.accepted;
  asked.release();
  await expect(compacting).rejects.toMatchObject({ code: "conversation_busy" });
  expect((await turn.result).text).toBe("Hi");
});
