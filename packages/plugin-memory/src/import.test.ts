import { memoryStore } from "@vellumai/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ImportProgress } from "./index.js";
import { SOON, world } from "./world.fixture.js";

const items = Array.from({ length: 1_200 }, (_, i) => ({
  text: `Entry ${i}`,
  at: i * 1_000,
  conversationId: `old-${i % 7}`,
}));

test("imports from a stream, reports progress, and adds nothing the second time", async () => {
  const { start } = world();
  const agent = await start();
  const progress: ImportProgress[] = [];
  async function* stream() {
    yield* [...items, { text: " " }, ...items.slice(-1)];
  }
  const result = await agent.memory.import("ada", stream(), { onProgress: (step) => progress.push(step) });
  expect(result).toEqual({ imported: 1_200, skipped: 2 });
  expect(progress.map(({ imported }) => imported)).toEqual([500, 1_000, 1_200]);
  const restarted = await start();
  expect(await restarted.memory.import("ada", items)).toEqual({ imported: 0, skipped: 1_200 });
  expect(await restarted.memory.list("ada", { limit: 1 })).toEqual([
    { id: expect.any(String), speaker: "user", ...items.at(-1) },
  ]);
});

test("texts in any script come back whole after a restart, and after a neighbour is forgotten", async () => {
  const { start } = world();
  const agent = await start();
  const sampled = fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 200 });
  const texts = ["\uFEFFmarked", "記憶\0🐈", ...sampled.map((text, i) => `${i}${text}`)];
  await agent.memory.import(
    "ada",
    [...texts, "zanzibar"].map((text, at) => ({ text, at })),
  );
  const newest = await agent.memory.list("ada", { limit: 1 });
  await agent.memory.forget(
    "ada",
    newest.map(({ id }) => id),
  );
  expect((await (await start()).texts()).reverse()).toEqual(texts);
});

test("two processes that import the same items at once store each one once", async () => {
  const { start } = world();
  const results = await Promise.all(
    [await start(), await start()].map(({ memory }) => memory.import("ada", items)),
  );
  expect(results.reduce((sum, { imported }) => sum + imported, 0)).toBe(1_200);
});

test("a bad item is named, and those before it are kept", async () => {
  const agent = await world().start();
  const bad = [
    { text: "Good.", at: "2024-03-05T10:00:00" },
    { text: "Bad.", at: "03/05/2024" },
  ];
  await expect(agent.memory.import("ada", bad)).rejects.toThrow(
    "import item 2: at must be epoch milliseconds or an ISO 8601 date",
  );
  expect(await agent.memory.list("ada")).toMatchObject([{ text: "Good.", at: Date.UTC(2024, 2, 5, 10) }]);
  await expect(agent.memory.import("ada", [{ text: "x".repeat(100_001) }])).rejects.toThrow("at most 100000");
  await expect(agent.memory.import("ada", [{ text: "x", at: 1e17 }])).rejects.toThrow("item 1: at");
});

test("a forgotten import leaves the store, and importing again does not bring it back", async () => {
  const { start, onDisk } = world();
  const agent = await start();
  const two = [{ text: "zanzibar" }, { text: "oboe" }];
  await agent.memory.import("ada", two);
  await agent.memory.forget(
    "ada",
    (await agent.memory.search("ada", "zanzibar")).map(({ id }) => id),
  );
  expect(await agent.memory.import("ada", two)).toEqual({ imported: 0, skipped: 2 });
  await expect.poll(() => ["zanzibar", "oboe"].filter(onDisk), SOON).toEqual(["oboe"]);
});

test("what went with its conversation can be imported again", async () => {
  const agent = await world().start();
  const item = [{ text: "zanzibar", conversationId: "own" }];
  await agent.runtime.conversations.create({ id: "own", userId: "ada" });
  await agent.memory.import("ada", item);
  await agent.runtime.conversations.delete("own");
  expect(await agent.memory.import("ada", item)).toEqual({ imported: 1, skipped: 0 });
});

test("other work runs between an import's batches, on a store that never waits", async () => {
  const agent = await world().start({ wrapStore: () => memoryStore() });
  const order: string[] = [];
  await agent.memory.import("ada", items, {
    onProgress() {
      order.push("batch");
      setImmediate(() => order.push("other"));
    },
  });
  expect(order.slice(0, 5)).toEqual(["batch", "other", "batch", "other", "batch"]);
});

test("an import goes with the conversation that it names, unless that is somebody else's", async () => {
  const agent = await world().start();
  await agent.runtime.conversations.create({ id: "own", userId: "ada" });
  await agent.say("Hello.", { conversationId: "bobs", userId: "bob" });
  await agent.memory.import(
    "ada",
    ["own", "bobs", "unknown"].map((id) => ({ text: id, conversationId: id })),
  );
  await agent.runtime.conversations.clear();
  expect((await agent.texts()).sort()).toEqual(["bobs", "unknown"]);
});

test("a month with no year is the last that old imports reach", async () => {
  const { memory } = await world().start();
  const days = ["2019-03-05", "2020-03-05", "2020-07-01"];
  await memory.import(
    "ada",
    days.map((at) => ({ text: "We cooked soup.", at })),
  );
  expect((await memory.search("ada", "What did we cook in March?"))[0].at).toBe(Date.parse(days[1]));
});
