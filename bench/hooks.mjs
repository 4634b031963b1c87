// What a chain of five isolated hooks costs, beside a deep copy and a full zod check for each hook.
// Two more hooks, at the ends of the chain, read the clock.
import { z } from "zod";
import { createRuntime } from "../packages/runtime/dist/index.js";
import { format } from "./loop/ours.mjs";
import { makeHistory, times } from "./loop/workload.mjs";
import { median, rounded } from "./measure.mjs";

const HOOKS = {
  "leave the history alone": async (ctx) => void ctx.messagesView.length,
  "each append": async (ctx) => void ctx.messages.push(format.user("A note.")),
};

const reply = { content: [{ type: "text", text: "Done." }], model: "m", stopReason: "end_turn", usage: {} };
const provider = { name: "mock", model: "m", sendMessage: async () => reply };

async function ours(hook, history) {
  let startedAt = 0;
  let elapsed = 0;
  const chain = [
    () => {
      startedAt = performance.now();
    },
    ...times(5, () => hook),
    () => {
      elapsed = performance.now() - startedAt;
    },
  ];
  const plugins = chain.map((each, index) => ({ name: `p${index}`, hooks: { "pre-model-call": each } }));
  const runtime = await createRuntime({ profiles: { main: { provider, maxInputTokens: 1e6 } }, plugins });
  const messages = await runtime.conversations.history(
    (await runtime.conversations.create({ messages: history })).id,
  );
  return async () => {
    const { id } = await runtime.conversations.create({ messages });
    const { error } = await runtime.send({ conversationId: id, prompt: "Go." }).result;
    if (error) throw error;
    await runtime.conversations.delete(id);
    return elapsed;
  };
}

const block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
  }),
  z.object({ type: z.literal("tool_result"), tool_use_id: z.string(), content: z.string() }),
]);
const list = z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.array(block) }));

function copyEverything(hook, history) {
  return async () => {
    const startedAt = performance.now();
    let messages = history;
    for (let index = 0; index < 5; index++) {
      const copy = structuredClone(messages);
      await hook({ messages: copy, messagesView: copy });
      messages = list.parse(copy);
    }
    return performance.now() - startedAt;
  };
}

async function sample(chain, ms) {
  const samples = [];
  for (const end = performance.now() + ms; performance.now() < end; ) samples.push(await chain());
  return median(samples) * 1000;
}

const cells = [];
for (const [label, hook] of Object.entries(HOOKS)) {
  for (const size of [10, 200, 2000]) {
    const history = makeHistory(size, format);
    cells.push({ row: `ours: ${label}`, size, chain: await ours(hook, history), samples: [] });
    if (label === "each append") {
      cells.push({
        row: `copy and check: ${label}`,
        size,
        chain: copyEverything(hook, history),
        samples: [],
      });
    }
  }
}
for (const { chain } of cells) await sample(chain, 1000);
for (let round = 0; round < 7; round++) {
  for (const cell of cells) cell.samples.push(await sample(cell.chain, 250));
}

const table = {};
for (const { row, size, samples } of cells) {
  table[row] = { ...table[row], [`${size} msgs`]: rounded(median(samples)) };
}
console.log("µs for a chain of five hooks");
console.table(table);
