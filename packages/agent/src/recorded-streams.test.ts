// Replays recorded replies of real APIs. The recordings are not ours to ship, so this runs only beside them.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { createAgent } from "./index.js";

const FOLDER = new URL("../../../../shared/data/streams/", import.meta.url);
const isThere = existsSync(FOLDER);
const joined = (events, pick) => events.map((event) => pick(event) ?? "").join("");
const orNothing = (args) => JSON.parse(args || "{}");

/** Anthropic sends blocks of white space between citations, and refuses them back. */
function withoutBlanks(blocks) {
  return blocks.flatMap((block, index) => {
    const isBlank = (other) => other?.text?.trim() === "";
    return isBlank(block)
      ? []
      : isBlank(blocks[index + 1])
        ? { ...block, text: block.text + blocks[index + 1].text }
        : block;
  });
}

/** Each reads what a reply holds in the plainest way, apart from the provider's own reading. */
const PROTOCOLS = {
  messages: {
    model: () => "anthropic/claude-sonnet-4-6",
    opens: (event) => event.type === "message_start",
    read(events) {
      const blocks = events
        .filter(({ content_block }) => content_block)
        .map(({ index, content_block: start }) => {
          const deltas = events
            .filter((event) => event.index === index && event.delta)
            .map(({ delta }) => delta);
          const block = { ...start };
          for (const field of ["text", "thinking", "signature"])
            if (field in start) block[field] = joined(deltas, (delta) => delta[field]);
          const args = joined(deltas, (delta) => delta.partial_json);
          if (args) block.input = JSON.parse(args);
          if (start.citations) block.citations = deltas.flatMap(({ citation }) => citation ?? []);
          // A direct call is the default.
          if (start.type === "tool_use") delete block.caller;
          return block;
        });
      const usage = { ...events[0].message.usage, ...events.findLast((event) => event.usage).usage };
      const cached = usage.cache_read_input_tokens ?? 0;
      return {
        text: joined(blocks, ({ text }) => text),
        calls: blocks
          .filter(({ type }) => type === "tool_use")
          .map(({ id, name, input }) => ({ id, name, input })),
        usage: [
          usage.input_tokens + cached + (usage.cache_creation_input_tokens ?? 0),
          usage.output_tokens,
          cached,
        ],
        sentBack: blocks.length > 0 ? [{ role: "assistant", content: withoutBlanks(blocks) }] : [],
      };
    },
    replies: (body) => body.messages.filter(({ role }) => role === "assistant"),
  },
  responses: {
    model: () => "openai-responses/gpt-5.4",
    opens: (event) => event.type === "response.created",
    read(events) {
      const items = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
      const textIn = ({ content }) => joined(content, ({ text }) => text);
      const { usage } = events.at(-1).response;
      return {
        text: joined(items, (item) => (item.type === "message" ? textIn(item) : "")),
        calls: [],
        usage: [usage.input_tokens, usage.output_tokens, usage.input_tokens_details.cached_tokens],
        sentBack: items.map((item) => {
          const { type, id, phase, summary, encrypted_content } = item;
          if (type === "message")
            return { type, id, ...(phase && { phase }), content: [{ text: textIn(item) }] };
          return type === "reasoning"
            ? { type, id, summary, ...(encrypted_content && { encrypted_content }) }
            : item;
        }),
      };
    },
    replies: (body) => body.input.filter(({ role }) => role !== "user"),
  },
  chat: {
    model: (file) => `${/deepseek|mistral|xai/.exec(file)?.[0] ?? "openai-compatible"}/x`,
    opens: (_, index) => index === 0,
    read(events) {
      const deltas = events.flatMap(({ choices }) => choices.map(({ delta }) => delta));
      const parts = deltas.flatMap(({ content }) =>
        typeof content === "string" ? { text: content } : (content ?? []),
      );
      const [text, thought] = [
        joined(parts, (part) => part.text),
        joined(parts, (part) => part.thinking?.[0].text),
      ];
      const reasoning = joined(deltas, (delta) => delta.reasoning_content);
      const pieces = deltas.flatMap((delta) => delta.tool_calls ?? []);
      const calls = pieces.slice(0, 1).map(({ id, function: { name } }) => ({
        id,
        name,
        input: orNothing(joined(pieces, (piece) => piece.function.arguments)),
      }));
      const { usage } = events.findLast((event) => event.usage);
      // Mistral takes back only ids of its own shape, so one of another shape is restated.
      const idBack = (id) =>
        events[0].model.startsWith("zai") ? expect.stringMatching(/^[a-z\d]{9}$/i) : id;
      const reply = {
        content: thought ? [{ thinking: [{ text: thought }] }, { text }] : text || null,
        ...(reasoning && { reasoning_content: reasoning }),
        ...(calls.length > 0 && {
          tool_calls: calls.map(({ id, name, input }) => ({
            id: idBack(id),
            function: { name, arguments: JSON.stringify(input) },
          })),
        }),
      };
      return {
        text,
        calls,
        usage: [
          usage.prompt_tokens,
          usage.total_tokens - usage.prompt_tokens,
          usage.prompt_tokens_details?.cached_tokens ?? 0,
        ],
        sentBack: [reply],
      };
    },
    replies: (body) => body.messages.filter(({ role }) => role === "assistant"),
  },
};

/** Serves each reply in turn. After them it refuses the key, which ends a turn at once and shows what was sent. */
async function serve(replies, ending) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const reply = replies[bodies.push(await json(request)) - 1];
    if (!reply) return response.writeHead(401).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of reply) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end(ending);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { bodies, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

if (!isThere) test("recorded streams", ({ skip }) => skip(`there are no recordings in ${FOLDER.pathname}`));

describe.each(isThere ? Object.keys(PROTOCOLS) : [])("%s", (protocol) => {
  test.each(readdirSync(new URL(protocol, FOLDER)))(
    "%s gives its text, calls and usage, and is sent back",
    async (file) => {
      const { model, opens, read, replies: repliesIn } = PROTOCOLS[protocol];
      const replies = [];
      const lines = readFileSync(new URL(`${protocol}/${file}`, FOLDER), "utf8")
        .trim()
        .split("\n");
      for (const [index, event] of lines.map((line) => JSON.parse(line)).entries()) {
        if (opens(event, index)) replies.push([]);
        replies.at(-1).push(event);
      }
      const expected = replies.map(read);
      const { bodies, baseUrl } = await serve(replies, protocol === "chat" ? "data: [DONE]\n\n" : "");

      const ran = [];
      const tools = [...new Set(expected.flatMap(({ calls }) => calls.map(({ name }) => name)))].map(
        (name) => ({
          name,
          description: name,
          input_schema: { type: "object" },
          defaultRiskLevel: "low",
          execute: (input, { toolUseId: id }) => `Call ${ran.push({ id, name, input })}`,
        }),
      );
      const agent = await createAgent({ model: model(file), baseUrl, apiKey: "none", tools });
      onTestFinished(() => agent.close());
      const events = [];
      agent.subscribe((event) => events.push(event));
      while (bodies.length <= replies.length)
        await agent.send({ conversationId: "c", prompt: "Go on." }).result;

      const of = (wanted) => events.filter(({ type }) => type === wanted);
      const stored = of("message").flatMap(({ message }) =>
        message.role === "assistant" ? message.content : [],
      );
      const text = joined(expected, (reply) => reply.text);
      // The recovery plugin answers a refusal that has no words.
      if (!file.includes("refusal")) expect(joined(stored, (block) => block.text)).toBe(text);
      // Two recordings leave out most of their deltas.
      if (!/refusal|phase|shell-container\.1/.test(file))
        expect(joined(of("text_delta"), (event) => event.text)).toBe(text);
      expect(ran).toEqual(expected.flatMap(({ calls }) => calls));
      expect(
        of("model_call").map(({ usage }) => [
          usage.inputTokens,
          usage.outputTokens,
          usage.cacheReadTokens ?? 0,
        ]),
      ).toEqual(expected.map(({ usage }) => usage));
      if (file.includes("refusal")) expect(of("model_call")[0].stopReason).toBe("refusal");
      else expect(repliesIn(bodies.at(-1))).toMatchObject(expected.flatMap(({ sentBack }) => sentBack));
    },
  );
});
