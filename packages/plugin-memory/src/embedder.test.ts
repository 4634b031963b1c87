import { createHash } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import memory, { type Embedder } from "./index.js";
import { SOON, world } from "./world.fixture.js";

const FACT = "I take my ristretto unsweetened.";
const ASK = "How should the barista prepare coffee?";
const patient = { embedTimeoutMs: 30_000 };

/** Knows three subjects, and finds all else alike. */
function embedder(modelId = "small") {
  const subjects = [/ristretto|barista/, /oboe/, /Mongolia/];
  const seen: string[] = [];
  const model: Embedder = {
    provider: "test",
    modelId,
    maxEmbeddingsPerCall: 2,
    async doEmbed({ values }) {
      expect(values.length).toBeLessThanOrEqual(2);
      seen.push(...values);
      return {
        embeddings: values.map((value) => [...subjects.map((subject) => Number(subject.test(value))), 0.2]),
      };
    },
  };
  return { model, seen };
}

test("finds by meaning what shares no word, keeps the lexical matches, and pays for each memory once", async () => {
  const { start } = world();
  const first = embedder();
  const agent = await start({ embedder: first.model, ...patient });
  await agent.say(FACT);
  expect((await agent.say(ASK)).recalled).toContain(FACT);
  expect((await agent.say("What is the capital of Mongolia?")).recalled).toBe("");
  await agent.memory.import("ada", [{ text: "Invoice 7741 is overdue." }]);
  expect((await agent.say("Is invoice 7741 overdue?")).recalled).toContain("Invoice 7741");
  await agent.runtime.close();

  const second = embedder();
  const restarted = await start({ embedder: second.model, ...patient });
  expect((await restarted.memory.search("ada", "barista")).map(({ text }) => text)).toContain(FACT);
  expect(second.seen).not.toContain(FACT);

  const changed = embedder("large");
  await (await start({ embedder: changed.model, ...patient })).memory.search("ada", "barista");
  await vi.waitUntil(() => changed.seen.includes(FACT), 30_000);
});

test.each<[string, Embedder["doEmbed"]]>([
  ["fails", ({ values }) => Promise.reject(new Error(values.join()))],
  ["hangs", () => new Promise(() => {})],
  ["skips texts", async () => ({ embeddings: [] })],
  ["gives no numbers", async ({ values }) => ({ embeddings: values.map(() => [Number.NaN]) })],
])("when the embedder %s, words still answer and it is left alone for a while", async (_, behaviour) => {
  const doEmbed = vi.fn(behaviour);
  const agent = await world().start({
    embedder: { provider: "test", modelId: "bad", doEmbed },
    embedTimeoutMs: 20,
  });
  await agent.say(FACT);
  for (let i = 0; i < 3; i++) {
    expect((await agent.say("How do I take my ristretto?")).recalled).toContain(FACT);
  }
  await agent.runtime.close();
  // One for queries, and one for memories.
  expect(doEmbed).toHaveBeenCalledTimes(2);
  expect(JSON.stringify(agent.warnings)).toMatch(/^(?!.*ristretto).*could not use the embedder/);
});

test("a text that the embedder refuses does not hold up the others", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { model } = embedder();
  const doEmbed: Embedder["doEmbed"] = (call) =>
    call.values.includes("Refused.") ? Promise.reject(new Error("No.")) : model.doEmbed(call);
  const agent = await world().start({ embedder: { ...model, doEmbed }, ...patient });
  await agent.memory.import("ada", [{ text: FACT }, { text: "Refused." }]);
  await vi.waitUntil(async () => {
    vi.setSystemTime(Date.now() + 60_000);
    return (await agent.memory.search("ada", "barista"))[0]?.text === FACT;
  }, 30_000);
  expect(agent.warnings).not.toEqual([]);
});

test("a conversation deleted while it is being embedded is not recalled, and leaves no vector", async () => {
  const { start, onDisk } = world();
  const other = await start();
  const { model } = embedder("telltale");
  const doEmbed: Embedder["doEmbed"] = async (call) => {
    if (call.values.includes(FACT)) await other.runtime.conversations.delete("c");
    return model.doEmbed(call);
  };
  const agent = await start({ embedder: { ...model, doEmbed }, ...patient });
  await agent.say(FACT, { conversationId: "c" });
  expect(await agent.memory.search("ada", "ristretto")).toEqual([]);
  await agent.runtime.close();
  expect([onDisk("ristretto"), onDisk("telltale")]).toEqual([false, false]);
});

test("a rewind erases the vectors of its turns", async () => {
  const { start, onDisk } = world();
  const agent = await start({ embedder: embedder("telltale").model, ...patient });
  const { conversationId, turnId } = await agent.say(FACT);
  await agent.memory.search("ada", "barista");
  await expect.poll(() => onDisk("telltale"), SOON).toBe(true);
  await agent.runtime.conversations.rewind(conversationId, turnId);
  await expect.poll(() => onDisk("telltale"), SOON).toBe(false);
});

test.each(["user-prompt-submit", "pre-model-call"])(
  "the embedder gets only what %s lets the model have",
  async (hook) => {
    function guard(ctx) {
      for (const block of (ctx.latestMessages ?? ctx.messages).at(-1).content) {
        if (block.text.includes("forbidden")) ctx.refusal = "No.";
        block.text = block.text.replace("4111", "[card]");
      }
    }
    const { model, seen } = embedder();
    const plugins = [{ name: "guard", order: "last", hooks: { [hook]: guard } }];
    const agent = await world().start({ embedder: model, plugins, ...patient });
    await agent.say(FACT);
    await agent.runtime.send({ userId: "ada", prompt: "A forbidden question?" }).result;
    expect((await agent.say(`${ASK} My card is 4111.`)).recalled).toContain(FACT);
    await agent.memory.search("ada", "barista");
    expect(seen).toContain(`${ASK} My card is [card].`);
    expect(seen.join()).not.toMatch(/4111|forbidden/);
  },
);

test("imports reach the embedder only as pre-model-call would let a model have them", async () => {
  const asked = [];
  function guard(ctx) {
    const [block] = ctx.messages[0].content;
    asked.push([ctx.scope.tenantId, ctx.scope.userId]);
    if (block.text.includes("forbidden")) ctx.refusal = "No.";
    if (block.text.includes("crash")) throw new Error("Broken.");
    if (block.text === FACT) block.text += " Be brief.";
    block.text = block.text.replace("4111", "[card]");
  }
  const { model, seen } = embedder();
  const plugins = [{ name: "guard", critical: true, hooks: { "pre-model-call": guard } }];
  const agent = await world().start({ embedder: model, plugins, ...patient });
  const items = [FACT, "My card is 4111.", "A forbidden fact.", "A crash."].map((text) => ({ text }));
  expect(await agent.memory.import("ada", items, { tenantId: "t" })).toMatchObject({ unembedded: 2 });
  expect(seen.join()).not.toMatch(/4111|forbidden|crash/);
  expect(seen).toEqual(expect.arrayContaining([FACT, "My card is [card]."]));
  expect(new Set(asked.map(String))).toEqual(new Set(["t,ada"]));
  expect(agent.events.filter(({ type }) => type === "model_call")).toEqual([]);
});

test.each([
  ["Which car is mine?", true],
  ["hey, whats my car", true],
  [" Which car is mine?!!!!    \n", true],
  ["What car do I own?", true],
  ["Where did I leave the car?", true],
  ["What is wrong with my car sorting code?", false],
  ["Why is my car slow?", false],
  ["What did I get wrong about the car here?", false],
  ["How do I draw a car?", false],
  ["What is a car?", false],
])(
  "a faint likeness is offered only to a question about the user's own facts: %s",
  async (prompt, isOffered) => {
    const vectorOf = (text) => [
      Number(/Volvo/.test(text)) + 0.3 * Number(/car/.test(text)),
      Number(/car/.test(text)),
      Number(!/Volvo|car/.test(text)),
    ];
    const doEmbed = async ({ values }) => ({ embeddings: values.map(vectorOf) });
    const agent = await world().start({
      embedder: { provider: "test", modelId: "faint", doEmbed },
      ...patient,
    });
    await agent.memory.import("ada", [{ text: "I drive a blue Volvo." }, { text: FACT }]);
    const { recalled } = await agent.say(prompt);
    expect([recalled.includes("Volvo"), recalled.includes(FACT)]).toEqual([isOffered, false]);
  },
);

test("a shared word is not enough where the embedder finds another subject, unless it cannot tell", async () => {
  const { start } = world();
  const [plain, agent] = [await start(), await start({ embedder: embedder().model, ...patient })];
  const long = `The oboe stand is wobbly. ${"It has been so for ages. ".repeat(20)}`;
  const texts = {
    ada: ["The oboe stand is wobbly."],
    bo: [long],
    cy: [FACT, "A ristretto is a short drink."],
  };
  for (const [userId, own] of Object.entries(texts))
    await agent.memory.import(
      userId,
      own.map((text) => ({ text })),
    );
  const offers = async ({ memory }, userId, query) =>
    (await memory.search(userId, query, { explain: true })).some(({ isRelevant }) => isRelevant);
  const partial = "Is my ristretto cup wobbly on its stand?";
  expect([await offers(plain, "ada", partial), await offers(agent, "ada", partial)]).toEqual([true, false]);
  expect(await offers(agent, "bo", partial)).toBe(true);
  // All of its words.
  expect(await offers(agent, "ada", "Is my stand wobbly?")).toBe(true);
  // No memory stands out, because all are on the subject.
  expect(await offers(agent, "cy", "Is my ristretto large?")).toBe(true);
});

/** Seeded vectors in which "find N" is near to "item N", and all else is noise. */
function noisy(dimensions = 64) {
  const vectorOf = (text) => {
    let state =
      [...(/(?:item|find) (\d+)/.exec(text)?.[1] ?? text)].reduce(
        (hash, c) => (hash * 131 + c.charCodeAt(0)) % 2_147_483_646,
        7,
      ) + 1;
    const next = () => {
      state = (state * 48_271) % 2_147_483_647;
      return Math.sin(state);
    };
    // As in models that find all texts somewhat alike.
    return Array.from({ length: dimensions }, () => 1 + next());
  };
  return {
    provider: "test",
    modelId: "noisy",
    doEmbed: async ({ values }) => ({ embeddings: values.map(vectorOf) }),
  };
}

test("when import resolves, the oldest of many memories is found by meaning, also after a restart", async () => {
  const { start } = world();
  const doEmbed = vi.fn(async ({ values }) =>
    noisy().doEmbed({ values: values.map((text) => text.replace(/^q(\d+)/, "find $1")) }),
  );
  const options = { embedder: { ...noisy(), doEmbed }, ...patient };
  const agent = await start(options);
  const reports = [];
  const items = Array.from({ length: 1_500 }, (_, at) => ({ text: `item ${at}`, at }));
  const result = await agent.memory.import("ada", items, {
    onProgress: (progress) => reports.push(progress),
  });
  expect([result, reports.at(-1).unembedded]).toEqual([{ imported: 1_500, skipped: 0 }, 0]);
  doEmbed.mockClear();
  for (const each of [agent, await start(options)]) {
    for (const at of [0, 700, 1_499]) expect((await each.memory.search("ada", `q${at}`))[0].at).toBe(at);
  }
  expect(JSON.stringify(doEmbed.mock.calls)).not.toContain("item");
});

const countsWords = {
  provider: "test",
  modelId: "counts",
  async doEmbed({ values }) {
    const placeOf = (word) => [...word].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 509, 0);
    const embeddings = values.map((text) => {
      const counts = Array(509).fill(0);
      for (const word of text.toLowerCase().match(/\w+/g)) counts[placeOf(word)]++;
      return counts;
    });
    return { embeddings };
  },
};

test.each([
  ["knows nothing", noisy()],
  ["only counts words", countsWords],
])("an embedder that %s leaves matches by words as they were", async (_, embedder) => {
  const { start } = world();
  const subjects = ["kettle", "ladder", "violin", "garden", "passport"];
  const items = subjects.flatMap((subject) =>
    Array.from({ length: 40 }, (_, i) => ({
      text: `The ${subject} ${"again ".repeat(i % 7)}needs part${i} of lot${(i + 7) % 40}.`,
      at: i,
    })),
  );
  const [plain, random] = [await start(), await start({ embedder, ...patient })];
  await random.memory.import("ada", items);
  const resultsOf = ({ memory }) =>
    Promise.all(subjects.map(async (subject) => JSON.stringify(await memory.search("ada", subject))));
  const [words, both] = [await resultsOf(plain), await resultsOf(random)];
  expect(both).toEqual(words);
});

test("vectors of another length are made again, and forgetting erases them", async () => {
  const { start, onDisk } = world();
  const embedderOf = (dimensions) => ({
    embedder: { ...noisy(dimensions), modelId: "telltale" },
    ...patient,
  });
  await (await start(embedderOf(32))).memory.import("ada", [{ text: "item 1" }]);
  const agent = await start(embedderOf(64));
  const [found] = await agent.memory.search("ada", "find 1", { explain: true });
  expect(found.signals.remarkNear).toBeGreaterThan(1.5);
  expect(onDisk("telltale")).toBe(true);
  await agent.memory.forget("ada", [found.id]);
  await expect.poll(() => onDisk("telltale"), SOON).toBe(false);
});

test("a word is found by its meaning in a text about something else, also after a restart", async () => {
  const { start } = world();
  const signsOf = (word) => {
    const seed = /cello|instruments/.test(word) ? "music" : word;
    return [...new Int32Array(new Uint8Array(createHash("sha512").update(seed).digest()).buffer, 0, 12)];
  };
  // As the local model answers. The texts' own vectors tell only that all are on the subject.
  const doEmbed = vi.fn(async ({ values }) => ({
    embeddings: values.map((text) => Array(384).fill(/lesson|instruments/.test(text) ? 1 : -1)),
    words: values.map((value) => value.match(/\w+/g).map((text) => ({ text, signs: signsOf(text) }))),
  }));
  const options = { embedder: { provider: "test", modelId: "words", doEmbed }, ...patient };
  const agent = await start(options);
  const subjects = ["cello", "maths", "dance", "canoe"];
  const items = subjects.map((subject, at) => ({ text: `I am late for my ${subject} lesson.`, at }));
  await agent.memory.import("ada", items);
  doEmbed.mockClear();
  for (const each of [agent, await start(options)]) {
    expect((await each.memory.search("ada", "Which instruments?"))[0].text).toContain("cello");
    const offered = await each.memory.search("ada", "Which instruments do I own?", { explain: true });
    expect(offered.filter(({ isRelevant }) => isRelevant)).toMatchObject([{ text: items[0].text }]);
  }
  expect(JSON.stringify(doEmbed.mock.calls)).not.toContain("lesson");
});

test("a refused text pauses nobody else, and import says what it left without a vector", async () => {
  const { model } = embedder();
  const refusal = Object.assign(new Error("No."), { statusCode: 400 });
  const doEmbed = (call) =>
    call.values.includes("Refused.") ? Promise.reject(refusal) : model.doEmbed(call);
  const agent = await world().start({ embedder: { ...model, doEmbed }, ...patient });
  expect(await agent.memory.import("ada", [{ text: FACT }, { text: "Refused." }])).toMatchObject({
    unembedded: 1,
  });
  await agent.memory.search("ada", "Refused.");
  expect((await agent.say(ASK)).recalled).toContain(FACT);
});

test("a misspelt embedder is refused", () => {
  expect(() => memory({ embedder: "locale" })).toThrow('must be an AI SDK embedding model, "local" or');
});
