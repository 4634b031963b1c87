// The bare loop beside pi's, against a model with no latency, with 15 hooks to a step. Each has its own
// process, and they take turns, so that both meet the same noise.
//
//   node bench/loop.mjs [--history 10,200,2000] [--rounds 7]
import { fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { median, rounded } from "./measure.mjs";

const HOOKS_AT_EACH_POINT = 5;

const { values } = parseArgs({
  options: { history: { type: "string", default: "10,200,2000" }, rounds: { type: "string", default: "7" } },
});

async function start(name, size) {
  const child = fork(new URL("./loop/worker.mjs", import.meta.url), [
    JSON.stringify([name, HOOKS_AT_EACH_POINT, size]),
  ]);
  child.on("exit", (code) => code && process.exit(code));
  const sample = async (ms) => {
    child.send(ms);
    return (await once(child, "message"))[0];
  };
  await once(child, "message");
  await sample(3_000);
  return { name, child, sample, samples: [] };
}

const table = { ours: {}, pi: {} };
for (const size of values.history.split(",").map(Number)) {
  const loops = [await start("ours", size), await start("pi", size)];
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const { sample, samples } of loops) samples.push(await sample(400));
  }
  for (const { name, child, samples } of loops) {
    table[name][`${size} messages`] = rounded(median(samples));
    child.disconnect();
  }
}
console.log("CPU µs per step, with 15 hooks");
console.table(table);
