// The whole stack as users run it: default plugins and a real model protocol over loopback, beside pi, the
// durable peers, and the limit. Each has its own process; the model server's is not counted.
//
//   node bench/stack.mjs [--only ours-plugins,pi] [--cells lifelike,bursts] [--protocols messages,chat]
//                        [--project DIR]... [--rounds 1] [--conversations N] [--profile DIR]
//
// Without --only, the durable peers, which are slow, run only on lifelike work over Messages.
import { fork } from "node:child_process";
import { once } from "node:events";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { median, rounded } from "./measure.mjs";
import { CONTENDERS, chosen, startContender } from "./stack/contenders.mjs";
import { OURS } from "./stack/ours.mjs";
import { CELLS, MODELS } from "./stack/workload.mjs";

const EVERYONE = Object.keys(CONTENDERS);
const IN_EVERY_CELL = ["ours-sqlite", "ours-plugins", "pi", "limit"];

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    cells: { type: "string" },
    protocols: { type: "string" },
    project: { type: "string", multiple: true, default: [fileURLToPath(new URL("..", import.meta.url))] },
    rounds: { type: "string", default: "1" },
    conversations: { type: "string" },
    profile: { type: "string" },
  },
});

/** Ours run once for each project. Those after the first are labelled with their folder's name. */
function contendersIn(cellName, protocol) {
  const isFull = cellName === "lifelike" && protocol === "messages";
  const names = chosen(values.only, EVERYONE, isFull ? EVERYONE : IN_EVERY_CELL);
  return names.flatMap((name) =>
    (name in OURS ? values.project : [""]).map((project, index) => ({
      name,
      project: resolve(project),
      label: index > 0 ? `${name} (${basename(resolve(project))})` : name,
    })),
  );
}

async function measure(contender, setup, server) {
  const profiling = ["--cpu-prof", `--cpu-prof-dir=${values.profile}`];
  const worker = startContender(
    "worker.mjs",
    { ...contender, ...setup },
    values.profile && { execArgv: profiling },
  );
  const result = await worker.next();
  await worker.ended;
  server.send("sent");
  const [{ requests, bytes }] = await once(server, "message");
  return result && { ...result, sent: bytes / requests / 1_000 };
}

async function runCell(protocol, cellName) {
  const cell = {
    ...CELLS[cellName],
    ...(values.conversations && { conversations: Number(values.conversations) }),
  };
  const model = MODELS[protocol];
  const server = fork(new URL("stack/model-process.mjs", import.meta.url), [
    JSON.stringify({ protocol, paceMs: cell.paceMs }),
  ]);
  const [url] = await once(server, "message");
  const samples = {};
  // Contenders take turns, so that all meet the same noise.
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const contender of contendersIn(cellName, protocol)) {
      const sample = await measure(contender, { url, protocol, model, cell }, server);
      if (sample) samples[contender.label] = [...(samples[contender.label] ?? []), sample];
    }
  }
  server.disconnect();

  const of = (label, key) => median(samples[label].map((sample) => sample[key]));
  const rows = Object.keys(samples).map((label) => [
    label,
    {
      "CPU ms per step": rounded(of(label, "cpu")),
      ...(samples.pi && { "of pi's": Number((of(label, "cpu") / of("pi", "cpu")).toFixed(2)) }),
      ...(samples.limit && { "of the limit's": Number((of(label, "cpu") / of("limit", "cpu")).toFixed(2)) }),
      ...(cell.isSerial
        ? samples.limit && { "ms added to a step": rounded(of(label, "wall") - of("limit", "wall")) }
        : { "longest stall, ms": Math.round(of(label, "stall")) }),
      "pieces per reply": Math.round(of(label, "pieces")),
      "KB per request": Math.round(of(label, "sent")),
    },
  ]);
  return Object.fromEntries(rows);
}

for (const cellName of chosen(values.cells, Object.keys(CELLS), ["lifelike"])) {
  for (const protocol of chosen(values.protocols, Object.keys(MODELS))) {
    console.log(`${cellName}, ${protocol}`);
    console.table(await runCell(protocol, cellName));
  }
}
