import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { type Agent, world } from "./world.fixture.js";

const OLD = "My dentist is at Elm Street.";
const NEW = "I switched dentist, and now go to Harbour Dental.";
const ASK = "Which clinic is my dentist at?";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2026, 2, 1) });
  onTestFinished(() => void vi.useRealTimers());
});

function nextDay(agent: Agent, prompt: string, reply = "OK.", send = {}) {
  vi.setSystemTime(Date.now() + 86_400_000);
  return agent.say(prompt, send, reply);
}
const linesOf = ({ recalled }) => recalled.split("\n").slice(2, -1);

test("a correction is plainly the newest, however often the old fact was repeated", async () => {
  const { start } = world();
  const agent = await start();
  await nextDay(agent, OLD);
  for (let i = 0; i < 7; i++)
    await nextDay(agent, ASK, "Your dentist is at Elm Street. Shall I book a visit?");
  await nextDay(agent, NEW);
  await nextDay(agent, "I dread the dentist.");
  for (const each of [agent, await start()]) {
    expect((await each.texts()).filter((text) => text.includes("Elm"))).toEqual([OLD]);
    expect(linesOf(await nextDay(each, ASK))).toEqual([
      `- [2026-03-02 user] "${OLD}"`,
      `- [2026-03-10 user, newest] "${NEW}"`,
      '- [2026-03-11 user] "I dread the dentist."',
    ]);
  }
});

test("a reply that adds to what was recalled is remembered", async () => {
  const agent = await world().start();
  await nextDay(agent, OLD);
  const replies = [
    "Elm Street is on bus line 14.",
    "Elm Street has roadworks, so walk along the river path.",
  ];
  for (const reply of replies) await nextDay(agent, ASK, reply);
  expect(await agent.texts()).toEqual(expect.arrayContaining(replies));
});

test("near-repeats share a line, and facts that differ in one word do not", async () => {
  const agent = await world().start();
  const said = ["my favourite colour is red", "my favourite colour is blue", "My favourite colour: blue!"];
  await agent.memory.import("ada", [
    ...said.map((text, day) => ({ text, at: `2026-01-0${day + 1}` })),
    { speaker: "assistant", text: "You mentioned that red is your favourite colour.", at: "2026-01-01" },
  ]);
  expect(linesOf(await nextDay(agent, "What is my favourite colour?"))).toEqual([
    `- [2026-01-01 user] "${said[0]}"`,
    `- [2026-01-03 user, newest] "${said[2]}"`,
  ]);
});

test("an old fact is not called newest when the model can see its correction already", async () => {
  const agent = await world().start({ maxMemories: 1 });
  for (const prompt of ["My dentist is Dr Okafor.", OLD, NEW]) await nextDay(agent, prompt);
  expect((await nextDay(agent, ASK, "OK.", { conversationId: "c" })).recalled).toContain(`newest] "${NEW}"`);
  expect((await nextDay(agent, ASK, "OK.", { conversationId: "c" })).recalled).not.toContain("newest");
});

test("dates are in the process's time zone, which the block names and another process keeps", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("TZ", "America/Los_Angeles");
  vi.setSystemTime(Date.parse("2026-03-02T19:30-08:00"));
  const { start } = world();
  const agent = await start();
  await agent.say("The plumber is coming tomorrow.");
  await agent.memory.import("ada", [{ text: "The plumber sent a quote.", at: "2026-03-01" }]);
  const { recalled } = await agent.say("When is my plumber coming?", { conversationId: "c" });
  expect(recalled).toMatch(
    /Dates are in UTC-08:00.\n- \[2026-03-01 user.*quote.*\n- \[2026-03-02 user.*tomorrow/,
  );
  const [best] = await agent.memory.search("ada", "What did I say on 2 March 2026?", { explain: true });
  expect(best).toMatchObject({ text: "The plumber is coming tomorrow.", signals: { inPeriod: 1 } });

  vi.stubEnv("TZ", "Asia/Tokyo");
  const { requests } = await (await start()).say("Go on.", { conversationId: "c" });
  expect(requests[0].messages[0].content[0].text).toBe(recalled);
});
