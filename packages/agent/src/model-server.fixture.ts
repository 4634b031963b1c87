import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A reply that calls one tool. */
export const call = (name, input) => ({ call: { name, arguments: JSON.stringify(input) } });

/**
 * A model on loopback that speaks Chat Completions. A step is text, `call(...)`, `{ status }`, or
 * `{ text, after: "hang" | "drop" }`; it may also be a function of the request's body that gives one.
 * `rest` is a promise of more text, and `usage` is sent as it is.
 */
export async function modelServer(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const position = requests.push({ url: request.url, headers: request.headers, body });
    const planned = Array.isArray(script) ? (script[position - 1] ?? { status: 400 }) : script;
    const given = typeof planned === "function" ? await planned(body) : planned;
    const step = typeof given === "string" ? { text: given } : given;
    if (step.status) {
      const error = { type: "error", message: step.text ?? "Refused by the test server." };
      return response.writeHead(step.status).end(JSON.stringify({ type: "error", error }));
    }

    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (delta, finish_reason = null) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    for (const content of step.text?.split(/(?<= )/) ?? []) send({ content });
    for (const content of (await step.rest)?.split(/(?<= )/) ?? []) send({ content });
    if (step.after === "hang") return;
    if (step.after === "drop") return response.end();
    if (step.call) {
      send({ tool_calls: [{ index: 0, id: `c${position}`, type: "function", function: step.call }] });
    }
    send({}, step.call ? "tool_calls" : "stop");
    if (step.usage) response.write(`data: ${JSON.stringify({ choices: [], usage: step.usage })}\n\n`);
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { url, requests, flags: ["--model", "openai-compatible/x", "--base-url", url] };
}

/** A step that repeats the last tool result. */
export const echo = ({ messages }) => messages.findLast(({ role }) => role === "tool").content;
