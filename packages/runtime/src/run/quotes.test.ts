import { expect, test } from "vitest";
import { memoryStore, ProviderError } from "../index.js";
import { asking, pay, plugin, start, tool, toolCall } from "../runtime.fixture.js";

/** Quotes the document that a prompt or a call names, for as long as `documents` has it. */
function library(documents) {
  const read = tool("read", ({ id }, ctx) => ctx.quoteResult({ document: id }) ?? documents[id]);
  const hooks = {
    "user-prompt-submit"({ prompt, latestMessages }) {
      const block = { type: "text", text: documents[prompt], quoteOf: { document: prompt } };
      if (block.text) latestMessages.at(-1).content.unshift(block);
    },
    "restore-quotes"(ctx) {
      ctx.texts = ctx.sources.map(({ document }, i) => documents[document] ?? ctx.texts[i]);
    },
  };
  return plugin("library", hooks, { tools: [read] });
}

const documentsOf = () => ({ a: "Minutes\nThe code is zanzibar.", b: "Memo\nThe spare is quixote." });
const sent = ({ provider }) => JSON.stringify(provider.requests.at(-1).messages);
const stored = async (store) => JSON.stringify(await store.log.read("c", {}));

test("a quote is never stored, and another runtime sends the same bytes for it", async () => {
  const options = { store: memoryStore(), plugins: [library(documentsOf())] };
  const first = await start([toolCall("read", { id: "b" }), "Read."], options);
  await first.ask("a");
  expect(sent(first)).toMatch(/zanzibar.*quixote/);
  expect(await stored(options.store)).not.toMatch(/zanzibar|quixote/);

  const second = await start(["Yes."], options);
  await second.ask("More?");
  expect(sent(second).startsWith(sent(first).slice(0, -1))).toBe(true);
  expect(second.seen("prefix_changed")).toEqual([]);
});

test.each(["the same", "another"])(
  "an erased original leaves the history of %s runtime for good",
  async (which) => {
    const documents = documentsOf();
    const options = { store: memoryStore(), plugins: [library(documents)] };
    const first = await start([toolCall("read", { id: "b" }), "Read.", "Yes.", "Yes."], options);
    await first.ask("a");
    const next = which === "another" ? await start(["Yes.", "Yes."], options) : first;
    Object.assign(documents, { a: undefined, b: undefined });
    await next.ask("More?");
    expect(sent(next)).not.toMatch(/zanzibar|quixote/);
    expect(sent(next)).toContain("has since been erased");
    Object.assign(documents, documentsOf());
    await next.ask("More?");
    expect(sent(next)).not.toMatch(/zanzibar|quixote/);
    expect(next.seen("prefix_changed")).toHaveLength(1);
  },
);

test("a quote that a later hook rebuilt is not stored either, and never comes back unedited", async () => {
  const redactor = plugin("redactor", {
    "user-prompt-submit"({ latestMessages }) {
      const last = latestMessages.at(-1);
      last.content = last.content.map(({ text }) => ({
        type: "text",
        text: text.replace("zanzibar", "***"),
      }));
    },
  });
  const options = { store: memoryStore(), plugins: [library(documentsOf()), redactor] };
  const first = await start(["One.", "Two."], options);
  await first.ask("a");
  await first.ask("More?");
  expect(sent(first)).toContain("The code is ***");
  expect(await stored(options.store)).not.toContain("The code is");
  const second = await start(["Three."], options);
  await second.ask("More?");
  expect(sent(second)).not.toMatch(/The code is|not stored/);
});

test("a turn that waited for approval gets back its quotes, less what was erased meanwhile", async () => {
  const documents = documentsOf();
  const options = { store: memoryStore(), plugins: [library(documents), asking()], tools: [tool("pay")] };
  const first = await start([[toolCall("read", { id: "b" }), pay(1)]], options);
  const { approvals } = await first.ask("a");
  documents.a = undefined;
  const second = await start(["Paid."], options);
  await (await second.runtime.approvals.resolve(approvals[0].id, { approve: true })).result;
  expect(sent(second).match(/zanzibar|quixote/g)).toEqual(["quixote"]);
});

test("compaction stores no quote that it keeps", async () => {
  const summaries = plugin("summaries", { "pre-compact": () => ({ summary: "We talked." }) });
  const options = { store: memoryStore(), plugins: [library(documentsOf()), summaries] };
  const overflow = new ProviderError("Too long.", { kind: "context_overflow" });
  const agent = await start(
    ["Long. ".repeat(500), toolCall("read", { id: "b" }), overflow, "Read."],
    options,
  );
  await agent.ask("Hello");
  await agent.ask("Read it");
  expect(agent.seen("compacted")).toHaveLength(1);
  expect(sent(agent)).toContain("quixote");
  expect(await stored(options.store)).not.toContain("quixote");
});

test.each(["user-prompt-submit", "pre-model-call"])(
  "the feed says what %s left of the prompt",
  async (hook) => {
    const store = memoryStore();
    const redactor = plugin("redactor", {
      [hook](ctx) {
        const { content } = (ctx.latestMessages ?? ctx.messages).at(-1);
        content[0].text = content[0].text.replace("zanzibar", "***");
        content.unshift({ type: "text", text: "A note." });
      },
    });
    const { ask } = await start(["One.", "Two."], { store, plugins: [redactor] });
    await ask("It is zanzibar.");
    await ask("Thanks.");
    const feed = await store.feed.read({ after: null, limit: 9 });
    expect(feed.map(({ userText, sentText }) => [userText, sentText])).toEqual([
      ["It is zanzibar.", "It is ***."],
      ["Thanks.", undefined],
    ]);
  },
);

test("a summary is written without the quotes, so it cannot outlive their originals", async () => {
  const agent = await start([toolCall("read", { id: "b" }), "Read.", "Long. ".repeat(500), "A summary."], {
    plugins: [library(documentsOf())],
  });
  await agent.ask("a");
  await agent.ask("More?");
  await agent.runtime.conversations.compact("c");
  expect(sent(agent)).toContain("Result of call");
  expect(sent(agent)).not.toMatch(/zanzibar|quixote/);
});

test("retrieve gets the vetted prompt, and what it adds is vetted and kept", async () => {
  const calls = [];
  const searcher = plugin("searcher", {
    retrieve(ctx) {
      calls.push([ctx.prompt, ctx.isFirstCall]);
      if (ctx.isFirstCall)
        ctx.latestMessages.at(-1).content.unshift({ type: "text", text: "Found zanzibar." });
    },
  });
  const redactor = plugin("redactor", {
    "pre-model-call"({ messages }) {
      for (const block of messages[0].content) block.text = block.text.replace("zanzibar", "***");
    },
  });
  const agent = await start([toolCall("look"), "Done."], {
    plugins: [searcher, redactor],
    tools: [tool("look")],
  });
  await agent.ask("It is zanzibar.");
  expect(calls).toEqual([
    ["It is ***.", true],
    ["It is ***.", false],
  ]);
  for (const { messages } of agent.provider.requests)
    expect(messages[0].content.map(({ text }) => text)).toEqual(["Found ***.", "It is ***."]);
});
