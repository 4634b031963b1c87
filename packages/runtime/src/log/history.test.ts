import { requestProblems } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import { plugin, start, text, user } from "../runtime.fixture.js";

const word = fc.constantFrom("a", "b", "c", "");
const id = fc.constantFrom("x", "y", "", "not legal");
const metadata = fc.constantFrom({}, {}, { providerMetadata: { v: { n: 1 } } });
const block = fc
  .tuple(
    fc.oneof(
      word.map(text),
      fc.record({
        type: fc.constant("tool_use"),
        id,
        name: word,
        input: fc.dictionary(fc.constantFrom("k", "__proto__"), word),
      }),
      fc.record(
        { type: fc.constant("tool_result"), tool_use_id: id, content: word, is_error: fc.boolean() },
        { requiredKeys: ["type", "tool_use_id", "content"] },
      ),
      fc.record({ type: fc.constant("from_the_future"), data: word }),
    ),
    metadata,
  )
  .map(([fields, more]) => ({ ...fields, ...more }));
const messages = fc.array(
  fc.record({ role: fc.constantFrom("user", "assistant"), content: fc.array(block, { maxLength: 3 }) }),
  { maxLength: 8 },
);
const json = (value) => JSON.parse(JSON.stringify(value));

test("any imported history is kept whole, and sent valid with none of its text lost", async () => {
  const { runtime, provider } = await start(() => "ok");
  const texts = (list) =>
    list.flatMap(({ content }) => content.filter((each) => each.type === "text" && each.text.length === 1));
  const property = fc.asyncProperty(messages, async (imported) => {
    const { id: conversationId } = await runtime.conversations.create({ messages: imported });
    expect(
      json((await runtime.conversations.transcript(conversationId)).map(({ message }) => message)),
    ).toEqual(json(imported));
    await runtime.send({ conversationId, prompt: "Next" }).result;
    const sent = provider.requests.at(-1).messages;
    expect([requestProblems(sent), texts(sent)]).toEqual([[], texts(imported)]);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("the next hook sees exactly what a hook left, and a restart sees what was sent", async () => {
  const edit = fc.record({
    at: fc.nat(8),
    remove: fc.nat(2),
    insert: messages,
    field: fc.constantFrom("text", "extra", "content"),
  });
  const property = fc.asyncProperty(messages, edit, async (imported, { at, remove, insert, field }) => {
    const lists = [];
    const editor = (ctx) => {
      const target = ctx.latestMessages.at(at % ctx.latestMessages.length).content[0];
      target[field] = "edited";
      ctx.latestMessages.splice(at, remove, ...insert, user("Inserted"));
      lists.push(json(ctx.latestMessages));
    };
    const plugins = [
      plugin("a", { "user-prompt-submit": editor }),
      plugin("b", { "user-prompt-submit": (ctx) => void lists.push(json(ctx.latestMessages)) }),
    ];
    const store = memoryStore();
    const { runtime, provider, ask } = await start(["ok"], { plugins, store });
    await runtime.conversations.create({ id: "c", messages: imported });
    await ask();
    expect(lists[1]).toEqual(lists[0]);
    const replayed = await (await start([], { store })).runtime.conversations.history("c");
    expect(JSON.stringify(replayed.slice(0, -1))).toBe(JSON.stringify(provider.requests[0].messages));
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});
