import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { describeWith, tempFile, tempSchema } from "../../store-sql/src/databases.fixture.js";
import { createAgent } from "./index.js";

const START = Date.now();

const tools = [
  { name: "pay", input_schema: { type: "object" }, execute: (_, { scope }) => `Paid for ${scope.tenantId}` },
  {
    name: "wait",
    defaultRiskLevel: "low",
    input_schema: { type: "object" },
    execute: (_, ctx) => ctx.suspend(),
  },
];

/** The prompt's first word names the tool to call. */
function reply({ messages, systemPrompt }) {
  const [word] = messages.at(-1).content.at(-1).text?.split(" ") ?? [];
  return tools.some(({ name }) => name === word)
    ? toolCall(word, {}, `call${messages.length}`)
    : `Fine. ${systemPrompt}`;
}

/** Every tenant uses the same few ids. An id that the runtime made up may be the tenant's own, or another's. */
const args = fc.record({
  id: fc.constantFrom("a", "b"),
  userId: fc.constantFrom("ann", "ann", "bob"),
  word: fc.constantFrom("pay", "pay", "wait", "My parrot"),
  flag: fc.boolean(),
});

const brand = (side, version) => ({
  name: "brand",
  hooks: { "pre-model-call": () => ({ systemPrompt: `${side.name} ${version}` }) },
});
const prompt = (side, { word }) => `${word} is called ${side.name}bird. What is my parrot called?`;
const pick = (side, { flag }, kind) => (flag ? side.other : side).made[kind] ?? randomUUID();
const onConversation = (name) => (side, a) => side.to.conversations[name](a.id);

const operations = {
  send: (side, a) =>
    side.to.send({
      conversationId: a.id,
      userId: a.userId,
      prompt: prompt(side, a),
      ...(a.flag && { idempotencyKey: a.word }),
    }),
  resume: (side, a) => side.to.resume(a.id),
  notify: (side, a) => side.to.notify(a.id, `News for ${side.name}`),
  cancel: (side, a) => side.to.cancel(pick(side, a, "turn")),
  work: (side, a) => side.to.work(a.id),
  erase: (side) => side.to.erase?.(),
  "conversations.create": (side, a) =>
    side.to.conversations.create({ id: a.id, userId: a.userId, metadata: { k: 1 } }),
  "conversations.update": (side, a) =>
    side.to.conversations.update(a.id, { metadata: { k: 1, by: side.name } }),
  "conversations.list": async (side, a) => {
    const query =
      { pay: { search: "parrot" }, wait: { metadata: { k: 1 } } }[a.word] ??
      (a.flag ? { userId: a.userId } : {});
    return (await side.to.conversations.list(query)).sort((x, y) => x.id.localeCompare(y.id));
  },
  "conversations.interrupted": (side) => side.to.conversations.interrupted(),
  "conversations.clear": (side) => side.to.conversations.clear(),
  "conversations.rewind": (side, a) => side.to.conversations.rewind(a.id, pick(side, a, "turn")),
  ...Object.fromEntries(
    ["get", "transcript", "queued", "history", "events", "modelCalls", "compact", "delete"].map((name) => [
      `conversations.${name}`,
      onConversation(name),
    ]),
  ),
  "approvals.list": (side, a) => side.to.approvals.list(a.flag ? { userId: a.userId } : {}),
  "approvals.get": (side, a) => side.to.approvals.get(pick(side, a, "approval")),
  "approvals.check": (side, a) =>
    side.to.approvals.check({ conversationId: a.id, call: { name: "pay", input: {} } }),
  "approvals.resolve": (side, a) =>
    side.to.approvals.resolve(pick(side, a, "approval"), { approve: true, remember: true }),
  "suspensions.list": (side) => side.to.suspensions.list(),
  "suspensions.get": (side, a) => side.to.suspensions.get(pick(side, a, "suspension")),
  "suspensions.resolve": (side, a) =>
    side.to.suspensions.resolve(pick(side, a, "suspension"), { result: side.name }),
  "suspensions.cancel": (side, a) => side.to.suspensions.cancel(pick(side, a, "suspension")),
  "users.erase": (side, a) => side.to.users.erase(a.userId),
  "plugins.load": (side, a) => side.name !== "root" && side.to.plugins.load(brand(side, a.id)),
  "plugins.unload": (side) => side.to.plugins.unload("brand"),
  "plugins.list": (side) => side.to.plugins.list().map(({ name }) => name),
};

/** A notice or a late answer queues behind a turn that waits, and its result would not come. */
async function wouldQueue(side, name, given) {
  const isAnswer = /^suspensions\.(resolve|cancel)$/.test(name);
  const answered = isAnswer ? await side.to.suspensions.get(pick(side, given, "suspension")) : null;
  if (name !== "notify" && !answered) return false;
  const waiting = (await side.to.conversations.get(answered?.conversationId ?? given.id))?.turnId;
  return Boolean(waiting) && waiting !== answered?.turnId;
}

async function perform(side, name, given) {
  if (await wouldQueue(side, name, given)) return;
  try {
    const returned = await operations[name](side, given);
    if (!returned?.result) return returned;
    const result = await returned.result;
    const { approvals, suspensions, turnId } = result;
    // A keyed turn has the same id in every tenant, so it is no use as another's.
    if (!given.flag) side.made.turn = turnId;
    side.made.approval = approvals[0]?.id ?? side.made.approval;
    side.made.suspension = suspensions?.[0]?.id ?? side.made.suspension;
    return result;
  } catch ({ code, message }) {
    // The runtime may still be taking its last look at the conversation, after the step before.
    if (!message.includes("is in use")) return { code, message };
    return sleep(5).then(() => perform(side, name, given));
  }
}

/** Plays the steps, and gives all that the south's calls, listener and plugin were shown. */
async function seenBySouth(store, steps) {
  const seen = [];
  const spy = {
    name: "spy",
    hooks: {
      async "turn-end"({ host }) {
        await host.store.write([{ key: String((await host.store.scan()).length), value: 1 }]);
        if (isSouth(host)) seen.push(await host.turns(), await host.store.scan());
      },
      "post-model-call": ({ host, messages }) => void (isSouth(host) && seen.push(structuredClone(messages))),
      init: ({ host, tenantId }) => void tenants.set(host, tenantId),
    },
  };
  const tenants = new Map();
  const isSouth = (host) => tenants.get(host) === "south";
  const agent = await createAgent({
    model: scriptedProvider(reply),
    tools,
    store,
    tenantPlugins: () => [spy],
  });
  const [north, south, root] = ["north", "south", "root"].map((name) => ({
    name,
    to: name === "root" ? agent : agent.tenant(name),
    made: {},
  }));
  [north.other, south.other, root.other] = [south, north, south];
  south.to.subscribe((event) => seen.push(event));
  // What memory recalls depends on the time, so the clock moves only with the south.
  vi.setSystemTime(START);
  try {
    for (const [who, name, given] of steps) {
      if (who === "south") vi.setSystemTime(Date.now() + 10);
      const side = { north, south, root }[who];
      const result = await perform(side, name, given);
      // A step may leave work behind, as a cancellation does. This sees it through.
      for (const id of ["a", "b"]) await perform(side, "work", { id });
      if (who === "south") seen.push({ name, result });
    }
  } finally {
    vi.useRealTimers();
    await agent.close();
  }
  const random = /[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{16,}|(?<=")(?![a-z_]{22})[\w-]{22}(?=\\?")/g;
  const isOpaque = (key) => /^(at|\w+At|\w+Ms|score|version)$/.test(key);
  return seen.map((each) =>
    JSON.stringify(each, (key, value) => (isOpaque(key) ? 0 : value)).replace(random, "ID"),
  );
}

function isIsolated(makeStore, numRuns) {
  const name = fc.constantFrom(
    ...Object.keys(operations),
    ...Array(14).fill("send"),
    ...Array(3).fill("approvals.resolve"),
  );
  const step = fc.tuple(fc.constantFrom("south", "south", "north", "north", "root"), name, args);
  const property = fc.asyncProperty(fc.array(step, { minLength: 90, maxLength: 90 }), async (steps) => {
    const alone = await seenBySouth(
      await makeStore(),
      steps.filter(([who]) => who === "south"),
    );
    expect(await seenBySouth(await makeStore(), steps)).toEqual(alone);
  });
  return fc.assert(property, {
    seed: 29,
    numRuns: Number(process.env.STORE_RUNS ?? numRuns),
    endOnFailure: true,
  });
}

test("every method of a tenant is among the operations", async () => {
  const agent = await createAgent({ model: scriptedProvider([]) });
  const { id: _, subscribe: __, ...tenant } = agent.tenant("north");
  const names = Object.entries(tenant).flatMap(([name, member]) =>
    typeof member === "function" ? name : Object.keys(member).map((inner) => `${name}.${inner}`),
  );
  expect(Object.keys(operations).sort()).toEqual(names.sort());
  await agent.close();
});

test("whatever others do, a tenant sees what it would alone: in memory", () =>
  isIsolated(() => undefined, 8));
test("and on SQLite", () => isIsolated(tempFile, 2));
describeWith("TEST_DATABASE_URL", "Postgres", () => {
  test("and on Postgres", () => isIsolated(tempSchema, 1));
});
