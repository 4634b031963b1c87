import { expect, test } from "vitest";
import { memoryStore, ProviderError } from "../index.js";
import { checkpoint, intercepted, never, serialised, start, tool, toolCall } from "../runtime.fixture.js";

const outage = () => {
  throw new ProviderError("Down.", { kind: "invalid_request" });
};

test.each([["this process"], ["another"]])(
  "a failed turn goes on in %s, and repeats no tool",
  async (where) => {
    const store = memoryStore();
    const tools = [tool("book")];
    const first = await start([toolCall("book"), outage, "Booked."], { store: serialised(store), tools });
    const failed = await first.ask("Book a courier.");
    const { runtime } =
      where === "another" ? await start(["Booked."], { store: serialised(store), tools }) : first;

    expect(await runtime.resume("c").result).toMatchObject({ turnId: failed.turnId, text: "Booked." });
    expect([tools[0].calls.length, (await first.transcript()).length]).toEqual([1, 4]);
    const turns = (await store.feed.read({ after: null, limit: 9 })).filter(({ type }) => type === "turn");
    expect(turns).toMatchObject([{ userText: "Book a courier.", assistantText: "Booked." }]);
    await expect(runtime.resume("c").result).rejects.toMatchObject({ code: "nothing_to_resume" });
  },
);

test.each([
  ["a reply", []],
  ["a subagent's reply", [toolCall("delegate")]],
])("a runtime that resumes turns leaves %s unfinished when it closes", async (_, before) => {
  const store = memoryStore();
  const point = checkpoint();
  const tools = [tool("delegate", (_, ctx) => ctx.spawn({ prompt: "Look." }))];
  const server = await start([...before, point.wait], { store: serialised(store), tools });
  server.runtime.autoResume()();
  const result = server.ask();
  await point.reached;
  await server.runtime.close();
  expect((await result).error.code).toBe("runtime_closed");

  const next = await start(() => "Whole.", { store: serialised(store), tools });
  expect((await next.runtime.resume("c").result).text).toBe("Whole.");
  expect(JSON.stringify(await next.transcript())).not.toContain('"is_error":true');
});

test("leases are renewed while a cancelled conversation's commit hangs", async () => {
  const store = memoryStore();
  const [called, commit] = [checkpoint(), checkpoint()];
  let isSlow = false;
  let renewals = 0;
  const slow = intercepted(store, async (name, proceed) => {
    if (name === "log.append" && isSlow) await commit.wait();
    if (name === "leases.renew" && isSlow && ++renewals === 5) commit.release();
    return proceed();
  });
  const { runtime } = await start([() => called.wait().then(never)], {
    store: slow,
    limits: { leaseMs: 200 },
  });
  const turn = runtime.send({ conversationId: "c", prompt: "Hi" });
  await called.reached;
  const { turnId } = await turn.accepted;
  isSlow = true;
  await store.inbox.cancel({ kind: "cancel", id: `cancel:${turnId}`, turnId });
  expect((await turn.result).exitReason).toBe("aborted_via_error");
});
