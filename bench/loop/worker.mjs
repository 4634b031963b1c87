// One loop in a process of its own. It answers each message, a number of ms, with a sample of that length.
import assert from "node:assert/strict";
import { cpuNow } from "../measure.mjs";
import { OURS } from "./ours.mjs";
import { PI } from "./pi.mjs";
import { checkCounts, probe, STEPS } from "./workload.mjs";

const [name, hooks, size] = JSON.parse(process.argv[2]);
const { imports, setup } = name === "pi" ? PI : OURS;
const turn = await setup(hooks, size, ...(await Promise.all(imports.map((id) => import(id)))));
await turn();
checkCounts(hooks, 1);
assert.equal(
  new Set(JSON.stringify(probe.lastPrompt).match(/<m\d+>/g)).size,
  size,
  "the model sees all history",
);

process.on("message", async (ms) => {
  const [start, end] = [cpuNow(), performance.now() + ms];
  let turns = 0;
  do {
    await turn();
    checkCounts(hooks, 1);
    // Lets deferred work be charged.
    if (++turns % 8 === 1) await new Promise(setImmediate);
  } while (performance.now() < end);
  process.send((cpuNow() - start) / turns / STEPS);
});
process.on("disconnect", () => process.exit());
process.send(0);
