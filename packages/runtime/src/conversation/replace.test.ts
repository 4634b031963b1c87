import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import { asking, checkpoint, intercepted, pay, plugin, start, tool } from "../runtime.fixture.js";

const echo = ({ messages }) => `Re: ${messages.at(-1).content.at(-1).text}`;
const texts = async ({ transcript }) => (await transcript()).map(({ content }) => content[0].text);
const ALL = ["One", "Re: One", "Two", "Re: Two", "Three", "Re: Three"];

async function threeTurns(options = {}) {
  const session = await start(echo, options);
  const turnIds = [];
  for (const prompt of ["One", "Two", "Three"]) {
    turnIds.push((await session.ask(prompt, { idempotencyKey: prompt })).turnId);
  }
  return { ...session, turnIds };
}

test.each([["Two"], ["a new key"]])(
  "a replacement with the key %j takes the place of that turn and all later ones",
  async (idempotencyKey) => {
    const session = await threeTurns();
    const { text } = await session.ask("Edited", { replaces: session.turnIds[1], idempotencyKey });
    expect([text, await texts(session)]).toEqual(["Re: Edited", ["One", "Re: One", "Edited", "Re: Edited"]]);
    expect(JSON.stringify(session.provider.requests.at(-1).messages)).not.toMatch(/Two|Three/);
  },
);

const vet = ({ content }) => {
  if (content[0].text === "Forbidden") throw new Error("No");
};

test.each([
  ["too large", { prompt: "x".repeat(101) }, "invalid_input"],
  ["refused by a critical hook", { prompt: "Forbidden" }, "aborted_by_hook"],
  ["a stranger's", { userId: "stranger" }, "conversation_forbidden"],
  ["for a turn that never was", { replaces: "nope" }, "turn_not_found"],
  ["cancelled already", { signal: AbortSignal.abort() }, "cancelled"],
])("a replacement that is %s erases nothing", async (_, options, code) => {
  const plugins = [plugin("guard", { "user-input": vet }, { critical: true })];
  const session = await threeTurns({ plugins, limits: { maxPromptBytes: 100 } });
  await expect(session.ask("Edited", { replaces: session.turnIds[0], ...options })).rejects.toMatchObject({
    code,
  });
  expect(await texts(session)).toEqual(ALL);
});

test("wherever the store fails, either nothing is erased or the replacement is stored", async () => {
  const outcomes = new Set();
  for (let failAt = 1; !outcomes.has("done"); failAt++) {
    const store = memoryStore();
    const session = await threeTurns({ store });
    let calls = 0;
    const dying = intercepted(store, (_, proceed) =>
      ++calls >= failAt ? Promise.reject(new Error("dead")) : proceed(),
    );
    const { runtime } = await start(echo, { store: dying });
    await runtime
      .send({ conversationId: "c", prompt: "Edited", replaces: session.turnIds[0] })
      .accepted.catch(() => {});
    await runtime.close();
    const said = await texts(session);
    const isStored = said[0] === "Edited" || (await session.runtime.conversations.queued("c")).length === 1;
    if (!isStored) expect(said).toEqual(ALL);
    outcomes.add(calls < failAt ? "done" : isStored);
  }
  expect(outcomes).toEqual(new Set([false, true, "done"]));
});

test("a retried replacement follows the first", async () => {
  const session = await threeTurns();
  const edit = () => session.ask("Edited", { replaces: session.turnIds[0], idempotencyKey: "edit" });
  expect([(await edit()).text, (await edit()).text, session.provider.requests.length]).toEqual([
    "Re: Edited",
    "Re: Edited",
    4,
  ]);
});

test("a replacement cancels the running turn and those queued behind it", async () => {
  const point = checkpoint();
  const session = await start([point.wait, "Again"]);
  const send = (prompt, more) => session.runtime.send({ conversationId: "c", prompt, ...more });
  const running = send("One", { idempotencyKey: "k" });
  await point.reached;
  const queued = send("Two");
  await queued.accepted;
  expect(await session.runtime.conversations.queued("c")).toMatchObject([{ content: [{ text: "Two" }] }]);
  const again = send("One", { idempotencyKey: "k", replaces: (await running.accepted).turnId });
  const ends = await Promise.all([running.result, queued.result, again.result]);
  expect(ends.map(({ exitReason }) => exitReason)).toEqual([
    "aborted_via_error",
    "aborted_pre_call",
    "no_tool_calls",
  ]);
  expect(await texts(session)).toEqual(["One", "Again"]);
});

test("a replacement takes a waiting turn's approvals with it", async () => {
  const { ask, runtime } = await start([pay(1), "Fine"], { tools: [tool("pay")], plugins: [asking("boss")] });
  const { turnId } = await ask("Pay");
  expect([(await ask("Never mind", { replaces: turnId })).text, await runtime.approvals.list()]).toEqual([
    "Fine",
    [],
  ]);
});

test("a first message that is refused leaves no conversation", async () => {
  const { ask, runtime } = await start([], {
    plugins: [plugin("guard", { "user-input": vet }, { critical: true })],
  });
  await expect(ask("Forbidden")).rejects.toMatchObject({ code: "aborted_by_hook" });
  await expect(ask("Hi", { replaces: "t" })).rejects.toMatchObject({ code: "conversation_not_found" });
  expect(await runtime.conversations.list()).toEqual([]);
});
