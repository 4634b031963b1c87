// A model server on loopback, which speaks Anthropic's Messages or OpenAI's Chat Completions.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { times } from "../measure.mjs";
import { MODELS, NEW_TURN, replyOf, STEPS } from "./workload.mjs";

const ARGUMENTS = ['{"q"', ':"par', 'cel"}'];
const TOOL = "lookup_3";
const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const chunk = (delta, finish_reason = null, more = {}) =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: MODELS.chat, choices: [{ index: 0, delta, finish_reason }], ...more })}\n\n`;

const REPLIES = times(STEPS, replyOf);

/** Each gives the frame of one delta, and the frames before and after the deltas. */
const PROTOCOLS = {
  messages: {
    delta: (text) => event({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } }),
    before: ({ id, input }) =>
      [
        {
          type: "message_start",
          message: {
            id,
            type: "message",
            role: "assistant",
            model: MODELS.messages,
            content: [],
            usage: { input_tokens: input, output_tokens: 1 },
          },
        },
        { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ].map(event),
    after: ({ id, calls, output }) =>
      [
        { type: "content_block_stop", index: 0 },
        ...(calls
          ? [
              {
                type: "content_block_start",
                index: 1,
                content_block: { type: "tool_use", id, name: TOOL, input: {} },
              },
              ...ARGUMENTS.map((partial_json) => ({
                type: "content_block_delta",
                index: 1,
                delta: { type: "input_json_delta", partial_json },
              })),
              { type: "content_block_stop", index: 1 },
            ]
          : []),
        {
          type: "message_delta",
          delta: { stop_reason: calls ? "tool_use" : "end_turn" },
          usage: { output_tokens: output },
        },
        { type: "message_stop" },
      ].map(event),
  },
  chat: {
    delta: (content) => chunk({ content }),
    before: () => [chunk({ role: "assistant", content: "" })],
    after: ({ id, calls, input, output }) => [
      ...(calls ? ARGUMENTS : []).map((part, i) =>
        chunk({
          tool_calls: [
            i
              ? { index: 0, function: { arguments: part } }
              : { index: 0, id, type: "function", function: { name: TOOL, arguments: part } },
          ],
        }),
      ),
      chunk({}, calls ? "tool_calls" : "stop", {
        usage: { prompt_tokens: input, completion_tokens: output },
      }),
      "data: [DONE]\n\n",
    ],
  },
};

/** `onRequest(body)` may give a listener, which hears of each `word` as it is written and of the reply's `end`. */
export async function startModel({ protocol, paceMs, onRequest }) {
  const { delta, before, after } = PROTOCOLS[protocol];
  const deltas = REPLIES.map((words) => words.map(delta));
  const [burst, pause] = paceMs ? [1, (done) => setTimeout(done, paceMs)] : [10, setImmediate];
  let ids = 0;

  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const listener = onRequest(body);
    const thisTurn = body.subarray(body.lastIndexOf(NEW_TURN)).toString();
    const step = thisTurn.split(/"tool_use_id"|"tool_call_id"/).length - 1;
    const words = REPLIES[step];
    const reply = {
      id: `call_${ids++}`,
      calls: step < STEPS - 1,
      input: body.length >> 2,
      output: words.length,
    };
    const opening = before(reply);
    const frames = [...opening, ...deltas[step], ...after(reply)];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (let at = 0; at < frames.length && !response.destroyed; at += burst) {
      if (at > 0) await new Promise(pause);
      // Each reply has an id of its own, since LangGraph replaces a stored message that has the same one.
      response.write(
        frames
          .slice(at, at + burst)
          .join("")
          .replaceAll("chatcmpl-1", reply.id),
      );
      if (words[at - opening.length]) listener?.word(words[at - opening.length]);
    }
    response.end();
    listener?.end();
  });
  server.keepAliveTimeout = 600_000;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4_096 }), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, server };
}
