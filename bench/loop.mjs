// The agent loop beside its peers, against a model with no latency. Each has its own process, and they
// take turns, so that all meet the same noise.
//
//   node bench/loop.mjs [--only ours,pi] [--history 10,200,2000] [--rounds 7] [--json FILE] [steps] [import] [heap]
import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { OURS } from "./loop/ours.mjs";
import { PEERS } from "./loop/peers.mjs";
import { median, rounded } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: Object.keys({ ...OURS, ...PEERS }).join() },
    history: { type: "string", default: "10,200,2000" },
    rounds: { type: "string", default: "7" },
    json: { type: "string" },
  },
});
const names = values.only.split(",");
const rounds = Number(values.rounds);

async function start(name) {
  const child = fork(new URL("./loop/worker.mjs", import.meta.url), [name], {
    execArgv: ["--expose-gc"],
    silent: true,
  });
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const exited = once(child, "close").then(([code]) => {
    if (code) {
      throw new Error(
        `${name} failed on Node ${process.version}: ${errors.match(/^\w*Error.*/m)?.[0] ?? errors}`,
      );
    }
  });
  const reply = async () => (await Promise.race([once(child, "message"), exited]))[0];
  const { importMs } = await reply();
  const ask = (command, args) => {
    child.send({ command, ...args });
    return reply();
  };
  return { importMs, ask, stop: () => child.disconnect() };
}

/** Some peers need Node 22. One that cannot run is named and left out. */
async function warmCell(name, hooks, size) {
  try {
    const worker = await start(name);
    await worker.ask("setup", { hooks, size });
    await worker.ask("sample", { ms: 3000 });
    return [{ name, hooks, worker, samples: [] }];
  } catch (error) {
    if (name in OURS) throw error;
    console.error(`Left out: ${error.message}`);
    return [];
  }
}

const MODES = {
  /** CPU µs per step. Five hooks at each of three points make 15 a step. */
  async steps() {
    const table = {};
    for (const size of values.history.split(",").map(Number)) {
      const cells = [];
      for (const name of names) {
        for (const hooks of [0, 5]) cells.push(...(await warmCell(name, hooks, size)));
      }
      for (let round = 0; round < rounds; round++) {
        for (const { worker, samples } of cells) {
          samples.push((await worker.ask("sample", { ms: 400 })).cpuUs);
        }
      }
      for (const { name, hooks, worker, samples } of cells) {
        table[name] = {
          ...table[name],
          [`${size} msgs${hooks ? ", 15 hooks" : ""}`]: rounded(median(samples)),
        };
        worker.stop();
      }
    }
    return table;
  },

  async import() {
    const samples = Object.fromEntries(
      names.filter((name) => name === "ours" || name === "pi").map((name) => [name, []]),
    );
    for (let round = 0; round < rounds * 2; round++) {
      for (const name in samples) {
        const { importMs, stop } = await start(name);
        samples[name].push(importMs);
        stop();
      }
    }
    return Object.fromEntries(
      Object.entries(samples).map(([name, ms]) => [name, { ms: rounded(median(ms)) }]),
    );
  },

  /** With 10,000 turns held at their last tool call. */
  async heap() {
    const table = {};
    for (const name of names.filter((each) => each === "ours" || each === "pi")) {
      const { ask, stop } = await start(name);
      await ask("setup", { hooks: 5, size: 10 });
      table[name] = { "KB per turn": rounded((await ask("heap", { turns: 10_000 })).kbPerTurn) };
      stop();
    }
    return table;
  },
};

const results = {};
for (const mode of positionals.length > 0 ? positionals : Object.keys(MODES)) {
  results[mode] = await MODES[mode]();
  console.log(mode === "steps" ? "CPU µs per step" : mode);
  console.table(results[mode]);
}
if (values.json) writeFileSync(values.json, JSON.stringify(results));
