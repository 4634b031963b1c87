// What a sandbox adds to a plugin's process, in CPU time of this process and all below it. It needs bubblewrap and socat.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadPlugins } from "../packages/loader/dist/index.js";
import { runTurn, toolCall } from "../packages/testing/dist/index.js";
import { childrenCpuNow, cpuNow, median, rounded } from "./measure.mjs";

const [ROUNDS, STEPS] = [7, 400];
const permissions = { net: ["localhost:1"] };
const SIDES = {
  plain: {},
  sandboxed: { sandbox: true },
  "sandboxed, with a host": { sandbox: true, grants: { p: permissions } },
};

const cpuMs = () => (cpuNow() + childrenCpuNow()) / 1_000;

async function measure(dir, options) {
  const before = cpuMs();
  const { plugins } = await loadPlugins(dir, options);
  const start = cpuMs() - before;
  const marks = [];
  let steps = 0;
  const script = () => {
    if (++steps % STEPS === 0) marks.push(cpuMs());
    return marks.length < 2 ? toolCall("step", { steps }) : "Done.";
  };
  const tools = [{ name: "step", input_schema: { type: "object" }, execute: () => "Ok." }];
  await runTurn({ plugins, tools, script, limits: { maxSteps: 2 * STEPS } });
  return { start, step: (1000 * (marks[1] - marks[0])) / STEPS };
}

const dir = mkdtempSync(join(tmpdir(), "bench-sandbox-"));
try {
  const hooks = join(dir, "plugins/p/hooks");
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, "../package.json"), JSON.stringify({ name: "p", permissions }));
  for (const name of ["pre-model-call", "pre-tool-use", "post-tool-use"]) {
    writeFileSync(join(hooks, `${name}.ts`), "export default (ctx: any): void => void ctx.conversationId;");
  }
  const results = Object.entries(SIDES).map(([name, options]) => ({ name, options, runs: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { options, runs } of results) runs.push(await measure(dir, options));
  }
  const middle = (runs, key) => rounded(median(runs.map((run) => run[key])));
  const rows = results.map(({ name, runs }) => [
    name,
    { "start, ms": middle(runs, "start"), "step, µs": middle(runs, "step") },
  ]);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(dir, { recursive: true });
}
