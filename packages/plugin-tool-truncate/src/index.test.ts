import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import toolTruncate from "./index.js";

const NOTICE = /\n\n\[Truncated: (\d+) of (\d+) characters[^\]]*\]\n\n/;

function truncate(content, { contentBlocks, maxInputTokens = 1_000, ...options } = {}) {
  const toolResponse = {
    type: "tool_result",
    tool_use_id: "a",
    content,
    ...(contentBlocks && { contentBlocks }),
  };
  toolTruncate(options).hooks["post-tool-use"]({ toolResponse, maxInputTokens });
  return toolResponse;
}

test.each([
  [{ maxInputTokens: 100 }, 2_000],
  [{ maxInputTokens: 10_000 }, 12_000],
  [{ maxInputTokens: 1_000_000 }, 400_000],
  [{ maxInputTokens: 10_000, share: 0.1 }, 4_000],
  [{ maxInputTokens: 10_000, maxChars: 3_000 }, 3_000],
])("with %j the limit is %i characters, the notice included", (options, limit) => {
  expect(truncate("x".repeat(limit), options).content).toBe("x".repeat(limit));
  const { length } = truncate("x".repeat(limit + 1), options).content;
  expect(length).toBeLessThanOrEqual(limit);
  expect(length).toBeGreaterThan(limit - 10);
});

test.each(["\n", "\r\n"])("cuts between lines that end in %j", (newline) => {
  const lines = Array.from({ length: 1_000 }, (_, index) => `line ${index} ends`);
  const [head, , , tail] = truncate(lines.join(newline), { keep: "head-and-tail" }).content.split(NOTICE);
  expect(head).toMatch(/^line 0 ends.*ends$/s);
  expect(tail).toMatch(/^line \d+ ends.*line 999 ends$/s);
});

test("does not give up most of its room to reach a line break", () => {
  expect(truncate(`title\n${"x".repeat(9_000)}`).content.length).toBeGreaterThan(1_990);
});

test.each(["😀", "👩‍👩‍👧", "🇫🇷", "e\u0301"])("never splits %s, wherever it lies", (character) => {
  for (let shift = 0; shift < character.length; shift++) {
    const padding = ".".repeat(shift);
    const { content } = truncate(padding + `${character.repeat(25)}.`.repeat(200) + padding, {
      keep: "head-and-tail",
    });
    expect(content.replace(NOTICE, "").replaceAll(character, "")).toMatch(/^\.+$/);
  }
});

test("counts the text of blocks, and keeps media", () => {
  const source = { type: "base64", media_type: "image/png", data: "A".repeat(9_000) };
  const text = (letter) => ({ type: "text", text: letter.repeat(1_500) });
  const contentBlocks = [
    text("b"),
    { type: "image", source },
    text("c"),
    { type: "file", source, extracted_text: "d" },
  ];
  expect(truncate("a".repeat(1_500), { contentBlocks })).toMatchObject({
    content: "a".repeat(1_500),
    contentBlocks: [
      { type: "text", text: expect.stringMatching(/^b+\n\n\[Truncated: \d+ of 4501 /) },
      { type: "image", source },
      { type: "file", source, extracted_text: "" },
    ],
  });
});

test("any result keeps a true head and tail, fits, and says exactly how much is gone", () => {
  const text = fc
    .tuple(fc.string({ unit: fc.constantFrom("a", "\n", "\r\n", "😀", "世", "\u0301") }), fc.nat(400))
    .map(([unit, times]) => unit.repeat(times));
  fc.assert(
    fc.property(
      text,
      fc.array(text, { maxLength: 4 }),
      fc.constantFrom("head", "head-and-tail"),
      (first, rest, keep) => {
        const whole = first + rest.join("");
        const result = truncate(first, { keep, contentBlocks: rest.map((text) => ({ type: "text", text })) });
        const kept = result.content + result.contentBlocks.map((block) => block.text).join("");
        if (whole.length <= 2_000) return kept === whole;

        const [head, cut, total, tail] = kept.split(NOTICE);
        expect(kept.length).toBeLessThanOrEqual(2_000);
        expect(whole.startsWith(head) && whole.endsWith(tail) && kept.isWellFormed()).toBe(true);
        expect([Number(cut), Number(total)]).toEqual([
          whole.length - head.length - tail.length,
          whole.length,
        ]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("in a turn, the model and the transcript get only the head of 50 MB", async () => {
  const provider = scriptedProvider([toolCall("dump"), "Done"]);
  const runtime = await createRuntime({
    profiles: { main: { provider, maxInputTokens: 100_000 } },
    tools: [{ name: "dump", execute: () => "😀".repeat(12_500_000) }],
    plugins: [toolTruncate()],
  });
  onTestFinished(() => runtime.close());
  const { text, conversationId } = await runtime.send({ prompt: "Go" }).result;

  const [sent] = provider.requests[1].messages.at(-1).content;
  expect(text).toBe("Done");
  expect(sent.content.length).toBeLessThanOrEqual(120_000);
  expect(sent.content).toMatch(/😀\n\n\[Truncated: \d+ of 25000000 /u);
  expect((await runtime.conversations.transcript(conversationId))[2].message.content).toEqual([sent]);
});

test.each([{ share: 0 }, { share: "1" }, { maxChars: 10 }, { keep: "tail" }, { limit: 5 }])(
  "refuses %j",
  (options) => {
    expect(() => toolTruncate(options)).toThrow(`"${Object.keys(options)}"`);
  },
);
