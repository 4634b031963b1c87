// One framework in a process of its own, driven over IPC.
import assert from "node:assert/strict";
import { cpuNow, heapNow } from "../measure.mjs";
import { OURS } from "./ours.mjs";
import { PEERS } from "./peers.mjs";
import { checkCounts, probe, STEPS, times } from "./workload.mjs";

Object.assign(process.env, {
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  OTEL_SDK_DISABLED: "true",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
});

const framework = { ...OURS, ...PEERS }[process.argv[2]];
const modules = [];
const importStart = performance.now();
for (const id of framework.imports) modules.push(await import(id));
const importMs = performance.now() - importStart;

let turn;
let hookCount;

const commands = {
  async setup({ hooks, size }) {
    [turn, hookCount] = [await framework.setup(hooks, size, ...modules), hooks];
    await turn.before?.();
    await turn();
    checkCounts(hooks, 1);
    assert.equal(
      new Set(JSON.stringify(probe.lastPrompt).match(/<m\d+>/g)).size,
      size,
      "the model sees all history",
    );
    return {};
  },

  async sample({ ms }) {
    let turns = 0;
    let start = cpuNow();
    const end = performance.now() + ms;
    do {
      if (turn.before) {
        const pausedAt = cpuNow();
        await turn.before();
        start += cpuNow() - pausedAt;
      }
      await turn();
      checkCounts(hookCount, 1);
      // Lets deferred work be charged.
      if (++turns % 8 === 1) await new Promise(setImmediate);
    } while (performance.now() < end);
    return { cpuUs: (cpuNow() - start) / turns / STEPS };
  },

  async heap({ turns }) {
    const base = heapNow();
    let waiting = 0;
    let held;
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    probe.gate = () => {
      if (++waiting === turns) {
        setImmediate(() => {
          held = heapNow();
          release();
        });
      }
      return released;
    };
    await Promise.all(times(turns, () => turn()));
    checkCounts(hookCount, turns);
    return { kbPerTurn: (held - base) / 1000 / turns };
  },
};

process.on("message", async (message) => process.send(await commands[message.command](message)));
process.on("disconnect", () => process.exit());
process.send({ importMs });
