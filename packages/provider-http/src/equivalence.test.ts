// The AI SDK's packages are a second reading of each protocol, so agreeing with them is a check on ours.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { fromAiSdk } from "@vellumai/provider-ai-sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { httpProvider } from "./index.js";
import { assistant, caller, EVENTS, image, media, sse, thinking, user } from "./server.fixture.js";

const few = (item, maxLength = 3) => fc.array(item, { maxLength });
const words = fc.oneof(
  fc.constantFrom("plain", 'a "quote" \\ }]}', "世界 🌍", " "),
  fc.string({ unit: "grapheme", minLength: 1 }),
);
const text = words.map((value) => ({ type: "text", text: value }));
const attachment = fc.constantFrom(
  image(),
  image(9_000),
  media("file", "application/pdf", "%PDF-1.7", "a.pdf"),
  { ...media("file", "application/pdf", "%PDF-1.7", "b.pdf"), extracted_text: "Its words" },
  media("file", "application/octet-stream", "# Notes", "notes.md"),
  media("file", "audio/wav", "RIFF\0\0\0\0"),
  { type: "ui_surface", surfaceId: "s", surfaceType: "card" },
);
const thought = fc.constantFrom(
  thinking("Unsigned."),
  thinking("Signed.", "signature"),
  { type: "redacted_thinking", data: "sealed" },
  {
    ...thinking("Summary."),
    providerMetadata: { openai: { itemId: "rs_1", reasoningEncryptedContent: "sealed" } },
  },
);
const toolRound = fc.record({
  input: fc.dictionary(fc.constantFrom("a", "b"), fc.oneof(words, fc.integer())),
  content: fc.oneof(words, fc.constant("")),
  is_error: fc.boolean(),
  contentBlocks: few(fc.oneof(text, attachment), 2),
});
const history = few(
  fc.record({
    thoughts: few(thought, 1),
    said: few(text, 2),
    calls: few(toolRound),
    next: few(fc.oneof(text, attachment)),
  }),
  4,
).map((steps) => [
  user("Hello."),
  ...steps.flatMap(({ thoughts, said, calls, next }, step) => [
    assistant(
      ...thoughts,
      ...said,
      "Said.",
      ...calls.map(({ input }, at) => ({ type: "tool_use", id: `c${step}_${at}`, name: "look", input })),
    ),
    user(
      ...calls.map(({ input: _, ...rest }, at) => ({
        type: "tool_result",
        tool_use_id: `c${step}_${at}`,
        ...rest,
      })),
      ...next,
      ...(calls.length ? [] : ["Next."]),
    ),
  ]),
]);
const options = fc.record({
  systemPrompt: fc.option(words),
  tools: fc.shuffledSubarray(
    ["look", "find", "add"].map((name) => ({
      name,
      description: name,
      input_schema: { type: "object", properties: {} },
    })),
  ),
  settings: fc.record(
    {
      maxOutputTokens: fc.constant(700),
      thinking: fc.constantFrom(false, true, { budgetTokens: 2_000 }),
      toolChoice: fc.constantFrom("auto", "required"),
      temperature: fc.constant(0.5),
    },
    { requiredKeys: [] },
  ),
});

/** Each drops only what the protocol says makes no difference. */
const PROTOCOLS = {
  messages: {
    name: "anthropic/claude-sonnet-4-6",
    model: (settings) => createAnthropic(settings)("claude-sonnet-4-6"),
    meaning: (body) => ({
      ...body,
      tool_choice: body.tool_choice ?? (body.tools && { type: "auto" }),
      tools: body.tools?.map(({ eager_input_streaming: _, ...tool }) => tool),
    }),
  },
  chat: {
    name: "openai-compatible/x",
    model: (settings) =>
      createOpenAICompatible({ name: "openai-compatible", includeUsage: true, ...settings })("x"),
    meaning: (body) => body,
  },
  responses: {
    name: "openai-responses/gpt-5.4",
    model: (settings) => createOpenAI(settings).responses("gpt-5.4"),
    meaning: ({ instructions, input, tools, ...rest }) => ({
      ...rest,
      // Left out, strict mode applies where a schema allows it, and ours turns that off.
      tools: tools?.map(({ strict: _, ...tool }) => tool),
      input: [...(instructions ? [{ role: "developer", content: instructions }] : []), ...input].map(
        ({ content, ...item }) => ({
          ...item,
          type: item.type ?? "message",
          content:
            typeof content === "string"
              ? [content]
              : content?.map(({ detail: _, ...part }) => part.text ?? part),
        }),
      ),
    }),
  },
};

test.each(Object.keys(PROTOCOLS))(
  "%s: for any history, both providers send requests that mean the same",
  async (protocol) => {
    const { name, model, meaning } = PROTOCOLS[protocol];
    const bodies = [];
    const fetch = async (_, { body }) => {
      // The AI SDK gives a document its title only outside a result.
      bodies.push(meaning(JSON.parse(body, (key, value) => (key === "title" ? undefined : value))));
      return new Response(sse(EVENTS[protocol]({ text: "ok" })));
    };
    const baseUrl = "http://127.0.0.1/v1";
    const providers = [
      httpProvider(name, { baseUrl, apiKey: "k", fetch }),
      fromAiSdk(model({ baseURL: baseUrl, apiKey: "k", fetch })),
    ];
    const property = fc.asyncProperty(history, options, async (messages, call) => {
      // Frozen, and sent as they grow, so that both providers' caches take part.
      for (const message of messages) Object.freeze(message);
      for (const length of [Math.max(1, messages.length - 2), messages.length]) {
        for (const provider of providers) await caller(provider).send(messages.slice(0, length), call);
        const [ours, theirs] = bodies.splice(0);
        expect(ours).toEqual(theirs);
      }
    });
    await fc.assert(property, { seed: 12, numRuns: 100, endOnFailure: true });
  },
);
