// One contender in one cell, in a process of its own.
//
// A contender takes the set-up and gives `open(index)`, which prepares a conversation and gives `turn(prompt)`.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { cpuNow } from "../measure.mjs";
import { limit } from "./limit.mjs";
import { OURS } from "./ours.mjs";
import { PEERS } from "./peers.mjs";
import { NEW_TURN, STEPS, workloadOf } from "./workload.mjs";

const [WARM_TURNS, MEASURED_TURNS] = [2, 3];

const { name, cell, ...setup } = JSON.parse(process.argv[2]);
const workload = workloadOf(cell);
const counts = { tools: 0, characters: 0 };
const runTool = () => {
  counts.tools++;
  return workload.result;
};
const open = await { ...OURS, ...PEERS, limit }[name]({ ...setup, workload, counts, runTool });
const conversations = await Promise.all(
  Array.from({ length: cell.conversations }, (_, index) => open(index)),
);

async function run(turns) {
  for (let turn = 0; turn < turns; turn++) {
    const ask = (send, index) => send(`${NEW_TURN}: where is parcel ${index} on day ${turns + turn}?`);
    if (cell.isSerial) for (const [index, send] of conversations.entries()) await ask(send, index);
    else await Promise.all(conversations.map(ask));
  }
  // Lets deferred work be charged.
  await new Promise(setImmediate);
}

await run(WARM_TURNS);
Object.assign(counts, { tools: 0, characters: 0 });
const stalls = monitorEventLoopDelay({ resolution: 10 });
stalls.enable();
const [cpuAt, wallAt] = [cpuNow(), performance.now()];
await run(MEASURED_TURNS);
const [cpuMs, wallMs] = [(cpuNow() - cpuAt) / 1_000, performance.now() - wallAt];

const turns = MEASURED_TURNS * cell.conversations;
const steps = turns * STEPS;
assert.deepEqual(
  counts,
  { tools: steps - turns, characters: steps * workload.replyLength },
  `${name} did the work`,
);
process.send({ cpu: cpuMs / steps, wall: wallMs / steps, stall: stalls.max / 1e6 }, () => process.exit());
