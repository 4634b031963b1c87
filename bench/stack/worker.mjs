// One contender in one cell, in a process of its own.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { childrenCpuNow, cpuNow, times } from "../measure.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { OURS } from "./ours.mjs";
import { promptOf, replyOf, STEPS, workloadOf } from "./workload.mjs";

const [WARM_TURNS, MEASURED_TURNS] = [2, 3];

const { name, cell, ...setup } = JSON.parse(process.argv[2]);
const workload = workloadOf(cell);
const noCounts = () => ({ tools: 0, characters: 0, pieces: 0, recalls: 0 });
let counts = noCounts();
const { open } = await CONTENDERS[name]({
  ...setup,
  workload,
  runTool() {
    counts.tools++;
    return workload.result;
  },
  onText(_, text) {
    counts.characters += text.length;
    counts.pieces++;
  },
  onRecall: () => counts.recalls++,
});
const conversations = await Promise.all(times(cell.conversations, open));

async function run(first, turns) {
  for (let turn = first; turn < first + turns; turn++) {
    const ask = (send, index) => send(promptOf(index, turn));
    if (cell.isSerial) for (const [index, send] of conversations.entries()) await ask(send, index);
    else await Promise.all(conversations.map(ask));
  }
  // Lets deferred work be charged.
  await new Promise(setImmediate);
}

await run(0, WARM_TURNS);
counts = noCounts();
const stalls = monitorEventLoopDelay({ resolution: 10 });
stalls.enable();
const [childrenAt, cpuAt, wallAt] = [childrenCpuNow(), cpuNow(), performance.now()];
await run(WARM_TURNS, MEASURED_TURNS);
const [cpu, wall] = [cpuNow() - cpuAt + childrenCpuNow() - childrenAt, performance.now() - wallAt];

const turns = MEASURED_TURNS * cell.conversations;
const steps = turns * STEPS;
const turnLength = times(STEPS, replyOf).flat().join("").length;
assert.deepEqual([counts.tools, counts.characters], [steps - turns, turns * turnLength], "It did the work.");
if (name in OURS && cell.memories > 0)
  assert(counts.recalls >= turns / 2, "Most prompts recalled something.");
process.send(
  { cpu: cpu / 1_000 / steps, wall: wall / steps, stall: stalls.max / 1e6, pieces: counts.pieces / steps },
  () => process.exit(),
);
