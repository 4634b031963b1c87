// What a process of its own costs a plugin: the time that it adds to a hook, and the time to start.
// Two hooks in this process, on either side of the plugin's, read the clock.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadPlugins } from "../packages/loader/dist/index.js";
import { createRuntime } from "../packages/runtime/dist/index.js";
import { format } from "./loop/ours.mjs";
import { makeHistory } from "./loop/workload.mjs";
import { median, rounded } from "./measure.mjs";

const HOOKS = {
  "reads the history": "ctx.systemPrompt = String(ctx.messagesView.at(-1).role);",
  "logs a line": 'ctx.logger.debug("Seen.");',
  "appends to the history": 'ctx.messages.at(-1).content.push({ type: "text", text: "A note." });',
};
const [TURNS, STEPS] = [40, 25];

const root = mkdtempSync(join(tmpdir(), "bench-isolation-"));
let workspaces = 0;

function workspace(body, count = 1) {
  const dir = join(root, String(++workspaces));
  for (let index = 0; index < count; index++) {
    const hooks = join(dir, "plugins", `p${index}`, "hooks");
    mkdirSync(hooks, { recursive: true });
    writeFileSync(join(hooks, "../package.json"), '{ "name": "p" }');
    writeFileSync(join(hooks, "pre-model-call.ts"), `export default (ctx: any): void => { ${body} };`);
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
  return createRuntime({ profiles, plugins, tools: [{ name: "step", execute: () => "Ok." }] });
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
  const messages = makeHistory(length, format);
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
      "first start, ms": rounded(median(cold)),
      "later, ms": rounded(median(cached)),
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
} finally {
  rmSync(root, { recursive: true });
}
