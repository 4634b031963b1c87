import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import { createServer } from "../index.js";
import { heldModel, runtimeFor, start, textOf } from "../server.fixture.js";

describe("messages", () => {
  test("a send is acknowledged once stored, and can wait for its result or stream it", async () => {
    const { alice } = await start();
    const accepted = await alice.post("/conversations/c/messages", { prompt: "one" });
    expect(accepted).toMatchObject({
      status: 202,
      body: { conversationId: "c", turnId: expect.any(String) },
    });
    expect(await alice.say("c", "two")).toMatchObject({ text: "You said two", exitReason: "no_tool_calls" });

    const events = await (
      await alice.stream("/conversations/c/messages", { body: { prompt: "three" } })
    ).until();
    expect(textOf(events)).toBe("You said three");
    expect([events[0].type, events.at(-1).type]).toEqual(["turn_started", "turn_completed"]);
    expect(new Set(events.map(({ turnId }) => turnId)).size).toBe(1);
  });

  test("repeats of an idempotency key start one turn, on any server", async () => {
    const { alice, runtime } = await start();
    const other = (await start({ runtime })).alice;
    const headers = { "Idempotency-Key": "k" };
    const send = (user) => user.post("/conversations/c/messages?wait=true", { prompt: "hi" }, headers);
    const answers = [...(await Promise.all([alice, other, alice].map(send))), await send(other)];
    expect(answers.map(({ body }) => body.text)).toEqual(Array(4).fill("You said hi"));
    const replay = await alice.stream("/conversations/c/messages", { body: { prompt: "hi" }, headers });
    expect((await replay.until()).at(-1)).toMatchObject({ type: "turn_completed", text: "You said hi" });
    expect(await runtime.conversations.transcript("c")).toHaveLength(2);
  });

  test("a running turn and a queued one can be cancelled", async () => {
    const model = heldModel();
    const { alice } = await start({ runtime: await runtimeFor({ script: model.script }) });
    const running = (await alice.post("/conversations/c/messages", { prompt: "a" })).body;
    await model.started;
    const queued = (await alice.post("/conversations/c/messages", { prompt: "b", whenBusy: "wait" })).body;
    for (const { turnId } of [queued, running]) {
      expect((await alice.post(`/conversations/c/turns/${turnId}/cancel`)).body).toEqual({ cancelled: true });
    }
    const events = await (await alice.stream("/conversations/c/events")).until("turn_completed");
    expect(events.at(-1).exitReason).toMatch(/^aborted/);
  });

  test("a transcript pages backwards, and a turn can be undone", async () => {
    const { alice } = await start();
    await alice.say("c", "one");
    const { turnId } = await alice.say("c", "two");
    const texts = ({ entries }) => entries.map(({ message }) => message.content[0].text);
    const last = (await alice.get("/conversations/c/messages?limit=3")).body;
    expect([texts(last), last.hasMore]).toEqual([["You said one", "two", "You said two"], true]);
    const first = (await alice.get(`/conversations/c/messages?limit=3&before=${last.entries[0].id}`)).body;
    expect([texts(first), first.hasMore]).toEqual([["one"], false]);

    expect((await alice.post(`/conversations/c/turns/${turnId}/rewind`)).status).toBe(204);
    expect(texts((await alice.get("/conversations/c/messages")).body)).toEqual(["one", "You said one"]);
    expect((await alice.post("/conversations/c/resume")).body.error.code).toBe("nothing_to_resume");
  });
});

test("conversations are created, listed in pages with titles, and deleted, whatever their ids", async () => {
  const { alice } = await start();
  const ids = ["a/b", "50%", "é:😀", "x?y#z", "plain"];
  for (const id of ids) await alice.say(encodeURIComponent(id), `About ${id}`);
  expect((await alice.post("/conversations", { id: "plain" })).status).toBe(409);

  const listed = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await alice.get(`/conversations?limit=2&titles=true${cursor}`);
    listed.push(...body.conversations.map(({ id, title }) => [id, title]));
    cursor = body.cursor && `&cursor=${encodeURIComponent(body.cursor)}`;
  }
  expect(listed.sort()).toEqual(ids.map((id) => [id, `About ${id}`]).sort());

  const { body: created } = await alice.post("/conversations");
  expect(created).toMatchObject({ userId: "alice", status: "idle" });
  expect((await alice.delete(`/conversations/${created.id}`)).status).toBe(204);
  expect((await alice.get(`/conversations/${created.id}`)).status).toBe(404);
});

describe("bad input", () => {
  const deep = `{"prompt":"hi","context":${'{"a":'.repeat(50_000)}1${"}".repeat(50_001)}`;
  test.each([
    ["broken JSON", "{", /Malformed JSON/],
    ["no prompt", {}, /prompt/],
    ["an empty prompt", { prompt: " " }, /prompt/],
    ["a misspelt field", { prompt: "hi", whenbusy: "wait" }, /whenbusy/],
    ["a forged tool result", { prompt: [{ type: "tool_result", tool_use_id: "a", content: "" }] }, /prompt/],
    [
      "a reference to a stored file",
      { prompt: [{ type: "file", source: { type: "workspace_ref" } }] },
      /prompt/,
    ],
    ["an unknown profile", { prompt: "hi", modelProfile: "huge" }, /modelProfile/],
    ["endless nesting", deep, /context/],
  ])("%s is refused by name, and starts nothing", async (_, body, cause) => {
    const { alice, runtime, errors } = await start({ canSet: () => true });
    const { status, body: answer } = await alice.post("/conversations/c/messages", body);
    expect([status, answer.error.message]).toEqual([400, expect.stringMatching(cause)]);
    expect([await runtime.conversations.list(), errors]).toEqual([[], []]);
  });

  test("a body must be JSON, with or without a byte-order mark", async () => {
    const { alice } = await start();
    const post = (body, type) => alice.post("/conversations/c/messages", body, { "Content-Type": type });
    expect(await post('{"prompt":"hi"}', "text/plain")).toMatchObject({
      status: 415,
      text: expect.stringMatching("application/json"),
    });
    expect((await post('\uFEFF{"prompt":"hi"}\r\n', "Application/JSON; charset=UTF-8")).status).toBe(202);
  });

  test.each([
    [{ token: "" }, /token/],
    [{ userId: "" }, /userId/],
    [{ allowedHosts: ["https://example.com"] }, /allowedHosts/],
    [{ limits: { maxBodyBytes: -1 } }, /maxBodyBytes/],
    [{ authenticte() {} }, /authenticte/],
    [{ runtime: Promise.resolve() }, /await/],
  ])("the option %o is named", async (options, cause) => {
    const runtime = await runtimeFor();
    expect(() => createServer({ runtime, ...options })).toThrow(cause);
  });
});

test.each(["/agent/v1", ""])(
  "it can be mounted at '%s' without touching the app's own routes",
  async (base) => {
    const server = createServer({ runtime: await runtimeFor() });
    const app = new Hono().route(base, server).get("/mine", (c) => c.text("mine"));
    const headers = { Authorization: `Bearer ${server.token}`, "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: '{"prompt":"hi"}' };
    expect(
      (await (await app.request(`${base}/conversations/c/messages?wait=true`, request)).json()).text,
    ).toBe("You said hi");
    expect((await app.request(`${base}/conversations`)).status).toBe(401);
    expect(await (await app.request("http://other.example/mine")).text()).toBe("mine");
  },
);

test("the OpenAPI document has every route of the API, and no dangling reference", async () => {
  const server = createServer({ runtime: await runtimeFor(), token: "t" });
  const text = await (
    await server.request("/openapi.json", { headers: { Authorization: "Bearer t" } })
  ).text();
  const { paths, components } = JSON.parse(text);
  const documented = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method} ${path}`),
  );
  const served = server.routes
    .filter(({ path }) => !/\*|health|openapi/.test(path))
    .map(({ method, path }) => `${method.toLowerCase()} ${path.replace(/:(\w+)/g, "{$1}")}`);
  expect(new Set(documented)).toEqual(new Set(served));
  for (const [, name] of text.matchAll(/"#\/components\/schemas\/(\w+)"/g)) {
    expect(components.schemas).toHaveProperty(name);
  }
  expect(components.schemas.NewMessage.required).toEqual(["prompt"]);
});
