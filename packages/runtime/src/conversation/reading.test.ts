import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { memoryStore } from "../index.js";
import {
  assistant,
  checkpoint,
  intercepted,
  plugin,
  start,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const ids = (found) => found.map(({ id }) => id).sort();
const callsThree = ({ messages }) =>
  messages.at(-1).content[0].type === "tool_result" ? "Done" : [toolCall("t"), toolCall("t"), toolCall("t")];

describe("a page of the transcript", () => {
  test("is the same stretch as of the whole", async () => {
    const { runtime, ask } = await start(callsThree, { tools: [tool("t")] });
    const { transcript, create } = runtime.conversations;
    await create({ id: "c", messages: [user("Old"), assistant("Older")] });
    for (let turn = 0; turn < 8; turn++) await ask(`Turn ${turn}`, { isHiddenPrompt: turn % 3 === 0 });
    const property = fc.asyncProperty(
      fc.nat(40),
      fc.nat(40),
      fc.boolean(),
      async (limit, end, includeHidden) => {
        const whole = await transcript("c", { includeHidden });
        const page = await transcript("c", { limit, before: whole[end]?.id, includeHidden });
        expect(page).toEqual(limit === 0 ? [] : whole.slice(0, end).slice(-limit));
      },
    );
    await fc.assert(property, { seed: 1 });
    await expect(transcript("c", { before: "nope", limit: 1 })).rejects.toMatchObject({
      code: "invalid_input",
    });
  });

  test("reads no more of a long log than of a short one", async () => {
    let read = 0;
    const store = intercepted(memoryStore(), async (name, proceed) => {
      const result = await proceed();
      if (name === "log.read") read += result.length;
      return result;
    });
    const { runtime, ask } = await start(() => "Hi", { store });
    const costs = [];
    for (const turns of [10, 90]) {
      for (let turn = 0; turn < turns; turn++) await ask();
      read = 0;
      await runtime.conversations.transcript("c", { limit: 4 });
      costs.push(read);
    }
    expect(costs[1]).toBe(costs[0]);
  });
});

test("calls that are bound to a deleted conversation never reach its successor", async () => {
  const { runtime, ask } = await start(() => "Hi");
  const { conversations } = runtime;
  await ask("Old", { idempotencyKey: "k" });
  const { incarnation } = await conversations.get("c");
  await conversations.delete("c");
  const { turnId } = await ask("New", { idempotencyKey: "k" });

  expect(await conversations.delete("c", { incarnation })).toBe(false);
  for (const call of [
    () => conversations.events("c", { incarnation, after: 3 }),
    () => conversations.transcript("c", { incarnation }),
    () => conversations.rewind("c", turnId, { incarnation }),
    () => conversations.update("c", { incarnation, metadata: { title: "Old" } }),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: "conversation_not_found" });
  }
  expect(
    await conversations.transcript("c", { incarnation: (await conversations.get("c")).incarnation }),
  ).toHaveLength(2);
});

test("a delete that stalls does not take a later conversation of the same id", async () => {
  const store = memoryStore();
  const point = checkpoint();
  const slow = intercepted(store, (name, proceed) =>
    name === "conversations.delete" ? point.wait().then(proceed) : proceed(),
  );
  const [here, there] = [await start([], { store: slow }), await start(() => "Hi", { store })];
  await there.ask("Old");
  const stalled = here.runtime.conversations.delete("c");
  await point.reached;
  await there.runtime.conversations.delete("c");
  await there.ask("New");
  point.release();
  expect([await stalled, await there.transcript()]).toEqual([false, [user("New"), assistant("Hi")]]);
});

test("an erased user's conversation ids leave the feed", async () => {
  const store = memoryStore();
  const { runtime, ask } = await start(() => "Hi", { store });
  const [deleted, rewound] = [
    await ask("Hi", { conversationId: "ann:1", userId: "ann" }),
    await ask("Hi", { conversationId: "ann:2", userId: "ann" }),
  ];
  await runtime.conversations.delete(deleted.conversationId);
  await runtime.conversations.rewind(rewound.conversationId, rewound.turnId);
  await runtime.users.erase("ann");
  expect(JSON.stringify(await store.feed.read({ after: null, limit: 99 }))).not.toContain("ann");
});

describe("metadata", () => {
  test("that changes during a turn is seen by the one queued behind it", async () => {
    const point = checkpoint();
    const plans = [];
    const plugins = [plugin("p", { "turn-begin": ({ scope }) => void plans.push(scope.metadata) })];
    const { runtime, ask } = await start([point.wait, "Second"], { plugins });
    ask("One", { metadata: { plan: "free", tenant: "x" } });
    await point.reached;
    const second = runtime.send({ conversationId: "c", prompt: "Two" });
    await second.accepted;
    await runtime.conversations.update("c", { metadata: { plan: "paid" } });
    point.release("First");
    await second.result;
    expect(plans).toEqual([
      { plan: "free", tenant: "x" },
      { plan: "paid", tenant: "x" },
    ]);
    expect(ids(await runtime.conversations.list({ metadata: { plan: "paid" } }))).toEqual(["c"]);
  });

  test.each([[{ tenant: undefined }], [{ tenant: null }], [{ tenant: { id: 1 } }]])(
    "as the filter %j is refused",
    async (metadata) => {
      const { runtime } = await start([]);
      await expect(runtime.conversations.list({ metadata })).rejects.toThrow(/metadata\.tenant/);
    },
  );
});

test("a search finds ids, titles and what was said, word by word, in any case and past the first page", async () => {
  const { runtime, ask } = await start(() => "The parcel (7) is in 東京都.");
  const { list, create } = runtime.conversations;
  await ask("Ask Mu\u0308ller", { conversationId: "said" });
  await ask("Müller", { conversationId: "hidden", isHiddenPrompt: true });
  await create({ id: "titled", metadata: { title: "MÜLLER" } });
  await create({ id: "müller" });
  await create({ id: "folder", metadata: { workingDir: "/home/müller" } });
  await ask("And the kettle?", { conversationId: "said" });
  for (let index = 0; index < 250; index++) await create({ id: `z${index}` });
  expect(ids(await list({ search: "müller" }))).toEqual(["müller", "said", "titled"]);
  expect(ids(await list({ search: " KETT  (7) müller 京都" }))).toEqual(["said"]);
  for (const search of ["ettle", "kettle spoon"]) expect(await list({ search })).toEqual([]);
  expect(await list({ search: "müller", limit: 2 })).toHaveLength(2);
});

test.each([
  ["userId", (runtime, options) => runtime.conversations.list(options)],
  ["parentId", (runtime, options) => runtime.conversations.list(options)],
  ["metadata", (runtime, options) => runtime.conversations.list(options)],
  ["userId", (runtime, options) => runtime.approvals.list(options)],
  ["conversationId", (runtime, options) => runtime.approvals.list(options)],
  ["approver", (runtime, options) => runtime.approvals.list(options)],
  ["conversationId", (runtime, options) => runtime.cancel("turn", options)],
  ["userId", (runtime, options) => runtime.conversations.create(options)],
  ["userId", (runtime, options) => runtime.send({ prompt: "Hi", ...options }).result],
])("%s that is there but undefined is refused, not taken for everyone or nobody (%#)", async (key, call) => {
  const { runtime } = await start(["Hello"]);
  await expect(call(runtime, { [key]: undefined })).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(`${key}: it is undefined`),
  });
  expect(await runtime.conversations.list()).toEqual([]);
});
