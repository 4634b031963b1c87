import { createMemoryIndex } from "../../packages/plugin-memory/dist/index.js";
import { fit, recallWith } from "./fit.mjs";
import { CHECKING, TUNING } from "./off-topic.mjs";
import { roughen } from "./roughen.mjs";

const percent = (shares) =>
  `${((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1)}%`;

function indexed(conversations) {
  return conversations.map((conversation) => {
    const index = createMemoryIndex();
    for (const turn of conversation.turns) index.add(turn);
    return { ...conversation, index };
  });
}

const copiesOf = (conversations) => ({
  "As published": conversations,
  Roughened: conversations.map(roughen),
});

export function reportQuality(conversations) {
  for (const [name, copy] of Object.entries(copiesOf(conversations))) {
    console.log(`${name}:`);
    reportCopy(copy);
  }
}

function reportCopy(conversations) {
  const all = indexed(conversations);
  const results = all.flatMap(({ id, index, questions }) =>
    questions.map(({ question, category, evidence }) => {
      const share = (hits) => hits.filter((hit) => evidence.includes(hit.id)).length / evidence.length;
      const offered = index.explain(question).filter((hit) => hit.isRelevant);
      return {
        id,
        category,
        found: share(index.search(question, { limit: 10 })),
        offered: share(offered),
        any: offered.length > 0,
      };
    }),
  );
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
  for (const [name, prompts] of Object.entries({ tuning: TUNING, checking: CHECKING })) {
    const injects = all.flatMap(({ index }) =>
      prompts.map((prompt) => index.explain(prompt).some((hit) => hit.isRelevant)),
    );
    console.log(`Off-topic prompts that inject, ${name} set (${injects.length} trials): ${percent(injects)}`);
  }
}

export function reportFit(conversations) {
  let names;
  const questionsOf = ({ index, questions }) =>
    questions.map(({ question, evidence }) => ({
      evidenceCount: evidence.length,
      // Sorted by id, so that the shipped weights leave no trace in the order.
      candidates: index
        .explain(question, { limit: 150 })
        .sort((a, b) => a.id.localeCompare(b.id))
        .map(({ id, signals }) => {
          names = Object.keys(signals);
          return { isEvidence: evidence.includes(id), values: Float64Array.from(Object.values(signals)) };
        }),
    }));
  const copies = Object.entries(copiesOf(conversations)).map(([name, copy]) => ({
    name,
    folds: indexed(copy).map(questionsOf),
  }));
  const fitWithout = (held) => fit(copies.flatMap(({ folds }) => folds.filter((_, i) => i !== held).flat()));
  const fits = conversations.map((_, held) => fitWithout(held));
  console.log("With both copies of each conversation held out of the choice of signals and of the fit:");
  for (const { name, folds } of copies) {
    const found = folds.map((fold, i) => fold.map((question) => recallWith(fits[i], question)));
    console.log(`  ${name}: ${percent(found.flat())} (${found.map(percent).join(", ")})`);
  }
  const cells = [...fitWithout(null)].map(
    (weight, i) => `${names[i]} ${weight.toFixed(1)} (${fits.filter((each) => each[i] !== 0).length})`,
  );
  console.log(`Fitted to all, with how many of the folds chose each: ${cells.join(", ")}`);
}
