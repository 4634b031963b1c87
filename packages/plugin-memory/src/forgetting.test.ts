import { toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { archiveNow, beforeWrites, chatter, holds, SOON, world } from "./world.fixture.js";

const SECRET = "My locker code is zanzibar.";
const ASK = "What is my locker code?";

describe.each([
  ["from the feed", async () => {}],
  ["from the archive", archiveNow],
])("memories read %s", (_, age) => {
  async function twoProcesses(send = {}) {
    const { start, onDisk } = world();
    const [here, there] = [await start(), await start()];
    await here.say("I play the oboe.", { conversationId: "kept", ...send });
    const told = await here.useTool(
      "memory_remember",
      { text: "The spare is quixote." },
      { conversationId: "c", ...send },
      SECRET,
    );
    await age(here, send);
    return { start, onDisk, here, there, told };
  }
  const mentions = async (agent: { texts(): Promise<string[]> }) =>
    (await agent.texts())
      .join()
      .match(/oboe|zanzibar|quixote/g)
      ?.sort() ?? [];

  test("go with their conversation, everywhere, and do not return when its id does", async () => {
    const { start, onDisk, here, there } = await twoProcesses();
    expect(await mentions(there)).toEqual(["oboe", "quixote", "zanzibar"]);
    await here.runtime.conversations.delete("c");
    await expect.poll(() => ["zanzibar", "quixote", "oboe"].filter(onDisk), SOON).toEqual(["oboe"]);
    await here.useTool("memory_remember", { text: "A new note." }, { conversationId: "c" });
    for (const agent of [here, there, await start()]) {
      expect(await mentions(agent)).toEqual(["oboe"]);
      expect(await agent.texts()).toContain("A new note.");
    }
  });

  test("go with a rewind, notes included", async () => {
    const { start, onDisk, here, there, told } = await twoProcesses();
    expect(await mentions(there)).toHaveLength(3);
    await here.runtime.conversations.rewind("c", told.turnId);
    await expect.poll(() => ["zanzibar", "quixote"].filter(onDisk), SOON).toEqual([]);
    expect(await mentions(there)).toEqual(["oboe"]);
    expect(await mentions(await start())).toEqual(["oboe"]);
  });

  test("stay forgotten, everywhere", async () => {
    const { start, here, there } = await twoProcesses();
    const found = (await there.memory.list("ada")).filter(({ text }) => /zanzibar|quixote/.test(text));
    const ids = found.map(({ id }) => id);
    expect(await here.memory.forget("ada", [...ids, ...ids, "unknown"])).toBe(2);
    await age(here);
    for (const agent of [here, there, await start()]) expect(await mentions(agent)).toEqual(["oboe"]);
  });

  test("go with their user, leaving not even the id", async () => {
    const userId = "ada@example.test";
    const { onDisk, here, there } = await twoProcesses({ userId });
    await here.memory.import(userId, [{ text: "An imported xylophone." }]);
    expect((await there.texts(userId)).join()).toContain("xylophone");
    await here.runtime.users.erase(userId);
    await expect
      .poll(() => [userId, "zanzibar", "quixote", "oboe", "xylophone"].filter(onDisk), SOON)
      .toEqual([]);
    await expect(here.memory.import(userId, [{ text: "Late." }])).rejects.toMatchObject({
      code: "owner_gone",
    });
    await here.useTool("memory_remember", { text: "Back again." }, { userId });
    expect((await there.texts(userId)).sort()).toEqual(["Back again.", "Noted.", "ok"]);
  });
});

test.each(["stays deleted", "is begun again by another user"])(
  "a conversation deleted while it is being indexed, that %s, can be neither recalled nor found on disk",
  async (fate) => {
    const { start, onDisk } = world();
    const other = await start();
    let raced = false;
    const agent = await start({
      wrapStore: beforeWrites(async (batch) => {
        if (raced || !holds(batch, "zanzibar")) return;
        await other.runtime.conversations.delete("c");
        if (fate !== "stays deleted") await other.say("Hello.", { conversationId: "c", userId: "bob" });
        raced = true;
      }),
    });
    await agent.say(SECRET, { conversationId: "c" });
    await agent.say("I play the oboe.");
    await chatter(agent);
    await vi.waitUntil(() => raced, 30_000);
    for (const each of [agent, other]) {
      for (const userId of ["ada", "bob"]) {
        expect((await each.say(ASK, { userId })).recalled).not.toContain("zanzibar");
      }
    }
    await other.runtime.close();
    await agent.runtime.close();
    expect(onDisk("zanzibar")).toBe(false);
    expect(await (await start()).texts()).toContain("I play the oboe.");
    expect(agent.warnings).toEqual([]);
  },
);

test("a failed archive write is reported without text and loses nothing", async () => {
  const { start } = world();
  const agent = await start({ wrapStore: beforeWrites((batch) => Promise.reject(new Error(batch))) });
  await agent.say(SECRET);
  await chatter(agent);
  await agent.runtime.close();
  const logged = JSON.stringify(agent.warnings);
  expect(logged).toContain("could not archive");
  expect(holds(logged, "zanzibar")).toBe(false);
  expect((await (await start()).say(ASK)).recalled).toContain(SECRET);
});

test("the forget tool does not remember the turn that asked for it", async () => {
  const { start } = world();
  const agent = await start();
  await agent.say(SECRET);
  const { output } = await agent.useTool("memory_search", { query: "locker", limit: 1 });
  const ids = [/id (\w+)/.exec(output)?.[1]];
  await agent.say("Forget zanzibar.", {}, toolCall("memory_forget", { ids }), "I forgot zanzibar.");
  for (const each of [agent, await start()]) expect((await each.texts()).join()).not.toContain("zanzibar");
});

test("an edited message, sent again under the same turn id, is remembered with its notes", async () => {
  const { start } = world();
  const [here, there] = [await start(), await start()];
  const send = { conversationId: "c", idempotencyKey: "message-1" };
  const { turnId } = await here.useTool("memory_remember", { text: "Old note." }, send, "Old words.");
  expect(await there.texts()).toHaveLength(3);
  await here.runtime.conversations.rewind("c", turnId);
  expect((await here.useTool("memory_remember", { text: "New note." }, send, "New words.")).turnId).toBe(
    turnId,
  );
  for (const agent of [here, there, await start()]) {
    expect((await agent.texts()).sort()).toEqual(["New note.", "New words.", "Noted."]);
  }
});

test("a conversation with no user leaves nothing to the next one with its id", async () => {
  const agent = await world().start();
  const send = { conversationId: "c", userId: null };
  await agent.useTool("memory_remember", { text: SECRET }, send, SECRET);
  expect((await agent.useTool("memory_search", { query: "locker" }, send)).output).toContain(SECRET);
  await agent.runtime.conversations.delete("c");
  expect((await agent.say(ASK, send)).recalled).toBe("");
});

test("after any run of turns, notes, rewinds and deletions, every process lists what a plain model does", async () => {
  const { start } = world();
  const agents = [await start(), await start({ cacheBytes: 1 }), await start()] as const;
  const step = fc.record({
    kind: fc.constantFrom("say", "say", "note", "rewind", "delete", "forget", "erase"),
    place: fc.constantFrom("x", "y"),
    by: fc.constantFrom(0 as const, 1 as const, 2 as const),
  });
  let serial = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
      const userId = `user-${serial++}`;
      let model: { conversationId: string; turnId: string; text: string }[] = [];
      for (const { kind, place, by } of steps) {
        const { runtime, memory, say, useTool } = agents[by];
        const send = { userId, conversationId: userId + place };
        const text = `fact ${serial++}`;
        const last = model.findLast(({ conversationId }) => conversationId === send.conversationId);
        if (kind === "say") model.push({ ...(await say(text, send)), text });
        if (kind === "note") model.push({ ...(await useTool("memory_remember", { text }, send)), text });
        if (kind === "rewind" && last) await runtime.conversations.rewind(last.conversationId, last.turnId);
        if (kind === "forget") {
          await memory.forget(
            userId,
            (await memory.list(userId)).filter((m) => m.text === last?.text).map(({ id }) => id),
          );
        }
        if (kind === "rewind" || kind === "forget") model = model.filter((fact) => fact !== last);
        if (kind === "delete") {
          await runtime.conversations.delete(send.conversationId);
          model = model.filter(({ conversationId }) => conversationId !== send.conversationId);
        }
        if (kind === "erase") {
          await runtime.users.erase(userId);
          model = [];
        }
      }
      for (const agent of agents) {
        const facts = (await agent.texts(userId)).filter((text) => text.startsWith("fact"));
        expect(facts.sort()).toEqual(model.map(({ text }) => text).sort());
      }
    }),
    { seed: 1, numRuns: 15 },
  );
});
