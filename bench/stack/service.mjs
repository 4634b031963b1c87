// One contender behind an HTTP server, in a process of its own. Told a number, it prepares that many conversations.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { childrenCpuNow, cpuNow } from "../measure.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { workloadOf } from "./workload.mjs";

const { name, cell, ...setup } = JSON.parse(process.argv[2]);
const workload = workloadOf(cell);
const turns = [];
const responses = [];
const frame = (event) => `data: ${JSON.stringify(event)}\n\n`;

/** For a contender that has no server: our route and events, with no framework, checks or authentication. */
async function servePlainly() {
  const server = createServer(async (request, response) => {
    const index = Number(/\d+/.exec(request.url));
    const { prompt } = await json(request);
    responses[index] = response.writeHead(200, { "content-type": "text/event-stream" });
    await turns[index](prompt);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const { open, serve = servePlainly } = await CONTENDERS[name]({
  ...setup,
  workload,
  // As often as ours. At its default of 100 ms, pi-durable would be late with a single conversation.
  showEveryMs: 40,
  runTool: () => workload.result,
  onText: (index, text) => responses[index].write(frame({ type: "text_delta", text })),
});
process.on("message", async (count) => {
  if (count === "stop") process.exit();
  while (turns.length < count) turns.push(await open(turns.length));
  process.send({ cpu: cpuNow() + childrenCpuNow() });
});
process.on("disconnect", () => process.exit());
process.send(await serve());
