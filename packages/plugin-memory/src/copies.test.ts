import { expect, onTestFinished, test, vi } from "vitest";
import { SOON, world } from "./world.fixture.js";

const SECRET = "My locker code is zanzibar.";
const ASK = "What is my locker code?";

const ERASURES = {
  "its conversation is deleted": ({ runtime }) => runtime.conversations.delete("told"),
  "its turn is rewound": ({ runtime }, turnId) => runtime.conversations.rewind("told", turnId),
  "it is forgotten": async ({ memory }) =>
    memory.forget(
      "ada",
      (await memory.search("ada", "zanzibar")).map(({ id }) => id),
    ),
};

test.each(Object.keys(ERASURES))("a recalled or searched copy goes when %s", async (how) => {
  const { start, onDisk } = world();
  const [agent, other] = [await start(), await start()];
  const { turnId } = await agent.say("ok", { conversationId: "told" });
  await (how === "it is forgotten"
    ? agent.memory.import("ada", [{ text: SECRET }])
    : agent.say(SECRET, { conversationId: "told" }));
  expect((await agent.say(ASK, { conversationId: "recalled" })).recalled).toContain(SECRET);
  const search = await agent.useTool("memory_search", { query: "locker" }, { conversationId: "searched" });
  expect(search.output).toContain(SECRET);

  await ERASURES[how](other, turnId);
  await expect.poll(() => onDisk("zanzibar"), SOON).toBe(false);
  for (const conversationId of ["recalled", "searched"]) {
    expect(JSON.stringify((await agent.say("Go on.", { conversationId })).requests)).not.toContain(
      "zanzibar",
    );
  }
});

test("a reply that repeated a fact does not bring it back once its conversation is deleted", async () => {
  const agent = await world().start();
  await agent.say(SECRET, { conversationId: "told" });
  await agent.say(ASK, {}, "It is zanzibar.");
  await agent.runtime.conversations.delete("told");
  expect((await agent.say(ASK)).recalled).not.toContain("zanzibar");
});

test.each(["user-prompt-submit", "pre-model-call"])(
  "what %s kept from the model is never given to it",
  async (hook) => {
    const redact = (ctx) => {
      for (const block of (ctx.latestMessages ?? ctx.messages).at(-1).content) {
        if (block.type === "text") block.text = block.text.replace("zanzibar", "***");
      }
    };
    const agent = await world().start({ plugins: [{ name: "redactor", hooks: { [hook]: redact } }] });
    await agent.say(SECRET);
    const { output } = await agent.useTool("memory_search", { query: "locker" });
    expect(output).toContain("My locker code is ***.");
    expect(output).not.toContain("zanzibar");
  },
);

test("what a hook added to the user's own block is not remembered as theirs", async () => {
  const stamp = (ctx) => {
    ctx.latestMessages.at(-1).content[0].text += " STAMP";
  };
  const agent = await world().start({ plugins: [{ name: "stamp", hooks: { "user-prompt-submit": stamp } }] });
  await agent.say(SECRET);
  expect(await agent.texts()).toEqual(["Noted.", SECRET]);
});

test.each([
  ["pre-model-call", "abortReason"],
  ["pre-model-call", "refusal"],
  ["user-prompt-submit", "refusal"],
])("a prompt that %s stopped with %s is not remembered", async (hook, field) => {
  const agent = await world().start({
    plugins: [{ name: "guard", hooks: { [hook]: () => ({ [field]: "No." }) } }],
  });
  await agent.runtime.send({ userId: "ada", prompt: SECRET }).result;
  expect(await agent.texts()).toEqual([]);
});

test("an index that has been idle for ten minutes is read from the store again", async () => {
  let loads = 0;
  const agent = await world().start({
    wrapStore(store) {
      const scan = store.values.scan.bind(store.values);
      store.values.scan = (plugin, query) => {
        loads += Number(query.prefix?.endsWith("/archive/"));
        return scan(plugin, query);
      };
      return store;
    },
  });
  await agent.say(SECRET);
  await agent.texts();
  expect(loads).toBe(1);
  const later = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 600_000);
  onTestFinished(() => later.mockRestore());
  expect(await agent.texts()).toContain(SECRET);
  expect(loads).toBe(2);
});

test("one user's index keeps their newest memories within maxUserBytes, also after a restart", async () => {
  const { start } = world();
  const first = await start({ maxUserBytes: 20_000 });
  await first.memory.import("ada", [{ text: "My first bicycle was red.", at: "2001-01-01" }]);
  await first.say("My cat is called Miso.", { userId: "bob" });
  for (let day = 1; day <= 40; day++) await first.say(`On day ${day} I walked.`);

  for (const { memory, texts: textsOf, warnings } of [first, await start({ maxUserBytes: 20_000 })]) {
    const texts = await textsOf();
    expect(texts.length).toBeGreaterThan(20);
    expect(texts.length).toBeLessThan(20_000 / 450);
    expect(texts).toContain("On day 40 I walked.");
    expect(texts).not.toContain("My first bicycle was red.");
    expect(await memory.search("bob", "cat")).not.toEqual([]);
    expect(JSON.stringify(warnings)).toContain("maxUserBytes");
  }
  expect(await (await start()).texts()).toHaveLength(81);
});
