import { createRuntime, memoryStore } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { schedule } from "./index.js";

const DAY = 86_400_000;
const NINE = Date.parse("2030-01-01T08:00Z");
const DAILY = {
  id: "digest",
  conversationId: "c",
  cron: "0 9 * * *",
  timeZone: "Europe/Oslo",
  prompt: "Sum up.",
};

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: NINE - 1_000 }));
afterEach(() => void vi.useRealTimers());

async function start({ store = memoryStore(), script = () => "Done", tools = [], ...options } = {}) {
  const schedules = schedule(options);
  const provider = scriptedProvider(script);
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    plugins: [schedules],
    store,
    tools,
  });
  onTestFinished(() => runtime.close());
  runtime.autoResume();
  if (!(await runtime.conversations.get("c"))) await runtime.conversations.create({ id: "c", userId: "ann" });
  const pending = async () => (await store.timers.due(Infinity, 99)).map(({ at }) => at);
  const untilPending = (times) =>
    vi.waitFor(async () => expect(await pending()).toEqual(times), { timeout: 5_000, interval: 20 });
  return { schedules, runtime, provider, store, pending, untilPending };
}

test("among several processes an occurrence fires once, and those missed in an outage once in all", async () => {
  const first = await start();
  const { store } = first;
  const second = await start({ store });
  await Promise.all([first.schedules.set(DAILY), second.schedules.set(DAILY)]);
  await first.untilPending([NINE]);
  vi.setSystemTime(NINE);
  await first.untilPending([NINE + DAY]);
  for (const { runtime } of [first, second]) await runtime.close({ graceMs: 1_000 });

  vi.setSystemTime(NINE + 5.5 * DAY);
  const third = await start({ store });
  await third.schedules.set(DAILY);
  await third.untilPending([NINE + 6 * DAY]);
  await third.runtime.close({ graceMs: 1_000 });
  const requests = [first, second, third].flatMap(({ provider }) => provider.requests);
  expect(requests.map(({ messages }) => messages.at(-1).content[0].text.match(/due at .*\n.*/)[0])).toEqual([
    "due at 01/01/2030, 09:00:00 (Europe/Oslo). It was set up for this task:\nSum up.",
    "due at 02/01/2030, 09:00:00 (Europe/Oslo). It was set up for this task:\nSum up.",
  ]);
});

test("a schedule outlives an occurrence that is cancelled while it waits its turn", async () => {
  const tools = [{ name: "pay", needsApproval: true }];
  const { schedules, runtime, untilPending } = await start({ script: [toolCall("pay")], tools });
  await runtime.send({ conversationId: "c", userId: "ann", prompt: "Pay." }).result;
  await schedules.set(DAILY);
  vi.setSystemTime(NINE);
  await untilPending([]);
  await runtime.cancel((await runtime.conversations.queued("c"))[0].turnId);
  await untilPending([NINE + DAY]);
});

test("changing, removing or erasing a schedule leaves no notice behind, in a tenant too", async () => {
  const { schedules, runtime, store, pending } = await start();
  await runtime.tenant("north").conversations.create({ id: "c" });
  await schedules.set({ ...DAILY, tenantId: "north", cron: "0 11 * * *" });
  await schedules.set(DAILY);
  await schedules.set({ ...DAILY, cron: "0 10 * * *" });
  expect(await pending()).toEqual([NINE + DAY / 24, NINE + DAY / 12]);
  expect([await schedules.remove(DAILY), await schedules.remove(DAILY)]).toEqual([true, false]);
  await schedules.set(DAILY);
  await runtime.users.erase("ann");
  expect(await schedules.list({ conversationId: "c", tenantId: "north" })).toHaveLength(1);
  await runtime.tenant("north").erase();
  expect([await pending(), await store.values.scan("schedule", {})]).toEqual([[], []]);
});

test("the model must ask first, keeps to the user's limit, and cannot touch your own schedules", async () => {
  const make = () => toolCall("create_schedule", { cron: "0 8 * * *", prompt: "Remind them.", once: true });
  const script = [[make(), make(), toolCall("delete_schedule", { id: "digest" })], "Set", "Reminder"];
  const { schedules, runtime, provider, pending, untilPending } = await start({ script, maxPerUser: 1 });
  await schedules.set({ ...DAILY, cron: "0 10 * * *" });
  const { approvals } = await runtime.send({ conversationId: "c", userId: "ann", prompt: "Remind me." })
    .result;
  expect([approvals[0].call.input.timeZone, await pending()]).toEqual(["UTC", [NINE + DAY / 24]]);
  for (const { id } of approvals) await runtime.approvals.resolve(id, { approve: true }).result;
  expect(provider.requests[1].messages.at(-1).content.map(({ content }) => content)).toEqual([
    expect.stringContaining("2030-01-01T08:00"),
    expect.stringContaining("maxPerUser"),
    "There is no such schedule.",
  ]);
  vi.setSystemTime(NINE);
  await untilPending([NINE + DAY / 24]);
  await vi.waitFor(async () => expect(await schedules.list(DAILY)).toMatchObject([{ id: "digest" }]));
});

test.each([
  [{ cron: "* * * * *" }, "300 seconds apart"],
  [{ cron: "0,58 0,23 * * *" }, "300 seconds apart"],
  [{ cron: "0 0 31 2 *" }, "never falls due"],
  [{ cron: "tomorrow" }, "tomorrow"],
  [{ cron: "2031-01-01T09:00:00" }, "not a cron pattern"],
  [{ timeZone: "Mars/Olympus" }, "Mars/Olympus"],
  [{ timezone: "UTC" }, "timezone"],
  [{ conversationId: "unknown" }, "conversation that does not exist"],
  [{ id: "another" }, "maxPerConversation"],
])("%j is refused", async (change, words) => {
  const { schedules, pending } = await start({ maxPerConversation: 1 });
  await schedules.set(DAILY);
  await expect(schedules.set({ ...DAILY, ...change })).rejects.toThrow(words);
  expect(await pending()).toEqual([NINE]);
});
