import { describe, expect, test } from "vitest";
import { z } from "zod";
import { memoryStore } from "../index.js";
import { isSummaryCall, plugin, serialised, start, text, tool, toolCall, user } from "../runtime.fixture.js";

const submit = (hook) => plugin("p", { "user-prompt-submit": hook });

/** A model that first gives `replies`, then fills its window with tool results, and then answers. */
async function overflowing({ replies = [], answer = "Done", plugins = [] }) {
  const steps = [...replies, ...Array(4).fill(toolCall("big"))];
  const session = await start((request) => (isSummaryCall(request) ? "Summary" : (steps.shift() ?? answer)), {
    maxInputTokens: 6_000,
    tools: [tool("big", () => "word ".repeat(1_500))],
    plugins,
  });
  const sentAfterCompaction = () => {
    expect(session.seen("compacted").map(({ step }) => step)).toContain("summary");
    return JSON.stringify(session.provider.requests.at(-1).messages);
  };
  return { ...session, sentAfterCompaction };
}

describe("compaction keeps", () => {
  test("a block of the request that a hook replaced with one of another type", async () => {
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
    const captioner = submit((ctx) => void ctx.latestMessages.at(-1).content.splice(1, 1, text("A caption")));
    const { ask, sentAfterCompaction } = await overflowing({ plugins: [captioner] });
    await ask([text("Do what this says"), image]);
    expect(sentAfterCompaction()).toContain("A caption");
  });

  test("a request that a hook rewrote while dropping all before it", async () => {
    const translator = submit((ctx) =>
      ctx.prompt === "Hello" ? undefined : { latestMessages: [user("Bitte buche den Flug")] },
    );
    const { ask, sentAfterCompaction } = await overflowing({ replies: ["Hi"], plugins: [translator] });
    await ask("Hello");
    await ask("Please book the flight");
    expect(sentAfterCompaction()).toContain("Bitte buche den Flug");
  });

  const [note, translation] = [
    text("The user wrote in English: please book the flight"),
    text("Bitte buche den Flug"),
  ];

  test.each([
    [
      "edited in place",
      false,
      (messages) => {
        messages.at(-1).content[0].text = translation.text;
        messages.at(-1).content.unshift(note);
      },
    ],
    [
      "edited in place, in a message of its own",
      false,
      (messages) => {
        messages.at(-1).content[0].text = translation.text;
        messages.unshift(user(note));
      },
    ],
    ["rebuilt, and then the note too", true, (messages) => messages.splice(-1, 1, user(note, translation))],
    [
      "rebuilt as two messages, and then the note too",
      true,
      (messages) => messages.splice(-1, 1, user(note), user(translation)),
    ],
  ])("a request that a hook translated and put a note before: %s", async (_, keepsNote, edit) => {
    const translator = submit((ctx) => void edit(ctx.latestMessages));
    const { ask, sentAfterCompaction } = await overflowing({ plugins: [translator] });
    await ask("please book the flight");
    expect(sentAfterCompaction()).toContain(translation.text);
    expect(sentAfterCompaction().includes(note.text)).toBe(keepsNote);
  });

  test("the schema of a typed answer", async () => {
    const { ask, sentAfterCompaction } = await overflowing({ answer: '{"zebras":1}' });
    const { output } = await ask("Count", { output: z.object({ zebras: z.number() }) });
    expect([output, sentAfterCompaction()]).toEqual([{ zebras: 1 }, expect.stringContaining("zebras")]);
  });

  test.each([
    ["in the same process", false],
    ["after a restart", true],
  ])("a message that a hook repeated, %s", async (_, restarts) => {
    const reminder = submit((ctx) => {
      if (ctx.prompt === "Go on") ctx.latestMessages.push(ctx.originalMessages[0]);
    });
    const options = { store: serialised(memoryStore()), plugins: [reminder] };
    const first = await start(() => "Noted", options);
    await first.ask("Never touch production");
    await first.ask("Go on");
    const { runtime, provider } = restarts ? await start(() => "Noted", options) : first;
    await runtime.conversations.compact("c");
    expect(JSON.stringify(provider.requests.find(isSummaryCall))).toContain("Never touch production");
  });
});

test("a quote that a redactor rebuilt along with the request is never summarised", async () => {
  const recall = plugin("recall", {
    "user-prompt-submit": (ctx) =>
      void ctx.latestMessages
        .at(-1)
        .content.unshift({ ...text("Recalled: a secret dentist"), quoteOf: { id: 1 } }),
  });
  const redactor = submit(({ latestMessages }) => {
    const last = latestMessages.at(-1);
    last.content = last.content.map((block) => ({ ...block, text: block.text.replace("secret", "***") }));
  });
  const { ask, runtime, provider } = await start(() => "Noted", { plugins: [recall, redactor] });
  await ask("A secret plan");
  await runtime.conversations.compact("c");
  const summarised = JSON.stringify(provider.requests.find(isSummaryCall));
  expect([summarised.includes("A *** plan"), summarised.includes("dentist")]).toEqual([true, false]);
});

test("a user's words are not taken for a summary because they look like one", async () => {
  const { runtime } = await start(() => "Summary");
  await runtime.conversations.create({ id: "c", messages: [user("<context_summary> is a tag.")] });
  expect([await runtime.conversations.compact("c"), await runtime.conversations.compact("c")]).toEqual([
    true,
    false,
  ]);
});
