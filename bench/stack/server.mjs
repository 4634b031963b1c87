// The model, in a process of its own. It answers at once, ten events to a write.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { NEW_TURN, STEPS, workloadOf } from "./workload.mjs";

const ARGUMENTS = ['{"q"', ':"par', 'cel"}'];
const TOOL = "lookup_3";
const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const chunk = (delta, finish_reason = null, more = {}) =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model, choices: [{ index: 0, delta, finish_reason }], ...more })}\n\n`;

const [protocol, model, cellJson] = process.argv.slice(2);
const { deltas } = workloadOf(JSON.parse(cellJson));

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
            model,
            content: [],
            usage: { input_tokens: input, output_tokens: 1 },
          },
        },
        { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ].map(event),
    after: ({ id, calls }) =>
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
          usage: { output_tokens: deltas.length },
        },
        { type: "message_stop" },
      ].map(event),
  },
  chat: {
    delta: (content) => chunk({ content }),
    before: () => [chunk({ role: "assistant", content: "" })],
    after: ({ id, calls, input }) => [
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
        usage: { prompt_tokens: input, completion_tokens: deltas.length },
      }),
      "data: [DONE]\n\n",
    ],
  },
};

const { delta, before, after } = PROTOCOLS[protocol];
const middle = deltas.map(delta);
const sent = { requests: 0, bytes: 0 };
let ids = 0;

const server = createServer(async (request, response) => {
  const body = await buffer(request);
  sent.requests++;
  sent.bytes += body.length;
  const thisTurn = body.subarray(body.lastIndexOf(NEW_TURN)).toString();
  const calls = thisTurn.split(/"tool_use_id"|"tool_call_id"/).length < STEPS;
  const reply = { id: `call_${ids++}`, calls, input: body.length >> 2 };
  const frames = [...before(reply), ...middle, ...after(reply)];
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (let at = 0; at < frames.length; at += 10) {
    // Each reply has an id of its own, since LangGraph replaces a stored message that has the same one.
    response.write(
      frames
        .slice(at, at + 10)
        .join("")
        .replaceAll("chatcmpl-1", reply.id),
    );
    await new Promise(setImmediate);
  }
  response.end();
});
server.keepAliveTimeout = 600_000;
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));

// Asked after each contender: how much it sent, which shows that it kept its history.
process.on("message", () => {
  process.send(sent);
  Object.assign(sent, { requests: 0, bytes: 0 });
});
process.on("disconnect", () => process.exit());
