import { scriptedProvider } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore } from "../index.js";
import {
  asking,
  isSummaryCall,
  plugin,
  serialised,
  start,
  text,
  thinking,
  tool,
  toolCall,
  user,
} from "../runtime.fixture.js";

const LIST_EDITS = [
  (list, _, note) => list.at(-1).content.push(text(note)),
  (list, _, note) => list.push(user(note)),
  (list, at) => {
    for (const block of list[at].content) if (block.type === "text") block.text += "!";
  },
  (list, at) => list.splice(at, 1),
  () => {},
  () => {},
];

/** Ten turns of edits, approvals, rewinds and compactions, all chosen by `numbers`. */
async function converse(numbers, { restarts }) {
  let position = 0;
  const next = (bound) => numbers[position++ % numbers.length] % bound;
  const edit = (list) =>
    void LIST_EDITS[next(LIST_EDITS.length)](list, next(list.length), `Note ${position}`);
  const provider = scriptedProvider((request) => {
    if (isSummaryCall(request)) return "Summary";
    const id = `id${position}`;
    return [thinking(id), [text(`Answer ${id}`), toolCall("big", {}, id), toolCall("pay", {}, id)][next(3)]];
  });
  const editor = plugin("editor", {
    "user-prompt-submit": (ctx) => edit(ctx.latestMessages),
    "post-compact": (ctx) => edit(ctx.history),
    "pre-model-call": (ctx) => (next(5) === 0 ? edit(ctx.messages) : undefined),
    "post-tool-use": () => ({ additionalContext: next(2) === 0 ? "Coaching" : null }),
  });
  const options = {
    store: serialised(memoryStore()),
    maxInputTokens: 6_000,
    tools: [tool("big", () => "word ".repeat(900)), tool("pay")],
    plugins: [asking(), editor],
  };

  const sessions = [];
  for (let turn = 0; turn < 10; turn++) {
    if (turn === 0 || restarts) sessions.push(await start(provider, options));
    const { ask, runtime } = sessions.at(-1);
    let result = await ask(`Question ${turn}`);
    while (result.approvals.length > 0 && next(3) > 0) {
      result = await runtime.approvals.resolve(result.approvals[0].id, { approve: true }).result;
    }
    const action = next(7);
    if (action === 0) await runtime.conversations.rewind("c", result.turnId);
    if (action === 1 && result.approvals.length === 0) await runtime.conversations.compact("c");
  }
  return {
    requests: provider.requests.map(({ messages }) => JSON.stringify(messages)),
    prefixChanges: sessions
      .flatMap(({ seen }) => seen("prefix_changed"))
      .map(({ plugin, cause, tokensLost }) => ({ plugin, cause, tokensLost })),
  };
}

test("a restart before every turn changes no byte of any request, and no blame for a broken prefix", async () => {
  const cases = fc.array(fc.nat(1_000), { minLength: 499, maxLength: 499 });
  const property = fc.asyncProperty(fc.noShrink(fc.noBias(cases)), async (numbers) => {
    const live = await converse(numbers, { restarts: false });
    expect(live.requests.length).toBeGreaterThanOrEqual(10);
    expect(await converse(numbers, { restarts: true })).toEqual(live);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
