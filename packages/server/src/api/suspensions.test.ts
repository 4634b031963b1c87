import { toolCall } from "@vellumai/testing";
import { expect, test } from "vitest";
import { runtimeFor, start } from "../server.fixture.js";

const resolve = (caller, id, body = { result: "OK" }) => caller.post(`/suspensions/${id}?wait=true`, body);

test("a user resolves a suspension that is for them once, and nobody else learns of it", async () => {
  const { alice, bob } = await start({ canResolve: () => true });
  const [{ id }] = (await alice.say("c", "use sign_in")).suspensions;
  expect((await alice.get("/suspensions")).body.suspensions).toMatchObject([
    { id, data: { url: "/sign-in" }, canResolve: true },
  ]);
  expect((await bob.get("/suspensions?conversationId=c")).body.suspensions).toEqual([]);
  expect(await resolve(bob, id)).toEqual(await resolve(bob, "unknown"));
  expect((await bob.post(`/suspensions/${id}/cancel`)).status).toBe(404);

  expect((await resolve(alice, id, {})).status).toBe(400);
  expect((await resolve(alice, id, { result: 1, by: "boss" })).status).toBe(403);
  expect((await resolve(alice, id)).body.text).toBe("Done.");
  expect((await resolve(alice, id)).status).toBe(409);
});

const WHOEVER =
  "by default, a user named %s can cancel a suspension, but neither resolve it nor read its data";
test.each(["alice", "operator"])(WHOEVER, async (name) => {
  const { as, operator } = await start({ chat: { aiVersion: 7 } });
  const alice = as(name);
  const result = await alice.say("c", "use export");
  const [{ id }] = result.suspensions;
  const seen = [
    result,
    await alice.get("/suspensions"),
    await alice.get("/chat/c"),
    await (await alice.send("GET", "/chat/c/stream")).text(),
    await (await alice.stream("/conversations/c/events")).until("turn_completed"),
  ].map((each) => JSON.stringify(each));
  expect(seen.filter((text) => text.includes(id) && !text.includes("hunter2"))).toEqual(seen);
  expect((await operator.get("/suspensions")).text).toMatch("hunter2");
  expect((await resolve(alice, id)).body.error.code).toBe("resolver_required");
  expect((await resolve(operator, id)).body.text).toBe("Done.");

  const [second] = (await alice.say("c", "use export")).suspensions;
  expect((await alice.post(`/suspensions/${second.id}/cancel?wait=true`)).body.text).toBe("Done.");
});

test("a named resolver is told nothing of the conversation but the call", async () => {
  const tools = [{ name: "ship", execute: (_, ctx) => ctx.suspend({ data: "Parcel 1", resolver: "depot" }) }];
  const runtime = await runtimeFor({ script: [toolCall("ship"), "A secret."], tools });
  const { alice, bob, as } = await start({
    runtime,
    canResolve: ({ userId }, { resolver }) => userId === resolver,
  });
  const { turnId } = await alice.say("c", "Go.");
  expect((await bob.get("/suspensions?resolver=depot")).body.suspensions).toEqual([]);
  const [{ id, data }] = (await as("depot").get("/suspensions?resolver=depot")).body.suspensions;
  expect([data, (await resolve(as("depot"), id)).body]).toEqual([
    "Parcel 1",
    { conversationId: "c", turnId },
  ]);
});

test("a notice is for operators, is hidden, is sent once, and can wait for its time", async () => {
  const { alice, bob, operator } = await start({ runtime: await runtimeFor({ script: () => "Noted." }) });
  await alice.say("c", "Hi");
  const notify = (caller, body, id = "c") => caller.post(`/conversations/${id}/notices?wait=true`, body);
  const body = { text: "Exported.", idempotencyKey: "job-1" };
  const refused = [
    notify(alice, body),
    notify(bob, body),
    notify(operator, body, "none"),
    notify(operator, { ...body, at: "9am" }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 404, 404, 400]);

  for (const _ of [1, 2]) expect((await notify(operator, body)).body.text).toBe("Noted.");
  const { entries } = (await alice.get("/conversations/c/messages")).body;
  expect(entries.map(({ message }) => message.content[0].text)).toEqual(["Hi", "Noted.", "Noted."]);
  const timed = await notify(operator, { text: "Good morning.", at: "2999-01-01T09:00:00+01:00" });
  expect(timed.status).toBe(202);
  expect((await operator.post(`/conversations/c/turns/${timed.body.turnId}/cancel`)).body.cancelled).toBe(
    true,
  );
});

test("a browser's return from OAuth resolves its own user's suspension, once", async () => {
  const { alice, bob, as, runtime } = await start();
  await alice.say("c", "use sign_in");
  const back = async (caller, state = "s1") =>
    (await caller.send("GET", `/suspensions/callback?state=${state}&code=k7`)).status;
  expect([await back(as("")), await back(bob), await back(alice, "s2")]).toEqual([401, 404, 404]);
  const result = new Promise((done) =>
    runtime.subscribe((event) => event.type === "tool_result" && done(event.result)),
  );
  expect([await back(alice), await back(alice)]).toEqual([200, 404]);
  expect(JSON.parse((await result).content)).toEqual({ state: "s1", code: "k7" });
});
