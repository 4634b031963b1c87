import memory from "../../packages/plugin-memory/dist/index.js";
import { createRuntime } from "../../packages/runtime/dist/index.js";
import { scriptedProvider } from "../../packages/testing/dist/index.js";
import { fit, recallWith } from "./fit.mjs";
import { OFF_TOPIC } from "./off-topic.mjs";
import { roughen } from "./roughen.mjs";
import { inTurn, percent } from "./tally.mjs";

const keyOf = ({ conversationId, speaker, text }) => JSON.stringify([conversationId, speaker, text]);

/** Imports both copies of each conversation, each as its own user, and gives each a `search`. */
async function load(conversations, plugin) {
  const copies = { "As published": conversations, Roughened: conversations.map(roughen) };
  return inTurn(Object.entries(copies), async ([name, copy]) => ({
    name,
    users: await inTurn(copy, async ({ id, turns, questions }) => {
      const userId = `${name}/${id}`;
      const { unembedded } = await plugin.import(userId, turns);
      if (unembedded) throw new Error("The embedder failed.");
      const ids = new Map(turns.map((turn) => [keyOf(turn), turn.id]));
      async function search(query, limit = 10) {
        const hits = await plugin.search(userId, query, { limit, explain: true });
        return hits.map((hit) => ({ ...hit, id: ids.get(keyOf(hit)) }));
      }
      return { id, questions, search };
    }),
  }));
}

export async function reportQuality(conversations, options, withFit) {
  const plugin = memory(options);
  const profiles = { main: { provider: scriptedProvider([]) } };
  const runtime = await createRuntime({ profiles, plugins: [plugin] });
  const copies = await load(conversations, plugin);
  for (const copy of copies) await reportCopy(copy);
  if (withFit) await reportFit(copies);
  await runtime.close();
}

async function reportCopy({ name, users }) {
  const byUser = await inTurn(users, ({ id, search, questions }) =>
    inTurn(questions, async ({ question, category, evidence }) => {
      const share = (hits) => hits.filter((hit) => evidence.includes(hit.id)).length / evidence.length;
      const hits = await search(question);
      const offered = hits.filter((hit) => hit.isRelevant);
      return { id, category, found: share(hits), offered: share(offered), any: offered.length > 0 };
    }),
  );
  const results = byUser.flat();
  console.log(`${name}:`);
  console.log(`Evidence in the top 10, ${results.length} questions: ${percent(results.map((r) => r.found))}`);
  for (const key of ["id", "category"]) {
    const values = [...new Set(results.map((r) => r[key]))].sort();
    const cells = values.map(
      (value) => `${value} ${percent(results.filter((r) => r[key] === value).map((r) => r.found))}`,
    );
    console.log(`  by ${key}: ${cells.join(", ")}`);
  }
  console.log(`Questions that inject: ${percent(results.map((r) => r.any))}`);
  console.log(`Evidence judged relevant enough to inject: ${percent(results.map((r) => r.offered))}`);
  for (const [set, prompts] of Object.entries(OFF_TOPIC)) {
    const found = await inTurn(users, ({ search }) => inTurn(prompts, (prompt) => search(prompt)));
    const injects = found.flat().map((hits) => hits.some((hit) => hit.isRelevant));
    console.log(`Off-topic prompts that inject, ${set} set (${injects.length} trials): ${percent(injects)}`);
  }
}

async function reportFit(loaded) {
  let names;
  const questionsOf = ({ search, questions }) =>
    inTurn(questions, async ({ question, evidence }) => ({
      evidenceCount: evidence.length,
      // Sorted by id, so that the shipped weights leave no trace in the order.
      candidates: (await search(question, 120))
        .sort((a, b) => a.id.localeCompare(b.id))
        .map(({ id, signals }) => {
          names ??= Object.keys(signals);
          return { isEvidence: evidence.includes(id), values: Float64Array.from(Object.values(signals)) };
        }),
    }));
  const copies = await inTurn(loaded, async ({ name, users }) => ({
    name,
    folds: await inTurn(users, questionsOf),
  }));
  const fitWithout = (held) => fit(copies.flatMap(({ folds }) => folds.filter((_, i) => i !== held).flat()));
  const fits = copies[0].folds.map((_, held) => fitWithout(held));
  console.log("With both copies of each conversation held out of the choice of signals and of the fit:");
  for (const { name, folds } of copies) {
    const found = folds.map((fold, i) => fold.map((question) => recallWith(fits[i], question)));
    console.log(`  ${name}: ${percent(found.flat())} (${found.map(percent).join(", ")})`);
  }
  const cells = [...fitWithout(null)].map(
    (weight, i) => `${names[i]} ${weight.toFixed(2)} (${fits.filter((each) => each[i] !== 0).length})`,
  );
  console.log(`Fitted to all, with how many of the folds chose each: ${cells.join(", ")}`);
}
