// Each feature at a usual size and at ten times that, through createAgent's defaults on SQLite.
// A ratio near 10 is linear; one near 1 means that the size does not matter.
//
//   node --expose-gc bench/scale.mjs [NAME...]
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { createAgent } from "../packages/agent/dist/index.js";
import { makeHistory } from "./history.mjs";
import { cpuNow, heapNow, rounded, times } from "./measure.mjs";

const folder = mkdtempSync(join(tmpdir(), "scale-bench-"));
const text = (value) => ({ type: "text", text: value });
const call = (name) => ({ type: "tool_use", id: "", name, input: { query: "q" } });
const input_schema = { type: "object", properties: { query: { type: "string" } } };
const tool = (name, execute = () => "ok") => ({
  name,
  description: name,
  input_schema,
  defaultRiskLevel: "low",
  execute,
});
let files = 0;

/** An agent whose model makes `calls`, and then answers in `deltas` pieces. */
function open({ calls = [call("t")], deltas = 1, tools = [tool("t")], ...options } = {}) {
  const model = {
    name: "mock",
    model: "mock",
    async sendMessage(messages, { onEvent }) {
      const isDone = calls.length === 0 || messages.at(-1).content[0].type === "tool_result";
      for (let sent = 0; isDone && sent < deltas; sent++) onEvent({ type: "text_delta", text: "word " });
      return {
        content: isDone ? [text("word ".repeat(deltas))] : calls,
        model: "mock",
        stopReason: null,
        usage: {},
      };
    },
  };
  return createAgent({
    model,
    tools,
    maxInputTokens: 10_000_000,
    store: join(folder, `${files++}.db`),
    ...options,
  });
}

async function ask(agent, options) {
  const turn = agent.send({ prompt: "Go.", ...options });
  for await (const _ of turn);
  assert.equal((await turn.result).exitReason, "no_tool_calls");
}

const turnOf = async (options) => {
  const agent = await open(options);
  return { agent, work: () => ask(agent) };
};

async function withHistory(messages, work) {
  const agent = await open();
  const create = async () => (await agent.conversations.create({ messages })).id;
  return { agent, work: await work(agent, create) };
}

const image = {
  type: "image",
  source: { type: "base64", media_type: "image/png", data: "A".repeat(500_000) },
};
const pass = async () => {};

const CASES = {
  "a turn with N plugins": [
    10,
    (n) =>
      turnOf({
        plugins: times(n, (i) => ({
          name: `p${i}`,
          hooks: { "pre-model-call": pass, "pre-tool-use": pass, "post-tool-use": pass },
        })),
      }),
  ],
  "a turn with N tools": [50, (n) => turnOf({ tools: [tool("t"), ...times(n, (i) => tool(`t${i}`))] })],
  "starting with N tools": [
    50,
    (n) => ({ work: async () => (await open({ tools: times(n, (i) => tool(`t${i}`)) })).close() }),
  ],
  "N parallel calls": [10, (n) => turnOf({ calls: times(n, () => call("t")) })],
  "a result of N MB": [
    5,
    (n) => turnOf({ tools: [tool("t", () => "a line of output\n".repeat(n * 59_000))] }),
  ],
  "N deltas": [10_000, (n) => turnOf({ calls: [], deltas: n })],
  "a turn after N images of 500 KB": [
    10,
    (n) =>
      withHistory(
        times(n, () => [
          { role: "user", content: [image] },
          { role: "assistant", content: [text("Seen.")] },
        ]).flat(),
        async (agent, create) => {
          const conversationId = await create();
          return () => ask(agent, { conversationId });
        },
      ),
  ],
  "importing N messages": [1_000, (n) => withHistory(makeHistory(n), (_, create) => create)],
  "a transcript of N messages": [
    1_000,
    (n) =>
      withHistory(makeHistory(n), async (agent, create) => {
        const id = await create();
        return () => agent.conversations.transcript(id);
      }),
  ],
  "the last 20 messages of N turns": [
    200,
    async (n) => {
      const agent = await open({ calls: [] });
      for (let turn = 0; turn < n; turn++) await ask(agent, { conversationId: "c" });
      return { agent, work: () => agent.conversations.transcript("c", { limit: 20 }) };
    },
  ],
  "one tenant's 20 of N conversations": [
    2_000,
    async (n) => {
      const agent = await open();
      await Promise.all(
        times(n, (i) => agent.conversations.create({ metadata: { tenant: `t${i % (n / 20)}` } })),
      );
      return { agent, work: () => agent.conversations.list({ metadata: { tenant: "t1" }, limit: 50 }) };
    },
  ],
  "N queued messages": [
    100,
    async (n) => {
      const agent = await open({ calls: [] });
      const queue = (conversationId) => Promise.all(times(n, () => ask(agent, { conversationId })));
      return { agent, work: () => queue(`c${files++}`) };
    },
  ],
  "a turn and a list among N conversations": [
    10_000,
    async (n) => {
      const agent = await open();
      for (let index = 0; index < n; index++) {
        await agent.conversations.create({ userId: `u${index % 1000}` });
      }
      const work = async () => {
        await ask(agent, { userId: "u1" });
        await agent.conversations.list({ limit: 50 });
        await agent.conversations.interrupted();
      };
      return { agent, work };
    },
  ],
};

const isChosen = (name) =>
  process.argv.length === 2 || process.argv.slice(2).some((word) => name.includes(word));

/**
 * The mean CPU time of a call, in ms. A median would leave SQLite's checkpoints and V8's collections out of
 * small calls, few of which meet one, but not out of large calls, which all do.
 */
async function meanCost(work, forMs) {
  const startedAt = cpuNow();
  let calls = 0;
  for (const end = performance.now() + forMs; calls < 3 || performance.now() < end; calls++) {
    await work();
    // Nothing here waits on I/O, and some memory is freed only when the event loop turns.
    await new Promise(setImmediate);
  }
  return (cpuNow() - startedAt) / 1000 / calls;
}

const table = {};
for (const [name, [usual, setUp]] of Object.entries(CASES).filter(([each]) => isChosen(each))) {
  const ms = [];
  for (const size of [usual, usual * 10]) {
    const { agent, work } = await setUp(size);
    // Else the first size alone would pay for compiling, which flatters the ratio.
    await meanCost(work, 500);
    ms.push(await meanCost(work, 1500));
    await agent?.close();
  }
  table[name] = {
    N: usual,
    "CPU ms": rounded(ms[0]),
    "at 10 N": rounded(ms[1]),
    ratio: rounded(ms[1] / ms[0]),
  };
}
console.table(table);

if (isChosen("10,000 turns at once")) {
  // A second runtime on the file resumes any turn whose lease runs out, so a lost lease fails its turn.
  const store = join(folder, "crowd.db");
  const slow = tool("t", () => sleep(20_000, "ok"));
  const [agent, rival] = [await open({ store, tools: [slow] }), await open({ store })];
  rival.autoResume();
  const stalls = monitorEventLoopDelay();
  const turns = times(10_000, () => agent.send({ prompt: "Go." }).result);
  // The loop above is the caller's own stall.
  stalls.enable();
  const failed = (await Promise.all(turns)).filter(({ exitReason }) => exitReason !== "no_tool_calls");
  console.log(
    `10,000 turns at once: ${failed.length} failed; the longest stall was ${rounded(stalls.max / 1e6)} ms`,
  );
  if (failed.length > 0) process.exitCode = 1;
  await Promise.all([agent.close(), rival.close()]);
}

if (isChosen("finished turns")) {
  const agent = await open({ calls: [] });
  for (let done = 1; done <= 100_000; done++) {
    await ask(agent, { userId: `u${done}` });
    if (done % 10_000 === 0) console.log(`heap after ${done} finished turns: ${rounded(heapNow() / 1e6)} MB`);
  }
  await agent.close();
}
rmSync(folder, { recursive: true });
