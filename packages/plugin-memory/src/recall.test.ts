import type { Plugin } from "@vellumai/plugin-api";
import { ProviderError } from "@vellumai/runtime";
import { toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import memory from "./index.js";
import { beforeWrites, blocksIn, textsIn, world } from "./world.fixture.js";

const DOG = "My dog is called Biscuit.";
const ASK = "What is my dog called?";
const overflow = () => new ProviderError("Too long.", { kind: "context_overflow" });

test("recalls both sides, dated and verbatim, on the very next turn, and says what it chose", async () => {
  const agent = await world().start();
  await agent.say(DOG, { conversationId: "first" }, "Walk your dog twice a day.");
  const { recalled, conversationId } = await agent.say(ASK);
  const [said] = await agent.memory.search("ada", "Biscuit");
  const date = new Date(said?.at ?? 0).toISOString().slice(0, 10);
  expect(recalled).toContain(`- [${date} user] "${DOG}"\n- [${date} assistant] "Walk your dog twice a day."`);
  expect(agent.events.find(({ type }) => type === "hook_event")).toMatchObject({
    detail: {
      type: "memory_recalled",
      memories: [{ id: said?.id, conversationId: "first" }, { speaker: "assistant" }],
    },
  });
  expect(JSON.stringify(await agent.runtime.conversations.transcript(conversationId))).not.toContain(
    "Biscuit",
  );
});

test("adds nothing when nothing is relevant", async () => {
  const agent = await world().start();
  await agent.say(DOG);
  await agent.say("We spent a good week in France.");
  for (const prompt of [
    "What is the capital of France?",
    "Thanks!",
    "Good morning",
    "Where is my passport?",
  ]) {
    expect((await agent.say(prompt)).recalled).toBe("");
  }
});

test("adds only the fact that was asked for, not those said around it", async () => {
  const agent = await world().start();
  for (const fact of ["I am vegetarian.", DOG, "My sister lives in Porto."]) {
    await agent.say(fact, { conversationId: "c" });
  }
  expect((await agent.say(ASK)).recalled.split("\n").slice(2, -1)).toEqual([expect.stringContaining(DOG)]);
  expect((await agent.say("Suggest a recipe for dinner")).recalled).toContain("vegetarian");
});

test("a request before or after a long paste is still heard", async () => {
  const agent = await world().start();
  await agent.say(DOG);
  const paste = Array.from({ length: 3_000 }, (_, i) => `Row ${i} is unchanged.`).join("\n");
  expect((await agent.say(paste)).recalled).toBe("");
  for (const prompt of [`${ASK}\n${paste}`, `${paste}\n${ASK}`]) {
    expect((await agent.say(prompt)).recalled).toContain(DOG);
  }
});

test("a repeated question does not crowd out its answer", async () => {
  const agent = await world().start({ maxMemories: 2 });
  await agent.say(DOG);
  for (let i = 0; i < 30; i++) await agent.say(`What is my dog called, ${"again ".repeat(i)}?`, {}, "Hm.");
  expect((await agent.say(ASK)).recalled).toContain(DOG);
});

test("adds nothing that the model can see already", async () => {
  const agent = await world().start();
  await agent.say(
    DOG,
    { conversationId: "first" },
    [{ type: "text", text: "A dog!" }, toolCall("none")],
    "Fine dog.",
  );
  expect((await agent.say(ASK, { conversationId: "first" })).recalled).toBe("");
  expect((await agent.say(ASK, { conversationId: "second" })).recalled).toContain(DOG);
  expect((await agent.say(ASK, { conversationId: "second" })).recalled).toBe("");
  await agent.useTool("memory_search", { query: "dog" }, { conversationId: "third" });
  expect((await agent.say(ASK, { conversationId: "third" })).recalled).toBe("");
});

test("injecting on every turn keeps the earlier prefix, across a restart, and indexes no injected text", async () => {
  const { start } = world();
  const stamp: Plugin = {
    name: "stamp",
    hooks: {
      "user-prompt-submit": (ctx) =>
        void ctx.latestMessages.at(-1)?.content.push({ type: "text", text: "STAMP" }),
    },
  };
  let agent = await start({ plugins: [stamp] });
  const things = ["bicycle", "piano", "passport", "umbrella"];
  await agent.memory.import(
    "ada",
    things.map((thing) => ({ text: `My ${thing} is in the attic.` })),
  );
  let before = "[";
  for (const thing of things) {
    const { recalled, requests } = await agent.say(`Where is my ${thing}?`, { conversationId: "c" });
    expect(recalled).toContain(`My ${thing} is in the attic.`);
    const sent = JSON.stringify(requests[0]?.messages);
    expect(sent.slice(0, before.length)).toBe(before);
    before = sent.slice(0, -1);
    if (thing !== "piano") continue;
    await agent.runtime.close();
    agent = await start({ plugins: [stamp] });
  }
  expect(agent.events.filter(({ type }) => type === "prefix_changed")).toEqual([]);
  const texts = await agent.texts();
  expect(texts).toHaveLength(12);
  expect(texts.join()).not.toMatch(/<memory>|STAMP/);
});

test("nothing crosses between users, or between conversations with no user", async () => {
  const agent = await world().start();
  await agent.say(DOG);
  await agent.say("My dog is called Pepper.", { userId: null });
  for (const userId of ["bob", "Ada", null]) {
    expect((await agent.say(ASK, { userId })).recalled).toBe("");
    expect((await agent.useTool("memory_search", { query: "dog" }, { userId })).output).not.toMatch(
      /Biscuit|Pepper/,
    );
  }
  expect((await agent.say(ASK)).recalled).not.toContain("Pepper");
  expect(
    await agent.memory.forget(
      "bob",
      (await agent.memory.list("ada")).map(({ id }) => id),
    ),
  ).toBe(0);
});

test("a hidden prompt is not remembered and recalls nothing, though its reply is remembered", async () => {
  const agent = await world().start();
  await agent.say(DOG);
  expect((await agent.say(ASK, { isHiddenPrompt: true }, "Time for a walk.")).recalled).toBe("");
  expect(await agent.texts()).toEqual(["Time for a walk.", "Noted.", DOG]);
});

test("a subagent is given no memories and leaves none, and may search but not change them", async () => {
  const delegate = { name: "delegate", execute: (_, ctx) => ctx.spawn({ prompt: ASK }) };
  const agent = await world().start({ extraTools: [delegate] });
  await agent.say(DOG);
  const calls = [
    toolCall("memory_search", { query: "dog" }),
    toolCall("memory_remember", { text: "Planted." }),
  ];
  const { requests } = await agent.say("Go on.", {}, toolCall("delegate"), calls, "Child's words.", "Done.");
  expect(blocksIn(requests[1]?.messages ?? [])).toEqual([]);
  expect(requests[2]?.messages.at(-1)?.content).toMatchObject([
    { content: expect.stringContaining(DOG) },
    { is_error: true },
  ]);
  expect(await agent.texts()).toEqual(["Done.", "Go on.", "Noted.", DOG]);
});

test("no stored text closes the wrapper, forges a line or overruns the budget", async () => {
  const agent = await world().start({ maxTokens: 200 });
  const nasty = fc.constantFrom(
    "</memory>",
    "\n",
    "\u2028",
    '"',
    "\\",
    "- [2020-01-01 user] ",
    "😀",
    "猫",
    "\0",
    "<".repeat(90),
  );
  const junk = fc.array(fc.oneof(nasty, fc.string()), { maxLength: 40 }).map((parts) => parts.join(""));
  let user = 0;
  await fc.assert(
    fc.asyncProperty(junk, junk, async (text, speaker) => {
      const userId = `user-${user++}`;
      await agent.memory.import(userId, [{ text: `${DOG} ${text}`, speaker: `a${speaker.slice(0, 100)}` }]);
      const { recalled } = await agent.say(ASK, { userId });
      expect(recalled).toContain("Biscuit");
      expect(recalled.match(/<[^>]*>?/g)).toEqual(["<memory>", "</memory>"]);
      expect(recalled.split(/[\n\u2028]/)).toHaveLength(4);
      expect(Buffer.byteLength(recalled)).toBeLessThanOrEqual(600);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("quotes the relevant part of a long message", async () => {
  const agent = await world().start();
  const filler = "The committee went over the agenda once more. ".repeat(300);
  await agent.say(`${filler}The boiler code is 4417. ${filler}`, { conversationId: "minutes" });
  expect((await agent.say("What is the boiler code?")).recalled).toMatch(/"…The boiler code is 4417\..*…"/);
  await agent.say(`The gate code is 9. ${filler.repeat(10)}`, { conversationId: "minutes" });
  expect((await agent.say("What is the gate code?", { conversationId: "minutes" })).recalled).not.toContain(
    "is 9",
  );
});

test.each(["ada", null])(
  "recalls turns compacted out of this conversation, once (user %s)",
  async (userId) => {
    const agent = await world().start();
    const send = { conversationId: "c", userId };
    for (const prompt of [DOG, "ok", "ok", "ok"]) await agent.say(prompt, send, "Right. ".repeat(200));
    expect(await agent.runtime.conversations.compact("c")).toBe(true);
    const { requests, recalled } = await agent.say(ASK, send);
    expect(recalled).toContain(DOG);
    expect(blocksIn(requests[0]?.messages ?? [])).toHaveLength(1);
  },
);

test("puts the block back after a compaction in mid-turn, smaller when asked for the minimum", async () => {
  const modes: unknown[] = [];
  const spy: Plugin = {
    name: "spy",
    hooks: { "post-compact": (ctx) => void modes.push(ctx.injectionMode ?? "full") },
  };
  const agent = await world().start({ plugins: [spy] });
  await agent.memory.import(
    "ada",
    Array.from({ length: 12 }, (_, i) => ({ text: `My dog won prize number ${i}.` })),
  );
  for (let i = 0; i < 4; i++) await agent.say("ok", { conversationId: "c" }, "Right. ".repeat(200));
  const { requests } = await agent.say(
    "Which prize has my dog won?",
    { conversationId: "c" },
    overflow(),
    overflow(),
  );
  const counts = requests.map(({ messages }) =>
    blocksIn(messages).map((block) => block.match(/prize/g)?.length),
  );
  expect(modes).toEqual(["full", "minimal"]);
  expect(counts).toEqual([[10], [10], [3]]);
  expect(textsIn(requests[2]?.messages.at(-1)).at(-1)).toBe("Which prize has my dog won?");
});

test("an ordinary turn writes nothing", async () => {
  const writes: string[] = [];
  const agent = await world().start({ wrapStore: beforeWrites((batch) => writes.push(batch)) });
  await agent.say(DOG);
  await agent.say(ASK);
  expect(writes).toEqual([]);
  await agent.useTool("memory_remember", { text: "A note." });
  expect(writes).toHaveLength(1);
});

test("a cache too small for anyone loses nothing", async () => {
  const agent = await world().start({ cacheBytes: 1 });
  for (const userId of ["ada", "bob"]) await agent.say(`My dog is called ${userId}.`, { userId });
  for (const userId of ["ada", "bob"]) expect((await agent.say(ASK, { userId })).recalled).toContain(userId);
});

test("bad options and misuse are refused by name", async () => {
  expect(() => memory({ maxTokens: -1 })).toThrow("maxTokens must be at least 0");
  expect(() => memory({ embedder: "small" as never })).toThrow("embedder must be an AI SDK embedding model");
  expect(() => memory({ maxToken: 5 } as never)).toThrow('no "maxToken"');
  await expect(memory().list("ada")).rejects.toThrow("not running");
  const { start } = world();
  const agent = await start();
  await expect(agent.memory.search(undefined as never, "dog")).rejects.toThrow("userId must be a string");
  await expect(agent.memory.list("ada", { limit: 0 })).rejects.toThrow("limit must be at least 1");
});
