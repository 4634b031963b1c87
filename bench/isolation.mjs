// What a process of its own costs a plugin: the time to start, its memory, the time that it adds to a hook,
// how long faults keep 200 other conversations waiting, and how long large attachments take to pass it.
//
//   node bench/isolation.mjs [starts] [hooks] [faults] [attachments]
//
// Two hooks in this process, on either side of the plugin's, read the clock.
import { randomBytes } from "node:crypto";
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
  "an endless loop": ["for (;;);", 1],
  "six endless loops": ["for (;;);", 6],
  "process.exit": ["process.exit(1);", 1],
  "a full heap": ["for (const kept = []; ; await pause(0)) kept.push(new Array(2 ** 21).fill(0));", 1],
};
const SILENT = { debug() {}, info() {}, warn() {}, error() {}, child: () => SILENT };
const [TURNS, STEPS] = [40, 25];

const root = mkdtempSync(join(tmpdir(), "bench-isolation-"));
let workspaces = 0;

function workspace(body, count = 1, hook = "pre-model-call") {
  const dir = join(root, String(++workspaces));
  for (let index = 0; index < count; index++) {
    const hooks = join(dir, "plugins", `p${index}`, "hooks");
    mkdirSync(hooks, { recursive: true });
    writeFileSync(join(hooks, "../package.json"), '{ "name": "p" }');
    writeFileSync(join(hooks, `${hook}.ts`), `export default async (ctx: any) => { ${body} };`);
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
  const [mb, ownMb] = ["VmRSS", "RssAnon"].map(residentMb);
  await runtime.close();
  return { ms, mb, ownMb };
}

/** Of the median child, on Linux. `RssAnon` leaves out Node's own code, which all processes share. */
function residentMb(field) {
  if (process.platform !== "linux") return Number.NaN;
  const pids = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, "utf8").match(/\d+/g);
  return median(
    pids.map(
      (pid) => new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024,
    ),
  );
}

/** The longest that a bystander's turn takes, in ms. Its one hook is under way until the fault strikes. */
async function timeFault(fault, count) {
  const body = `const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));
    if (ctx.scope.context.isBad) { globalThis.hasBad = true; await pause(50); ${fault} }
    do await pause(100); while (globalThis.hasBad);
    ctx.reply = [{ type: "text", text: "Vetted." }];`;
  const runtime = await start((await loadPlugins(workspace(body))).plugins);
  const controller = new AbortController();
  const startedAt = performance.now();
  for (let bad = 0; bad < count; bad++)
    runtime.send({ prompt: "Go.", context: { isBad: true }, signal: controller.signal });
  const turns = await Promise.all(Array.from({ length: 200 }, () => runtime.send({ prompt: "Go." }).result));
  const ms = performance.now() - startedAt;
  if (turns.some(({ text }) => text !== "Vetted.")) throw new Error("A bystander's hook was skipped.");
  controller.abort();
  await runtime.close();
  return ms;
}

/** Thirty conversations each send 15 MB at once, and a redactor opens each message. */
async function timeAttachments(isolate) {
  const body = `ctx.latestMessages.at(-1).content[0].text = "Vetted.";`;
  const { plugins } = await loadPlugins(workspace(body, 1, "user-prompt-submit"), { isolate });
  const reply = {
    name: "reply",
    hooks: { "pre-model-call": ({ messagesView }) => ({ reply: [messagesView[0].content[0]] }) },
  };
  const runtime = await start([...plugins, reply]);
  const source = {
    type: "base64",
    media_type: "image/png",
    data: randomBytes(11.25 * 2 ** 20).toString("base64"),
  };
  const prompt = [
    { type: "text", text: "Secret." },
    { type: "image", source },
  ];
  const startedAt = performance.now();
  const turns = await Promise.all(Array.from({ length: 30 }, () => runtime.send({ prompt }).result));
  const ms = performance.now() - startedAt;
  if (turns.some(({ text }) => text !== "Vetted.")) throw new Error("A hook was skipped.");
  await runtime.close();
  return ms;
}

/** Each gives the rows of a table. */
const PARTS = {
  async *starts() {
    for (const count of [1, 5]) {
      const dirs = [1, 2, 3].map(() => workspace("", count));
      const [cold, cached] = [[], []];
      for (const times of [cold, cached]) for (const dir of dirs) times.push(await timeStart(dir));
      const of = (times, key) => median(times.map((time) => time[key]));
      yield [
        `${count} side by side`,
        {
          "first start, ms": of(cold, "ms"),
          "later, ms": of(cached, "ms"),
          "MB each": of(cold, "mb"),
          "of which its own": of(cold, "ownMb"),
        },
      ];
    }
  },
  async *hooks() {
    for (const [name, body] of Object.entries(HOOKS)) {
      for (const length of [10, 2000]) {
        const [here, apart] = [await timeHook(body, length, false), await timeHook(body, length, true)];
        yield [
          `${name}, ${length} messages`,
          {
            "here, µs": here.later,
            "apart, µs": apart.later,
            "added, µs": apart.later - here.later,
            "a conversation's first call, µs": apart.first,
          },
        ];
      }
    }
  },
  async *faults() {
    for (const [name, fault] of Object.entries(FAULTS))
      yield [name, { "slowest bystander, ms": await timeFault(...fault) }];
  },
  async *attachments() {
    yield [
      "30 of 15 MB",
      { "here, ms": await timeAttachments(false), "apart, ms": await timeAttachments(true) },
    ];
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    const table = {};
    for await (const [name, row] of PARTS[part]()) {
      table[name] = Object.fromEntries(
        Object.entries(row).map(([column, value]) => [column, rounded(value)]),
      );
    }
    console.table(table);
  }
} finally {
  rmSync(root, { recursive: true });
}
