import { expect, test } from "vitest";
import memory from "./index.js";
import { SOON, world } from "./world.fixture.js";

const SECRET = "My locker code is zanzibar.";
const ASK = "What is my locker code?";
const namespace = ({ metadata }) => metadata.tenant;
const [acme, zenith] = [{ metadata: { tenant: "acme" } }, { metadata: { tenant: "zenith" } }];

test("a namespace parts one user id in every hook, tool and method, and erasing the user erases all", async () => {
  const { start, onDisk } = world();
  const first = await start({ namespace });
  await first.useTool("memory_remember", { text: "The spare locker code is quixote." }, acme, SECRET);
  await first.memory.import("ada", [{ text: "The old locker code was xylophone." }], acme);
  await first.say("I play the oboe.", zenith);
  const { conversationId, turnId } = await first.useTool("memory_remember", { text: "Undone." }, acme);
  await first.runtime.conversations.rewind(conversationId, turnId);

  for (const agent of [first, await start({ namespace })]) {
    const ids = (await agent.memory.search("ada", "locker", acme)).map(({ id }) => id);
    const seen = [
      (await agent.say(ASK, zenith)).recalled,
      (await agent.useTool("memory_search", { query: "locker" }, zenith)).output,
      await agent.memory.search("ada", "locker", zenith),
      await agent.memory.list("ada", zenith),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/zanzibar|quixote|xylophone/);
    expect(await agent.memory.forget("ada", ids, zenith)).toBe(0);
    expect((await agent.useTool("memory_forget", { ids }, zenith)).output).toContain("Forgot 0");
    expect((await agent.say(ASK, acme)).recalled.match(/zanzibar|quixote|xylophone/g)).toHaveLength(3);
  }
  await first.runtime.users.erase("ada");
  await expect.poll(() => ["zanzibar", "quixote", "xylophone", "oboe"].filter(onDisk), SOON).toEqual([]);
});

test("a conversation or a call that gets no namespace is refused, and joins no other", async () => {
  const agent = await world().start({ namespace });
  await expect(agent.memory.list("ada")).rejects.toThrow("namespace must give a string");
  await agent.runtime.send({ userId: "ada", prompt: SECRET }).result;
  expect(JSON.stringify(agent.events.splice(0))).toContain("namespace must give a string");
  expect(await agent.memory.list("ada", acme)).toEqual([]);
});

test("a rewind by a process that knows no namespaces loses no other turn", async () => {
  const { start } = world();
  const [agent, plain] = [await start({ namespace }), await start()];
  const noted = await agent.useTool("memory_remember", { text: "A note." }, acme);
  await agent.say(SECRET, acme);
  await plain.runtime.conversations.rewind(noted.conversationId, noted.turnId);
  await plain.runtime.close();
  const listed = await (await start({ namespace })).memory.list("ada", acme);
  expect(listed.map(({ text }) => text)).toEqual(["Noted.", SECRET]);
});

test("one plugin object serves two runtimes, each with its own memories", async () => {
  const plugin = memory();
  const [one, other] = [await world().start({ plugin }), await world().start({ plugin })];
  await one.say(SECRET);
  expect((await other.say(ASK)).recalled).toBe("");
  await expect(plugin.list("ada")).rejects.toThrow("serves 2 runtimes");
  await other.runtime.close();
  expect((await one.say(ASK)).recalled).toContain(SECRET);
  expect(await one.texts()).toContain(SECRET);
});

test("tenants are apart unasked, in hooks, tools and methods, and erasing one reaches every process", async () => {
  const { start, onDisk } = world();
  const [agent, other] = [await start(), await start()];
  const north = { tenantId: "north" };
  await agent.useTool("memory_remember", { text: "The spare locker code is quixote." }, north, SECRET);
  await agent.say(SECRET, { ...north, userId: null, conversationId: "c" });
  await agent.memory.import("bea", [{ text: "The old locker code was xylophone." }], north);
  const ids = (await agent.memory.search("ada", "locker", north)).map(({ id }) => id);

  async function seenBy({ say, useTool, memory }, tenant) {
    const seen = [
      (await say(ASK, tenant)).recalled,
      (await useTool("memory_search", { query: "locker" }, { ...tenant, userId: null, conversationId: "c" }))
        .output,
      await memory.list("ada", tenant),
      await memory.list("bea", tenant),
    ];
    return seen.filter((each) => /zanzibar|quixote|xylophone/.test(JSON.stringify(each))).length;
  }
  for (const tenant of [{ tenantId: "south" }, {}]) {
    expect(await seenBy(agent, tenant)).toBe(0);
    expect(await agent.memory.forget("ada", ids, tenant)).toBe(0);
  }
  await agent.say("I play the oboe.", { tenantId: "south" });
  expect(await seenBy(other, north)).toBe(4);

  await agent.runtime.tenant("north").erase();
  for (const each of [other, agent]) expect(await seenBy(each, north)).toBe(0);
  await expect.poll(() => ["zanzibar", "quixote", "xylophone"].filter(onDisk), SOON).toEqual([]);
  expect(await agent.memory.search("ada", "oboe", { tenantId: "south" })).not.toEqual([]);
});

test("a rewind in a tenant erases its notes from the store", async () => {
  const { start, onDisk } = world();
  const agent = await start();
  const { conversationId, turnId } = await agent.useTool(
    "memory_remember",
    { text: SECRET },
    { tenantId: "north" },
  );
  await agent.runtime.tenant("north").conversations.rewind(conversationId, turnId);
  await expect.poll(() => onDisk("zanzibar"), SOON).toBe(false);
});
