import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore, ProviderError } from "../index.js";
import {
  asking,
  checkpoint,
  expireLease,
  intercepted,
  isSummaryCall,
  nextTask,
  pay,
  plugin,
  serialised,
  start,
  tool,
} from "../runtime.fixture.js";

const echo = ({ messages }) => `Re: ${messages.at(-1).content.at(-1).text}`;
const texts = async ({ transcript }) => (await transcript()).map(({ content }) => content[0].text);
const ALL = ["One", "Re: One", "Two", "Re: Two", "Three", "Re: Three"];

async function threeTurns({ script = echo, ...options } = {}) {
  const session = await start(script, options);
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

test("wherever the store fails, either nothing is erased or the replacement is finished later", async () => {
  const outcomes = new Set();
  for (let failAt = 1, calls = 1; calls >= failAt - 1; failAt++) {
    const store = memoryStore();
    const session = await threeTurns({ store: serialised(store) });
    calls = 0;
    const dying = intercepted(store, (_, proceed) =>
      ++calls >= failAt ? Promise.reject(new Error("dead")) : proceed(),
    );
    const { runtime } = await start(echo, { store: dying });
    const turn = runtime.send({ conversationId: "c", prompt: "Edited", replaces: session.turnIds[1] });
    await turn.accepted.then(nextTask, nextTask);
    await runtime.close();
    await expireLease(store);
    await session.runtime.work("c");
    const said = (await texts(session)).join();
    outcomes.add(said);
    const history = await session.runtime.conversations.history("c");
    expect(history.map(({ content }) => content[0].text).join()).toBe(said);
  }
  expect(outcomes).toEqual(new Set([ALL.join(), "One,Re: One,Edited,Re: Edited"]));
});

const refusing = (hook) => [
  plugin("guard", {
    [hook](ctx) {
      if (JSON.stringify(ctx.latestMessages ?? ctx.messages).includes("Forbidden")) ctx.refusal = "No.";
    },
  }),
];
const failing = (request) => {
  if (echo(request) === "Re: Forbidden") throw new ProviderError("No.", { kind: "invalid_request" });
  return echo(request);
};

test.each([
  ["refused by user-prompt-submit", { plugins: refusing("user-prompt-submit") }, "refused"],
  ["refused by pre-model-call", { plugins: refusing("pre-model-call") }, "refused"],
  ["failed by the model", { script: failing }, "error"],
])("an edit that is %s leaves every turn as it was", async (_, options, exitReason) => {
  const store = memoryStore();
  const session = await threeTurns({ ...options, store: serialised(store) });
  const feed = () => store.feed.read({ after: null, limit: 99 });
  const before = await feed();
  for (const idempotencyKey of ["Two", "new", "new"]) {
    const edit = await session.ask("Forbidden", { replaces: session.turnIds[1], idempotencyKey });
    expect([edit.exitReason, await texts(session), await feed()]).toEqual([exitReason, ALL, before]);
  }
  await session.ask("Four");
  expect(session.provider.requests.at(-1).messages.map(({ content }) => content[0].text)).toEqual([
    ...ALL,
    "Four",
  ]);
  expect(session.seen("rewound")).toEqual([]);
});

test("after any edits, failures and compactions, another process reads the history that this one has", async () => {
  const action = fc.tuple(fc.constantFrom("send", "edit", "compact", "retry"), fc.boolean(), fc.nat());
  const property = fc.asyncProperty(fc.array(action, { maxLength: 12 }), async (actions) => {
    const store = memoryStore();
    let fails = false;
    const script = (request) => {
      if (isSummaryCall(request)) return "Summary";
      if (fails) throw new ProviderError("No.", { kind: "invalid_request" });
      return "Reply";
    };
    const { ask, runtime, provider } = await start(script, { store: serialised(store) });
    let turns = [await ask("First")];
    for (const [index, [kind, isFailing, pick]] of actions.entries()) {
      fails = isFailing;
      if (kind === "compact") await runtime.conversations.compact("c");
      if (kind === "retry") await runtime.resume("c").result.catch(() => {});
      if (kind === "send") turns.push(await ask(`Sent ${index}`));
      if (kind !== "edit") continue;
      const at = pick % turns.length;
      const edit = await ask(`Edit ${index}`, { replaces: turns[at].turnId });
      if (!fails) turns = [...turns.slice(0, at), edit];
    }
    const prompts = (await runtime.conversations.transcript("c")).filter(
      ({ message }) => message.role === "user",
    );
    expect(prompts.map(({ turnId }) => turnId)).toEqual(turns.map(({ turnId }) => turnId));
    const read = await runtime.conversations.history("c");
    fails = false;
    await ask("Last");
    const blocks = (messages) => messages.flatMap(({ content }) => content.map(({ text }) => text));
    expect(blocks(provider.requests.at(-1).messages)).toEqual([...blocks(read), "Last"]);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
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
