// Plays months in which facts are told, repeated and corrected, through a real runtime, and reads the block
// that the model gets when each fact is then asked for.
import { mock } from "node:test";
import memory from "../../packages/plugin-memory/dist/index.js";
import { createRuntime } from "../../packages/runtime/dist/index.js";
import { scriptedProvider } from "../../packages/testing/dist/index.js";
import { CHECKING, TUNING } from "./changing-facts.mjs";
import { seeded } from "./random.mjs";

const USERS_PER_LANGUAGE = 20;
const DAY_MS = 86_400_000;

/** One fact's turns as [prompt, reply], in order, and the value that holds at the end. */
function storyOf({ question, told, repeats, corrections, remark, values }, { below, chance, pick }) {
  const first = below(values.length);
  const changes = 1 + below(2);
  const turns = [];
  let value;
  for (let change = 0; change <= changes; change++) {
    value = values[(first + change) % values.length];
    turns.push([(change === 0 ? told : pick(corrections)).replace("$", value), "OK."]);
    const asked = change < changes ? below(8) : below(2);
    for (let i = 0; i < asked; i++) turns.push([question, pick(repeats).replace("$", value)]);
  }
  if (chance(0.5)) turns.push([remark, "OK."]);
  return { question, value, turns };
}

async function playUser(say, facts, random) {
  const stories = facts.map((each) => storyOf(each, random));
  for (let open = stories; open.length > 0; open = open.filter(({ turns }) => turns.length > 0)) {
    mock.timers.tick(random.below(5 * DAY_MS) + 60_000);
    await say(...random.pick(open).turns.shift());
  }
  const results = [];
  for (const { question, value } of stories) {
    const lines = (await say(question, "OK.")).split("\n").filter((line) => line.startsWith("- ["));
    const current = lines.filter((line) => line.toLowerCase().includes(value.toLowerCase()));
    const isMarked = current.some((line) => /^- \[[^\]]*newest/.test(line));
    results.push({ isPresent: current.length > 0, isMarked, lines: lines.length });
  }
  return results;
}

export async function reportChanges(options) {
  mock.timers.enable({ apis: ["Date"], now: Date.UTC(2025, 0) });
  let reply;
  const provider = scriptedProvider(() => reply);
  const runtime = await createRuntime({ profiles: { main: { provider } }, plugins: [memory(options)] });
  const mean = (results, key) => results.reduce((sum, result) => sum + result[key], 0) / results.length;
  const percent = (results, key) => `${(100 * mean(results, key)).toFixed(1)}%`;

  for (const [name, set] of Object.entries({ tuning: TUNING, checking: CHECKING })) {
    const byLanguage = new Map(Object.keys(set).map((language) => [language, []]));
    for (const [language, results] of byLanguage) {
      for (let user = 0; user < USERS_PER_LANGUAGE; user++) {
        const userId = `${name}/${language}/${user}`;
        async function say(prompt, answer) {
          reply = answer;
          await runtime.send({ userId, prompt }).result;
          return provider.requests.at(-1).messages.at(-1).content[0].text;
        }
        results.push(...(await playUser(say, set[language], seeded(userId))));
      }
    }
    const all = [...byLanguage.values()].flat();
    console.log(
      `Changing facts, ${name} set (${all.length} questions): the current value is in the block ` +
        `${percent(all, "isPresent")}, and marked newest ${percent(all, "isMarked")}; ` +
        `${mean(all, "lines").toFixed(1)} lines a block`,
    );
    console.log(
      `  marked, by language: ${[...byLanguage].map(([l, r]) => `${l} ${percent(r, "isMarked")}`).join(", ")}`,
    );
  }
  await runtime.close();
  mock.timers.reset();
}
