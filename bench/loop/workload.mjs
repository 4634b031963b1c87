// A turn is 10 steps (20 text deltas and one tool call that returns 2 KB), then the reply that ends it.
import assert from "node:assert/strict";

export const STEPS = 10;
export const SYSTEM = "You are a helpful assistant.";
export const PROMPT = "Please look things up.";
export const TOOL = { name: "lookup", description: "Look something up." };
export const ARGS = { query: "status" };
export const ARGS_JSON = JSON.stringify(ARGS);
export const DELTAS = Array.from({ length: 20 }, (_, i) => `word${i} `);
export const REPLY = DELTAS.join("");
const filler = (tag, size) => Buffer.from(`${tag} `.padEnd(size, "lorem ipsum dolor ")).toString();
const TOOL_OUTPUT = filler("result", 2048);

/** Cycles of user text, assistant text + tool call, tool result, assistant text. */
export function makeHistory(size, to) {
  return Array.from({ length: size }, (_, i) => {
    const text = filler(`<m${i}>`, 500);
    const kind = i >= size - (size % 4) ? (i % 2) * 3 : i % 4; // never end on an open call
    if (kind === 0) return to.user(text);
    if (kind === 1) return to.call(text, `h${i}`);
    if (kind === 2) return to.result(text, `h${i - 1}`);
    return to.assistant(text);
  }).flat();
}

const zeroCounts = () => ({ model: 0, tool: 0, delta: 0, before: 0, after: 0, afterTool: 0 });
export const counts = zeroCounts();
export const probe = { lastPrompt: undefined };

/** The mock's script. Stateless, so turns can share a model: the next call id, or null to stop. */
export function nextCall(prompt, lastResultId) {
  counts.model++;
  probe.lastPrompt = prompt;
  const step = lastResultId ? Number(lastResultId.slice(1)) + 1 : 1;
  return step <= STEPS ? `c${step}` : null;
}

export async function runTool() {
  counts.tool++;
  return TOOL_OUTPUT;
}

export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
export const hook = (point) => async () => void counts[point]++;

/** For a peer with a single callback slot: n hooks, awaited in order. */
export function chain(n, point) {
  const hooks = times(n, () => hook(point));
  return async (value) => {
    for (const run of hooks) await run(value);
  };
}

/** Every turn is checked, so that no framework gains by skipping work. */
export function checkCounts(hooks, turns) {
  const [model, tool] = [(STEPS + 1) * turns, STEPS * turns];
  const expected = {
    model,
    tool,
    delta: model * DELTAS.length,
    before: model * hooks,
    after: model * hooks,
    afterTool: tool * hooks,
  };
  for (const key in expected) if (counts[key] !== expected[key]) assert.deepEqual(counts, expected);
  Object.assign(counts, zeroCounts());
}
