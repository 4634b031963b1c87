// One conversation of 5,000 turns, with the default plugins on SQLite and a restart every 100 turns, against
// a provider that enforces a 32k window, the vendors' request rules and thinking signatures.
//
//   node --expose-gc bench/long.mjs [TURNS] [--no-memory]
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createAgent } from "../packages/agent/dist/index.js";
import { requestProblems, strictProvider, toolCall } from "../packages/testing/dist/index.js";
import { cpuNow, heapNow, median, rounded } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-memory": { type: "boolean" } },
});
const TURNS = Number(positionals[0] ?? 5000);
const WINDOW = 32_000;
const RESTART_EVERY = 100;
/** Figures are medians over this many turns before each point. */
const SPAN = 200;

let seed = 1;
function random(bound) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % bound;
}
const word = () => `w${Math.floor(2 ** (random(1300) / 100)).toString(36)}`;
const prose = (words) => Array.from({ length: words }, () => (random(20) === 0 ? "記憶" : word())).join(" ");

const tally = { requests: 0, compactions: 0, extended: 0 };
let previous = null;
let isCompacted = false;
let modelCpu = 0;

const model = {
  name: "mock",
  model: "mock",
  async sendMessage(messages, { systemPrompt, tools }) {
    assert.deepEqual(requestProblems(messages, tools), []);
    const reply = (...content) => ({
      content,
      model: "mock",
      stopReason: "end_turn",
      usage: { outputTokens: 50 },
    });
    if (tools.length === 0) return reply({ type: "text", text: prose(300) });

    const request = JSON.stringify([systemPrompt, tools, ...messages]).slice(0, -1);
    assert.ok(
      previous === null || isCompacted || request.startsWith(previous),
      "a request extends the one before",
    );
    tally.extended += Number(previous !== null && !isCompacted);
    tally.requests++;
    [previous, isCompacted] = [request, false];
    const calls = random(3) === 0 ? Array.from({ length: 1 + random(3) }, () => toolCall("lookup")) : [];
    return reply({ type: "text", text: prose(40) }, ...calls);
  },
};
const strict = strictProvider(model, { window: WINDOW, thinks: true });

/** The provider's own checks read the whole request, so their time is taken out. */
const provider = {
  ...strict,
  async sendMessage(...request) {
    const startedAt = cpuNow();
    try {
      return await strict.sendMessage(...request);
    } finally {
      modelCpu += cpuNow() - startedAt;
    }
  },
};

const folder = mkdtempSync(join(tmpdir(), "long-bench-"));
const file = join(folder, "agent.db");

async function open() {
  const tools = [{ name: "lookup", defaultRiskLevel: "low", execute: () => prose(50 + random(300)) }];
  const agent = await createAgent({
    model: provider,
    maxInputTokens: WINDOW,
    store: file,
    tools,
    systemPrompt: "Help.",
    defaults: { memory: !values["no-memory"] },
  });
  agent.subscribe(({ type }) => {
    if (type !== "compacted") return;
    isCompacted = true;
    tally.compactions++;
  });
  return agent;
}

async function turn(agent) {
  const [startedAt, before, requests] = [cpuNow(), modelCpu, tally.requests];
  const { exitReason, error } = await agent.send({
    conversationId: "long",
    userId: "user",
    prompt: prose(30),
  }).result;
  assert.deepEqual([exitReason, error], ["no_tool_calls", undefined]);
  return (cpuNow() - startedAt - (modelCpu - before)) / (tally.requests - requests);
}

const table = {};
const stepUs = [];
let agent = await open();
for (let done = 0; done < TURNS; ) {
  stepUs.push(await turn(agent));
  done++;
  if (done === TURNS / 10 || done === TURNS) {
    const heapMb = heapNow() / 1e6;
    const reopenMs = [];
    for (let sample = 0; sample < 15; sample++) {
      await agent.close();
      const startedAt = performance.now();
      const before = modelCpu;
      agent = await open();
      await turn(agent);
      reopenMs.push(performance.now() - startedAt - (modelCpu - before) / 1000);
    }
    table[`turn ${done}`] = {
      "CPU µs per step": rounded(median(stepUs.slice(-SPAN))),
      "heap MB": rounded(heapMb),
      "ms to reopen and run a turn": rounded(median(reopenMs)),
      "file MB": rounded(statSync(file).size / 1e6),
    };
  } else if (done % RESTART_EVERY === 0) {
    await agent.close();
    agent = await open();
  }
}
await agent.close();
rmSync(folder, { recursive: true });

assert.deepEqual(
  strict.refusals.filter(({ kind }) => kind !== "context_overflow"),
  [],
);
console.table(table);
console.log({ ...tally, overflows: strict.refusals.length });
