// What a process of its own costs a plugin: the time to start, its memory, the time that it adds to a hook,
// and how long a fault in one conversation keeps 200 others waiting.
// Two hooks in this process, on either side of the plugin's, read the clock.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadPlugins } from "../packages/loader/dist/index.js";
import { createRuntime } from "../packages/runtime/dist/index.js";
import { makeHistory } from "./history.mjs";
import { median, rounded } from "./measure.mjs";

const HOOKS = {
  "reads the history": "ctx.systemPrompt = String(ctx.messagesView.at(-1).role);",
  "logs a line": 'ctx.logger.debug("Seen.");',
  "appends to the history": 'ctx.messages.at(-1).content.push({ type: "text", text: "A note." });',
};
const FAULTS = {
  "an endless loop": "for (;;);",
  "process.exit": "process.exit(1);",
  "a full heap": "for (const kept = []; ; await pause(0)) kept.push(new Array(2 ** 21).fill(0));",
};
const SILENT = { debug() {}, info() {}, warn() {}, error() {}, child: () => SILENT };
const [TURNS, STEPS] = [40, 25];

const root = mkdtempSync(join(tmpdir(), "bench-isolation-"));
let workspaces = 0;

function workspace(body, count = 1) {
  const dir = join(root, String(++workspaces));
  for (let index = 0; index < count; index++) {
    const hooks = join(dir, "plugins", `p${index}`, "hooks");
    mkdirSync(hooks, { recursive: true });
    writeFileSync(join(hooks, "../package.json"), '{ "name": "p" }');
    writeFileSync(join(hooks, "pre-model-call.ts"), `export default async (ctx: any) => { ${body} };`);
  }
  return dir;
}

function start(plugins) {
  let calls = 0;
  const call = () => ({ type: "tool_use", id: `c${calls}`, name: "step", input: {} });
  const sendMessage = async () => {
    const content = [++calls % STEPS === 0 ? { type: "text", text: "Done." } : call()];
    return { content, model: "m", stopReason: "end_turn", usage: {} };
  };
  const profiles = { main: { provider: { name: "mock", model: "m", sendMessage }, maxInputTokens: 1e7 } };
  return createRuntime({
    profiles,
    plugins,
    logger: SILENT,
    tools: [{ name: "step", execute: () => "Ok." }],
  });
}

/** Median µs of one call. Each turn is a new conversation, whose first call carries the whole history. */
async function timeHook(body, length, isolate) {
  const { plugins } = await loadPlugins(workspace(body), { isolate });
  const times = [];
  let startedAt = 0;
  const clock = (name, hook) => ({ name, hooks: { "pre-model-call": hook } });
  const runtime = await start([
    clock("before", () => {
      startedAt = performance.now();
    }),
    ...plugins,
    clock("after", () => void times.push(1000 * (performance.now() - startedAt))),
  ]);
  const messages = makeHistory(length);
  for (let turn = 0; turn < TURNS; turn++) {
    const { id } = await runtime.conversations.create({ messages });
    const { error } = await runtime.send({ conversationId: id, prompt: "Go." }).result;
    if (error) throw error;
  }
  await runtime.close();
  const warm = times.slice(times.length / 2);
  const isFirst = (_, index) => index % STEPS === 0;
  return { first: median(warm.filter(isFirst)), later: median(warm.filter((...at) => !isFirst(...at))) };
}

async function timeStart(dir) {
  const startedAt = performance.now();
  const runtime = await start((await loadPlugins(dir)).plugins);
  const ms = performance.now() - startedAt;
  const mb = residentMb();
  await runtime.close();
  return { ms, mb };
}

/** Of the median child, on Linux. */
function residentMb() {
  if (process.platform !== "linux") return Number.NaN;
  const pids = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, "utf8").match(/\d+/g);
  return median(
    pids.map((pid) => /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024),
  );
}

/** The longest that a bystander's turn takes, in ms. Its one hook is under way until the fault strikes. */
async function timeFault(fault) {
  const body = `const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));
    if (ctx.scope.context.isBad) { globalThis.hasBad = true; await pause(50); ${fault} }
    do await pause(100); while (globalThis.hasBad);
    ctx.reply = [{ type: "text", text: "Vetted." }];`;
  const runtime = await start((await loadPlugins(workspace(body))).plugins);
  const controller = new AbortController();
  const startedAt = performance.now();
  runtime.send({ prompt: "Go.", context: { isBad: true }, signal: controller.signal });
  const turns = await Promise.all(Array.from({ length: 200 }, () => runtime.send({ prompt: "Go." }).result));
  const ms = performance.now() - startedAt;
  if (turns.some(({ text }) => text !== "Vetted.")) throw new Error("A bystander's hook was skipped.");
  controller.abort();
  await runtime.close();
  return ms;
}

try {
  const starts = {};
  for (const count of [1, 5]) {
    const dirs = [1, 2, 3].map(() => workspace("", count));
    const [cold, cached] = [[], []];
    for (const times of [cold, cached]) for (const dir of dirs) times.push(await timeStart(dir));
    starts[`${count} side by side`] = {
      "first start, ms": rounded(median(cold.map(({ ms }) => ms))),
      "later, ms": rounded(median(cached.map(({ ms }) => ms))),
      "first, MB each": rounded(median(cold.map(({ mb }) => mb))),
      "later, MB each": rounded(median(cached.map(({ mb }) => mb))),
    };
  }
  console.table(starts);

  const hooks = {};
  for (const [name, body] of Object.entries(HOOKS)) {
    for (const length of [10, 2000]) {
      const [here, apart] = [await timeHook(body, length, false), await timeHook(body, length, true)];
      hooks[`${name}, ${length} messages`] = {
        "here, µs": rounded(here.later),
        "apart, µs": rounded(apart.later),
        "added, µs": rounded(apart.later - here.later),
        "a conversation's first call, µs": rounded(apart.first),
      };
    }
  }
  console.table(hooks);

  const waits = {};
  for (const [name, fault] of Object.entries(FAULTS)) {
    waits[name] = { "slowest bystander, ms": rounded(await timeFault(fault)) };
  }
  console.table(waits);
} finally {
  rmSync(root, { recursive: true });
}
