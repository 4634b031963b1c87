// SQLite under load, through createAgent: node bench/load.mjs [PROJECT_DIR] [turns at once,...]
// Prints the longest event-loop stall while that many turns run, and what 100 and 1,000 deletions cost.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const [project = fileURLToPath(new URL("..", import.meta.url)), sizes = "1000,10000"] = process.argv.slice(2);
const { createAgent } = await import(pathToFileURL(resolve(project, "packages/agent/dist/index.js")));
const folder = mkdtempSync(join(tmpdir(), "load-"));
const TEXT = "A parcel left the harbour this morning. ".repeat(25);
let files = 0;

/** A turn is a call of one tool, and then an answer. The model answers once `gate` has opened. */
function open(gate) {
  const sendMessage = async (messages) => {
    await gate?.();
    const isAnswer = messages.at(-1).content[0].type === "tool_result";
    const block = isAnswer
      ? { type: "text", text: TEXT }
      : { type: "tool_use", id: "a", name: "look", input: {} };
    const usage = { inputTokens: 1, outputTokens: 1 };
    return { content: [block], model: "m", stopReason: isAnswer ? "end_turn" : "tool_use", usage };
  };
  return createAgent({
    model: { name: "bench", model: "m", sendMessage },
    store: join(folder, `${files++}.db`),
    tools: [{ name: "look", defaultRiskLevel: "low", execute: () => TEXT }],
  });
}

const send = (agent, n) =>
  agent.send({ conversationId: `c${n}`, userId: `u${n}`, prompt: `Where is parcel ${n}?` });

async function atOnce(count) {
  // No turn ends before all have begun. Replies then come as they do from sockets, each in a task of its own.
  let [waiting, release] = [0];
  const allBegun = new Promise((done) => (release = done));
  const agent = await open(async () => {
    if (++waiting === count) release();
    await allBegun;
    await sleep(Math.random() * count);
  });
  await breathe();
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await sleep(10);
  const began = performance.now();
  const results = [];
  for (let n = 0; n < count; n++) {
    results.push(send(agent, n).result.catch((error) => ({ error })));
    if (n % 1000 === 999) await breathe();
  }
  const failed = (await Promise.all(results)).filter(
    ({ exitReason }) => exitReason !== "no_tool_calls",
  ).length;
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  console.log(
    `${count} turns at once: longest stall ${Math.round(stalls.max / 1e6)} ms, ${seconds} s in all, ${failed} failed`,
  );
  await agent.close();
}

/** One after another, until the text has left the disk. */
async function deletions(count) {
  const agent = await open();
  await Promise.all(Array.from({ length: count }, (_, n) => send(agent, n).result));
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  for (let n = 0; n < count; n++) await agent.conversations.delete(`c${n}`);
  await agent.close();
  const { user, system } = process.cpuUsage(cpu);
  return { wall: performance.now() - began, cpu: (user + system) / 1000 };
}

try {
  await deletions(100);
  const [few, many] = [await deletions(100), await deletions(1000)];
  for (const kind of ["cpu", "wall"]) {
    const [a, b] = [few[kind], many[kind]];
    console.log(
      `100 and 1,000 deletions, ${kind}: ${a.toFixed(0)} and ${b.toFixed(0)} ms, ${(b / a).toFixed(1)}x`,
    );
  }
  for (const count of sizes.split(",")) await atOnce(Number(count));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
