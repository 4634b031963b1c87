// The whole stack as users run it: default plugins and a real model protocol over loopback, beside pi, the
// durable peers, and the limit. Each has its own process; the model server's is not counted.
//
//   node bench/stack.mjs [--only ours-memory,pi] [--cells short,long] [--protocols messages,chat]
//                        [--project DIR]... [--rounds 1] [--conversations N] [--profile DIR] [--json FILE]
//
// Without --only, the slow durable peers and the redactor run in the `short` cell alone. Without --protocols,
// they and the cells other than `short` and `long` use only Messages, where our lead is smallest.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { median, rounded } from "./measure.mjs";
import { OURS } from "./stack/ours.mjs";
import { PEERS } from "./stack/peers.mjs";
import { CELLS } from "./stack/workload.mjs";

const MODELS = { messages: "claude-sonnet-4-6", chat: "gpt-4.1" };
const EVERYONE = [...Object.keys({ ...OURS, ...PEERS }), "limit"];
const IN_EVERY_CELL = ["ours-memory", "ours-sqlite", "pi", "limit"];
const OFFLINE = {
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "1",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
};

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    cells: { type: "string" },
    protocols: { type: "string" },
    project: { type: "string", multiple: true, default: [fileURLToPath(new URL("..", import.meta.url))] },
    rounds: { type: "string", default: "1" },
    conversations: { type: "string" },
    profile: { type: "string" },
    json: { type: "string" },
  },
});

function chosen(option, known) {
  const names = values[option]?.split(",") ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  console.error(`--${option} has no "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

/** Ours run once for each project. Those after the first are labelled with their folder's name. */
function contendersIn(cellName, protocol) {
  const isFull = cellName === "short" && (values.protocols || protocol === "messages");
  const names = values.only || isFull ? chosen("only", EVERYONE) : IN_EVERY_CELL;
  return names.flatMap((name) =>
    (name in OURS ? values.project : [""]).map((project, index) => ({
      name,
      project: resolve(project),
      label: index > 0 ? `${name} (${basename(resolve(project))})` : name,
    })),
  );
}

/** Some peers need Node 22.19, and LangGraph a compiled better-sqlite3. One that cannot run is named and left out. */
async function measure({ label, ...contender }, setup, server) {
  const folder = mkdtempSync(join(tmpdir(), "stack-"));
  const profiling = ["--cpu-prof", `--cpu-prof-dir=${values.profile}`, `--cpu-prof-name=${label}.cpuprofile`];
  const worker = fork(
    new URL("stack/worker.mjs", import.meta.url),
    [JSON.stringify({ ...contender, ...setup, folder })],
    {
      execArgv: values.profile ? profiling : [],
      env: { ...process.env, ...OFFLINE },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    },
  );
  let result;
  worker.once("message", (message) => {
    result = message;
  });
  const [errors] = await Promise.all([text(worker.stderr), once(worker, "close")]);
  rmSync(folder, { recursive: true });
  server.send("sent");
  const [{ requests, bytes }] = await once(server, "message");
  if (result) return { ...result, sent: bytes / requests / 1_000 };
  if (label in OURS) throw new Error(`${label} failed:\n${errors}`);
  console.error(
    `Left out: ${label} on Node ${process.version}: ${errors.match(/^\w*Error.*/m)?.[0] ?? errors}`,
  );
}

async function runCell(protocol, cellName) {
  const cell = {
    ...CELLS[cellName],
    ...(values.conversations && { conversations: Number(values.conversations) }),
  };
  const model = MODELS[protocol];
  const server = fork(new URL("stack/server.mjs", import.meta.url), [protocol, model, JSON.stringify(cell)]);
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
      ...(cell.isSerial
        ? samples.limit && { "ms added to a step": rounded(of(label, "wall") - of("limit", "wall")) }
        : { "longest stall, ms": Math.round(of(label, "stall")) }),
      "KB per request": Math.round(of(label, "sent")),
    },
  ]);
  return Object.fromEntries(rows);
}

const results = {};
for (const cellName of chosen("cells", Object.keys(CELLS))) {
  const isInBoth = values.protocols || cellName === "short" || cellName === "long";
  for (const protocol of isInBoth ? chosen("protocols", Object.keys(MODELS)) : ["messages"]) {
    const title = `${cellName}, ${protocol}`;
    results[title] = await runCell(protocol, cellName);
    console.log(title);
    console.table(results[title]);
  }
}
if (values.json) writeFileSync(values.json, JSON.stringify(results));
