import { scriptedProvider, strictProvider } from "@vellumai/testing";
import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import { assistant, plugin, start, text, thinking, tool, toolCall, user } from "../runtime.fixture.js";

/** Every turn makes one tool call, and every reply carries thinking that is bound to its prefix. */
async function thinker(options = {}) {
  const isFresh = ({ messages }) =>
    messages.findLast(({ role }) => role === "assistant")?.content.at(-1).type !== "tool_use";
  const inner = scriptedProvider((request) => (isFresh(request) ? toolCall("t") : "Done"));
  const strict = strictProvider(inner, { window: 100_000, thinks: true });
  const session = await start(strict, { tools: [tool("t")], ...options });
  const thoughtsSent = () =>
    inner.requests.map(({ messages }) => JSON.stringify(messages).match(/"signature"/g)?.length ?? 0);
  return { ...session, strict, thoughtsSent };
}

test("appending keeps the prefix and the thinking, across a restart", async () => {
  const plugins = [
    plugin("memory", {
      "user-prompt-submit": (ctx) => void ctx.latestMessages.at(-1).content.unshift(text("note")),
    }),
    plugin("steady", { "pre-model-call": (ctx) => void (ctx.messages[0].content[0].text = "redacted") }),
  ];
  const options = { store: memoryStore(), plugins };
  await (await thinker(options)).ask();
  const { ask, seen, strict, thoughtsSent } = await thinker(options);
  await ask();
  expect([seen("prefix_changed"), strict.refusals, thoughtsSent()]).toEqual([[], [], [2, 3]]);
});

const onSecondTurn = (edit) => (ctx) => (ctx.scope.context.turn === 2 ? edit(ctx) : undefined);

test.each([
  ["system_prompt", { "pre-model-call": onSecondTurn(() => ({ systemPrompt: "New" })) }],
  ["tools", { "pre-model-call": onSecondTurn(() => ({ toolNames: ["t"] })) }],
  [
    "messages",
    { "pre-model-call": onSecondTurn((ctx) => void (ctx.messages[0].content[0].text = "Edited")) },
  ],
  [
    "messages",
    { "user-prompt-submit": onSecondTurn((ctx) => void ctx.latestMessages.unshift(user("First"))) },
  ],
])(
  "a change of %s on the second turn names the plugin, and voided thinking is not sent",
  async (cause, hooks) => {
    const bystander = (name) =>
      plugin(name, { "pre-model-call": (ctx) => ({ systemPrompt: `${ctx.systemPrompt} ${name}` }) });
    const options = {
      store: memoryStore(),
      tools: [tool("t"), tool("u")],
      plugins: [bystander("a"), plugin("culprit", hooks), bystander("b")],
    };
    await (await thinker(options)).ask("One");
    const { ask, seen, strict, thoughtsSent } = await thinker(options);
    await ask("Two", { context: { turn: 2 } });
    expect(seen("prefix_changed")).toMatchObject([
      { plugin: "culprit", cause, tokensLost: expect.toSatisfy((lost) => lost > 0) },
    ]);
    expect(thoughtsSent()).toEqual([0, 1]);
    await ask("Three");
    expect([strict.refusals, seen("prefix_changed").every((event) => event.plugin === "culprit")]).toEqual([
      [],
      true,
    ]);
  },
);

test("a note on each request alone breaks the prefix every time, even in the middle of a tool round", async () => {
  const plugins = [
    plugin("clock", { "pre-model-call": (ctx) => void ctx.messages.at(-1).content.push(text("It is late")) }),
  ];
  const { ask, seen, strict } = await thinker({ plugins });
  expect([(await ask()).text, (await ask()).text, strict.refusals]).toEqual(["Done", "Done", []]);
  expect(seen("prefix_changed").map((event) => event.plugin)).toEqual(["clock", "clock", "clock"]);
});

test("imported thinking that the vendor refuses is dropped for good", async () => {
  const { ask, runtime, strict } = await thinker();
  await runtime.conversations.create({
    id: "c",
    messages: [user("Old"), assistant(thinking("foreign"), "Reply")],
  });
  expect([(await ask()).text, (await ask()).text, strict.refusals.length]).toEqual(["Done", "Done", 1]);
});
