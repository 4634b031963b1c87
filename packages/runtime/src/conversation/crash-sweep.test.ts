import { scriptedProvider, strictProvider } from "@vellumai/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { memoryStore } from "../index.js";
import {
  asking,
  expireLease,
  intercepted,
  isSummaryCall,
  latch,
  mortal,
  nextTask,
  plugin,
  serialised,
  start,
  text,
  tool,
  toolCall,
} from "../runtime.fixture.js";

const WINDOW = 7_000;
const CRASHES_PER_CASE = 40;

/** The tools that the model calls at each step, before it answers. */
const PLANS = {
  approvals: [["email", "pay", "pay"], ["read"], ["pay"]],
  subagents: [["delegate", "pay", "delegate"], ["email"]],
  compaction: [["big"], ["big", "pay"], ["big"], ["big", "delegate"], ["big"]],
};
const SUBAGENT_PLAN = [["email"], ["pay"]];

/** What the user does meanwhile. */
const USERS = {
  approves: async ({ send, approveAll }) => approveAll(await send("First")),
  "queues a message": ({ send, approveAll }) =>
    Promise.all([send("First").then(approveAll), send("Second", { whenBusy: "wait", whenPending: "queue" })]),
  "moves on": async ({ send, approveAll }) => {
    await send("First");
    await approveAll(await send("Second"));
  },
  cancels: async ({ send, cancel }) => cancel(await send("First")),
};

/** What outlives a process: the model, and the effects of tools. Each call has its own `serial`. */
function createWorld(plan) {
  const ran = [];
  const approved = new Set();
  const steps = new Map();
  let serial = 0;
  const reply = (request) => {
    if (isSummaryCall(request)) return "Summary";
    const task = request.messages[0].content[0].text.match(/^Task \d+$/)?.[0];
    const step = steps.get(task) ?? 0;
    steps.set(task, step + 1);
    return (task ? SUBAGENT_PLAN : plan)[step]?.map((name) => toolCall(name, { serial: ++serial })) ?? "Done";
  };
  const effect = (name, output = "ok") =>
    tool(name, ({ serial }) => {
      ran.push({ serial, isAllowed: name !== "pay" || approved.has(serial) });
      return output;
    });
  const injector = plugin("injector", {
    "user-prompt-submit": (ctx) => void ctx.latestMessages.at(-1).content.push(text("Note")),
    "post-tool-use": () => ({ additionalContext: "Coaching" }),
    "post-event": () => {},
    stop: () => {},
  });
  const options = {
    maxInputTokens: WINDOW,
    plugins: [asking(), injector],
    tools: [
      effect("email"),
      effect("pay"),
      effect("big", "word ".repeat(1_500)),
      tool("read", undefined, { idempotent: true }),
      tool("delegate", ({ serial }, ctx) => ctx.spawn({ prompt: `Task ${serial}` })),
    ],
  };
  const provider = strictProvider(scriptedProvider(reply), { window: WINDOW, thinks: true });
  return {
    ran,
    refusals: provider.refusals,
    start: async (store) => (await start(provider, { ...options, store })).runtime,
    approve(runtime, { id, call }) {
      approved.add(call.input.serial);
      return runtime.approvals.resolve(id, { approve: true }).result;
    },
  };
}

/** Plays the user's part until store call number `crash.at` kills the process, before or after it lands. */
async function liveUntil(crash, store, world, act) {
  const view = mortal(store);
  const crashed = latch();
  const life = { storeCalls: 0, accepted: [], cancelled: [] };
  const runtime = await world.start(
    intercepted(view, async (_, proceed) => {
      if (++life.storeCalls !== crash?.at) return proceed();
      if (crash.lands) await proceed().catch(() => {});
      view.crash();
      crashed.open();
      throw new Error("dead");
    }),
  );
  const acted = act({
    async send(prompt, more) {
      const turn = runtime.send({ conversationId: "c", prompt, ...more });
      life.accepted.push((await turn.accepted).turnId);
      return turn.result;
    },
    async approveAll({ approvals }) {
      while (approvals.length > 0) ({ approvals } = await world.approve(runtime, approvals[0]));
    },
    async cancel({ turnId, approvals }) {
      if (approvals.length > 0 && (await runtime.cancel(turnId))) life.cancelled.push(turnId);
      await nextTask();
    },
  });
  await Promise.race([acted, crashed]);
  view.crash();
  await runtime.close();
  await expireLease(store);
  return life;
}

/** Resumes and approves, in a new process, until nothing is left. */
async function recover(store, world) {
  const runtime = await world.start(store);
  for (let round = 0; ; round++) {
    expect(round).toBeLessThan(40);
    await nextTask();
    const [interrupted] = await runtime.conversations.interrupted();
    const [approval] = await runtime.approvals.list();
    if (!interrupted && !approval) return runtime.close();
    const { error } = await (interrupted ? runtime.resume("c").result : world.approve(runtime, approval));
    expect(error).toBeUndefined();
  }
}

/** Gives the number of store calls that the first process made. */
async function expectToSurvive(crash, plan, act) {
  const store = serialised(memoryStore());
  const world = createWorld(plan);
  const { storeCalls, accepted, cancelled } = await liveUntil(crash, store, world, act);
  await recover(store, world);

  const serials = world.ran.map(({ serial }) => serial);
  expect(serials).toEqual([...new Set(serials)]);
  expect([world.ran.filter(({ isAllowed }) => !isAllowed), world.refusals]).toEqual([[], []]);
  const feed = await store.feed.read({ after: null, limit: 99 });
  for (const turnId of accepted) {
    const ends = await store.log.read("c", { turnId, types: ["turn_completed", "turn_failed"] });
    expect(
      ends.map(({ exitReason }) => exitReason).filter((reason) => reason !== "awaiting_approval"),
    ).toEqual([cancelled.includes(turnId) ? expect.stringMatching(/^aborted/) : expect.any(String)]);
    expect(feed.filter((entry) => entry.turnId === turnId)).toHaveLength(1);
  }
  const subagents = await store.conversations.list({ parentId: "c" });
  expect(subagents.filter(({ status }) => status !== "idle")).toEqual([]);
  return storeCalls;
}

describe.each(Object.entries(PLANS))("a crash at a store call, in a turn with %s,", (_, plan) => {
  test.each(Object.entries(USERS))("loses no turn and repeats no tool, when the user %s", async (_, act) => {
    const storeCalls = await expectToSurvive(null, plan, act);
    const crashes = Array.from({ length: storeCalls }, (_, index) =>
      [false, true].map((lands) => ({ at: index + 1, lands })),
    ).flat();
    const length = Math.min(CRASHES_PER_CASE, crashes.length);
    const [sample] = fc.sample(fc.subarray(crashes, { minLength: length, maxLength: length }), {
      seed: 1,
      numRuns: 1,
    });
    for (const crash of sample) {
      await expect(expectToSurvive(crash, plan, act), JSON.stringify(crash)).resolves.toBeGreaterThan(0);
    }
  });
});
