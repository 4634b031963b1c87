import { memoryStore } from "@vellumai/runtime";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, test, vi } from "vitest";
import { createServer } from "../index.js";
import { latch, runtimeFor, seqsOf, slowly, start, textOf } from "../server.fixture.js";

const said = async (runtime) =>
  (await runtime.conversations.transcript("c")).map(({ message }) => message.content[0].text);

const door = {
  name: "door",
  hooks: {
    "user-input": (ctx) => (ctx.content[0].text === "rude" ? { refusal: "Please be polite." } : undefined),
  },
};

describe("an id that is used again", () => {
  test("an event id from the deleted conversation skips nothing of the new one", async () => {
    const { alice, runtime } = await start();
    await alice.say("c", "old");
    const old = await alice.stream("/conversations/c/events");
    await old.until("turn_completed");
    await alice.delete("/conversations/c");
    for (const prompt of ["one", "two"]) await alice.say("c", prompt);

    const stream = await alice.stream("/conversations/c/events", {
      headers: { "Last-Event-ID": old.lastId },
    });
    expect((await stream.until("message")).at(-1).message.content[0].text).toBe("one");
    const { cursor } = (await alice.get("/conversations/c/messages")).body;
    const next = await alice.stream(`/conversations/c/events?after=${cursor}`);
    await runtime.send({ conversationId: "c", userId: "alice", prompt: "three" }).result;
    expect((await next.until("message")).at(-1).message.content[0].text).toBe("three");
  });

  test.each([
    ["delete", (alice) => alice.delete("/conversations/c")],
    ["rewind", (alice, turnId) => alice.post(`/conversations/c/turns/${turnId}/rewind`)],
    ["update", (alice) => alice.patch("/conversations/c", { title: "Hers" })],
  ])("a %s that stalls after its check spares the new owner's conversation", async (method, request) => {
    const real = await runtimeFor();
    const [stalled, resumed] = [latch(), latch()];
    const stall = async (...args) => {
      stalled.open();
      await resumed.opened;
      return real.conversations[method](...args);
    };
    const { alice } = await start({
      runtime: { ...real, conversations: { ...real.conversations, [method]: stall } },
    });
    const send = (userId) =>
      real.send({ conversationId: "c", userId, prompt: userId, idempotencyKey: "k" }).result;
    const answer = request(alice, (await send("alice")).turnId);
    await stalled.opened;
    await real.conversations.delete("c");
    await send("bob");
    resumed.open();
    expect((await answer).status).toBe(404);
    expect([await said(real), (await real.conversations.get("c")).metadata]).toEqual([
      ["bob", "You said bob"],
      {},
    ]);
  });

  test("a DELETE that names its incarnation can be repeated safely", async () => {
    const { alice } = await start();
    const { incarnation } = (await alice.post("/conversations", { id: "c" })).body;
    const remove = async () => (await alice.delete(`/conversations/c?incarnation=${incarnation}`)).status;
    expect(await remove()).toBe(204);
    await alice.say("c", "new");
    expect([await remove(), (await alice.get("/conversations/c")).status]).toEqual([404, 200]);
  });
});

describe("a call that would run with the server's account", () => {
  const decision = { type: "defer", reason: "It is the shell.", approver: "operator" };
  async function asked(options, user = "alice") {
    const execute = vi.fn(() => "Ran.");
    const plugins = [{ name: "policy", hooks: { "pre-tool-use": () => ({ decision }) } }];
    const runtime = await runtimeFor({
      plugins,
      tools: [{ name: "shell", input_schema: { type: "object" }, execute }],
    });
    const app = await start({ runtime, ...options });
    const [{ id }] = (await app.as(user).say("c", "use shell")).approvals;
    const answer = async (who, approve) => (await who.post(`/approvals/${id}?wait=true`, { approve })).status;
    return { ...app, execute, answer };
  }

  test.each(["alice", "operator"])("the user %s cannot approve it, but can decline it", async (user) => {
    const { as, answer, execute } = await asked({}, user);
    expect([await answer(as(user), true), await answer(as("bob"), false)]).toEqual([403, 404]);
    expect([await answer(as(user), false), execute.mock.calls]).toEqual([200, []]);
  });

  test("an operator can approve it, and so can whom canApprove allows", async () => {
    const first = await asked({});
    const second = await asked({ canApprove: ({ userId }) => userId === "alice" });
    expect([await first.answer(first.operator, true), await second.answer(second.alice, true)]).toEqual([
      200, 200,
    ]);
    expect([first, second].map(({ execute }) => execute.mock.calls.length)).toEqual([1, 1]);
  });

  test("the user's next message does not wait behind it", async () => {
    const { alice, execute } = await asked({});
    expect([(await alice.say("c", "never mind")).exitReason, execute.mock.calls]).toEqual([
      "no_tool_calls",
      [],
    ]);
  });

  test("only an operator is shown what it would change", async () => {
    const { alice, operator } = await asked({ previewCall: () => ({ directory: "/srv", diff: "-hunter2" }) });
    expect((await operator.get("/approvals")).body.approvals[0].preview.diff).toBe("-hunter2");
    expect((await alice.get("/approvals")).text).not.toMatch(/hunter2|srv/);
  });
});

test("a token's userId that is undefined is refused, and does not reach everyone", async () => {
  const runtime = await runtimeFor();
  expect(() => createServer({ runtime, userId: undefined })).toThrow("userId");
});

test("a message that replaces a turn erases nothing unless it is accepted", async () => {
  const { alice, runtime } = await start({ runtime: await runtimeFor({ plugins: [door] }) });
  const { turnId: replaces } = await alice.say("c", "one");
  await alice.say("c", "two");
  const edit = (prompt) => alice.post("/conversations/c/messages?wait=true", { prompt, replaces });
  expect(await edit("rude")).toMatchObject({
    status: 422,
    body: { error: { code: "refused", message: "Please be polite." } },
  });
  expect(await said(runtime)).toEqual(["one", "You said one", "two", "You said two"]);
  await edit("uno");
  expect(await said(runtime)).toEqual(["uno", "You said uno"]);
});

test("a refusal in a run reaches an end user in the result and in the events", async () => {
  const budget = {
    name: "budget",
    hooks: { "pre-model-call": () => ({ refusal: "Your budget is spent." }) },
  };
  const { alice } = await start({ runtime: await runtimeFor({ plugins: [budget] }) });
  const refused = { exitReason: "refused", refusal: "Your budget is spent." };
  expect(await alice.say("c", "hi")).toMatchObject(refused);
  expect(
    (await (await alice.stream("/conversations/c/events")).until("turn_completed")).at(-1),
  ).toMatchObject(refused);
});

test("what a turn cost is shown to operators alone", async () => {
  const profiles = { main: { provider: scriptedProvider(() => "Hi."), price: { input: 3, output: 15 } } };
  const { alice, operator } = await start({ runtime: await runtimeFor({ profiles }) });
  const seenBy = async (who, id) => [
    await who.say(id, "hi"),
    await (await who.stream(`/conversations/${id}/events`)).until("turn_completed"),
  ];
  expect(JSON.stringify(await seenBy(alice, "a"))).not.toMatch("costUsd");
  for (const seen of await seenBy(operator, "b")) expect(JSON.stringify(seen)).toMatch("costUsd");
});

test("a server runs the turns that another accepted and never finished", async () => {
  const store = memoryStore();
  const dead = await runtimeFor({ store, dispatch: () => {} });
  await dead.send({ conversationId: "c", userId: "alice", prompt: "hi" }).accepted;
  const { alice } = await start({ runtime: await runtimeFor({ store }) });
  const events = await (await alice.stream("/conversations/c/events")).until("turn_completed");
  expect(events.at(-1).text).toBe("You said hi");
});

test("a client that arrives in the middle of a reply gets it from its start, once", async () => {
  const released = latch();
  const runtime = await runtimeFor({ script: [slowly("One ", released.opened, "two.")] });
  const { alice } = await start({ runtime });
  await (await alice.stream("/conversations/c/messages", { body: { prompt: "Count." } })).until("text_delta");
  const { cursor } = (await alice.get("/conversations/c/messages")).body;
  const late = await alice.stream(`/conversations/c/events?after=${cursor}`);
  expect(await late.until("text_delta")).toMatchObject([{ type: "reply_discarded" }, { text: "One " }]);
  released.open();
  const rest = await late.until("turn_completed");
  expect([textOf(rest), new Set(seqsOf(rest)).size]).toEqual(["two.", seqsOf(rest).length]);
});

test("health fails, with the reason, while the runtime says that no turns are being run", async () => {
  const runtime = await runtimeFor();
  expect((await (await start({ runtime })).alice.get("/health")).status).toBe(200);
  const health = async () => ({ ok: false, reason: "No worker is taking turns." });
  const { alice } = await start({ runtime: { ...runtime, health } });
  expect(await alice.get("/health")).toMatchObject({
    status: 503,
    body: { error: { code: "unhealthy", message: "No worker is taking turns." } },
  });
});

describe("within the caller's rights", () => {
  const authenticate = ({ headers }) => ({ userId: headers.get("X-User"), metadata: { tenant: "north" } });
  const filter = (metadata) => `/conversations?metadata=${encodeURIComponent(JSON.stringify(metadata))}`;
  const idsOf = ({ body }) => body.conversations.map(({ id }) => id);

  test("an owner renames a conversation, and neither sets nor probes its metadata", async () => {
    const { alice, bob, operator } = await start({ authenticate });
    await alice.say("c", "hi");
    expect((await alice.patch("/conversations/c", { title: "Kettle" })).body).not.toHaveProperty("metadata");
    expect((await alice.get("/conversations?titles=true")).body.conversations).toMatchObject([
      { title: "Kettle" },
    ]);
    const refused = await Promise.all([
      bob.patch("/conversations/c", { title: "Mine" }),
      alice.patch("/conversations/c", { metadata: { plan: "free" } }),
      alice.get(filter({ tenant: "north" })),
      alice.get("/conversations?search=north"),
      operator.get("/conversations?metadata=%7B"),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([404, 403, 403, 403, 400]);
    expect(idsOf(await operator.get(filter({ tenant: "north" })))).toEqual(["c"]);
  });

  test("with canSet, metadata merges and filters one's own, and the embedder's keys stand", async () => {
    const { alice, bob, runtime } = await start({ authenticate, canSet: (_, field) => field === "metadata" });
    for (const [who, id] of [
      [alice, "a"],
      [alice, "b"],
      [bob, "c"],
    ])
      await who.say(id, "hi");
    await alice.patch("/conversations/a", { metadata: { isOpen: true, tenant: "south" } });
    await bob.patch("/conversations/c", { metadata: { isOpen: true, tenant: null } });
    expect(idsOf(await alice.get(filter({ isOpen: true })))).toEqual(["a"]);
    for (const id of ["a", "c"]) {
      expect((await runtime.conversations.get(id)).metadata).toEqual({ tenant: "north", isOpen: true });
    }
  });

  test("a request can narrow the caller's tools and steps, and cannot widen them", async () => {
    const offered = [];
    const script = ({ tools }) => offered.push(tools.map(({ name }) => name).join()) && toolCall("broken");
    const { alice } = await start({
      runtime: await runtimeFor({ script }),
      authenticate: () => ({ userId: "alice", toolNames: ["email", "broken"], maxSteps: 2 }),
      canSet: () => true,
    });
    await alice.post("/conversations/a/messages?wait=true", {
      prompt: "Go.",
      toolNames: ["broken", "refund"],
      maxSteps: 9,
    });
    await alice.post("/conversations/b/messages?wait=true", { prompt: "Go.", maxSteps: 1 });
    expect(offered.map((names) => names.split(",").sort().join())).toEqual([
      "broken",
      "broken",
      "broken,email",
    ]);
  });

  test("an answer edits a call's input only with canSet", async () => {
    const execute = vi.fn(() => "Sent.");
    const runtime = await runtimeFor({
      tools: [{ name: "email", input_schema: { type: "object" }, execute }],
    });
    const [strict, lenient] = [
      await start({ runtime }),
      await start({ runtime, canSet: (_, field) => field === "input" }),
    ];
    const [{ id }] = (await strict.alice.say("c", "use email")).approvals;
    const edit = ({ alice }) =>
      alice.post(`/approvals/${id}?wait=true`, { approve: true, input: { amount: 2 } });
    expect([(await edit(strict)).status, (await edit(lenient)).status]).toEqual([403, 200]);
    expect(execute.mock.calls.map(([input]) => input)).toEqual([{ amount: 2 }]);
  });
});
