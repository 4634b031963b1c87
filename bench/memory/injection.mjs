// Asks about casual chats through a real runtime, and reads the block that the model gets.
import memory from "../../packages/plugin-memory/dist/index.js";
import { createRuntime } from "../../packages/runtime/dist/index.js";
import { scriptedProvider } from "../../packages/testing/dist/index.js";
import { CASUAL } from "./casual.mjs";
import { LATER } from "./casual-later.mjs";
import { OFF_TOPIC } from "./off-topic.mjs";
import { inTurn, percent } from "./tally.mjs";

/** A new user's memory: the day that holds the evidence, and a few after it. */
function youngCopies({ id, turns, questions }, days) {
  const all = [...new Set(turns.map((turn) => turn.conversationId))];
  return questions.map((question, number) => {
    const first = all.indexOf(turns.find((turn) => turn.id === question.evidence[0]).conversationId);
    const kept = [...all, ...all].slice(first, first + days);
    const own = turns.filter((turn) => kept.includes(turn.conversationId));
    return { id: `${id}/${days}/${number}`, turns: own, questions: [question] };
  });
}

export async function reportInjection(options) {
  const [plugin, provider] = [memory(options), scriptedProvider(() => "OK.")];
  const runtime = await createRuntime({ profiles: { main: { provider } }, plugins: [plugin] });
  async function linesFor(userId, prompt) {
    const { conversationId } = await runtime.send({ userId, prompt }).result;
    await runtime.conversations.delete(conversationId);
    const { text } = provider.requests.at(-1).messages.at(-1).content[0];
    return text.split("\n").filter((line) => line.startsWith("- ["));
  }
  async function play({ id, turns, questions }, place, { length }) {
    await plugin.import(id, turns);
    const asked = await inTurn(questions, async ({ question, evidence }) => {
      const texts = turns.filter((turn) => evidence.includes(turn.id)).map(({ text }) => text);
      const share = (found) => texts.filter((text) => found.join().includes(text)).length / texts.length;
      const [hits, lines] = [await plugin.search(id, question), await linesFor(id, question)];
      return { found: share(hits.map(({ text }) => text)), injected: share(lines), lines: lines.length };
    });
    // The many small memories share the prompts between them.
    const own = (prompts) => prompts.filter((_, i) => length === 1 || i % 4 === place % 4);
    const strays = await inTurn(Object.values(OFF_TOPIC), (prompts) =>
      inTurn(own(prompts), async (prompt) => (await linesFor(id, prompt)).length > 0),
    );
    return { asked, strays };
  }

  const assisted = CASUAL.at(-1);
  const groups = [
    ...[...CASUAL, ...LATER].map((chat) => [chat.id, [chat]]),
    ...[1, 4].map((days) => [`${assisted.id}, ${days} of its days`, youngCopies(assisted, days)]),
  ];
  const table = await inTurn(groups, async ([name, users]) => {
    const played = await inTurn(users, play);
    const asked = played.flatMap((each) => each.asked);
    const strays = Object.keys(OFF_TOPIC).map((set, i) => [
      set,
      percent(played.flatMap((each) => each.strays[i])),
    ]);
    const row = {
      "in the top 10": percent(asked.map(({ found }) => found)),
      injected: percent(asked.map(({ injected }) => injected)),
      lines: (asked.reduce((sum, { lines }) => sum + lines, 0) / asked.length).toFixed(1),
    };
    return [name, { ...row, ...Object.fromEntries(strays) }];
  });
  console.log("Casual chats: their evidence, and the off-topic prompts of each set that inject");
  console.table(Object.fromEntries(table));
  await runtime.close();
}
