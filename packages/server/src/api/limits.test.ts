import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { heldModel, runtimeFor, start } from "../server.fixture.js";

const chat = { aiVersion: 7 };
const chatBody = (parts) => ({ id: "c", messages: [{ id: "m", role: "user", parts }] });
const hi = { type: "text", text: "Hi" };
const asEvents = { Accept: "text/event-stream" };

const STREAMS = {
  "a message's events": (user) => user.send("POST", "/conversations/c/messages", { prompt: "Hi" }, asEvents),
  "a conversation's events": (user) => user.send("GET", "/conversations/c/events"),
  "a chat's reply": (user) => user.send("POST", "/chat", chatBody([hi])),
  "a chat's resumed reply": (user) => user.send("GET", "/chat/c/stream"),
};

/** Alice's turn never ends, and `session.now` is what `authenticate` does. */
async function duringTurn(user = "alice") {
  const session = { now: () => user, checks: 0 };
  const authenticate = () => ++session.checks && session.now();
  const runtime = await runtimeFor({ script: heldModel().script });
  const app = await start({ runtime, chat, authenticate, limits: { reauthenticateMs: 40 } });
  await app.alice.post("/conversations/c/messages", { prompt: "Go." });
  return { ...app, session };
}

describe("a caller whom authenticate no longer accepts", () => {
  test.each(Object.keys(STREAMS))("loses %s, which no proxy may compress", async (name) => {
    const { alice, session } = await duringTurn();
    const response = await STREAMS[name](alice);
    let isOpen = true;
    const ended = response.text().then(() => (isOpen = false));
    await expect.poll(() => session.checks).toBeGreaterThan(3);
    expect([isOpen, response.headers.get("Cache-Control")]).toEqual([true, "no-store, no-transform"]);
    session.now = () => null;
    await ended;
  });

  test.each([
    ["names someone else", () => "bob"],
    ["takes the operator's rights away", () => "alice"],
    ["throws", () => Promise.reject(new Error("Down."))],
    ["hangs", () => new Promise(() => {})],
  ])("loses a stream if it now %s", async (_, now) => {
    const { alice, session } = await duringTurn({ userId: "alice", isOperator: true });
    const stream = await alice.stream("/conversations/c/events");
    await stream.until("text_delta");
    session.now = now;
    expect(await stream.until("turn_completed")).toEqual([]);
  });

  test("is not given the result that they waited for", async () => {
    let user = "alice";
    const script = () => {
      user = null;
      return new Promise((resolve) => setTimeout(resolve, 20, "Secret."));
    };
    const runtime = await runtimeFor({ script });
    const { alice } = await start({ runtime, authenticate: () => user, limits: { reauthenticateMs: 10 } });
    expect(await alice.say("c", "Go.")).toMatchObject({ error: { code: "unauthorized" } });
  });
});

describe("a large body", () => {
  const invalid = (count) => Array(count).fill({});
  const keys = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, 0]));
  test.each([
    ["/chat", (count) => chatBody(invalid(count))],
    ["/conversations/c/messages", (count) => ({ prompt: invalid(count) })],
    ["/conversations/c/messages", (count) => ({ prompt: "Hi", toolNames: invalid(count) })],
    ["/conversations/c/messages", (count) => keys(count)],
    ["/conversations", (count) => ({ messages: [{ role: "user", content: invalid(count) }] })],
  ])("of invalid values to %s is refused unparsed, or for its first fault", async (path, body) => {
    const { alice } = await start({ chat });
    expect((await alice.post(path, body(260_000))).body.error.code).toBe("body_too_large");
    const refusal = await (await alice.send("POST", path, body(20_000))).text();
    expect(refusal).toMatch(/error/);
    expect(refusal.length).toBeLessThan(500);
    expect(refusal).not.toMatch(/\.1\b/);
  });

  test("of text is accepted, whatever the text", async () => {
    const { alice } = await start({ runtime: await runtimeFor({ script: () => "Read." }) });
    const pieces = fc.string({ unit: fc.constantFrom('"', "\\", "[", "{", ","), minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(pieces, fc.uuid(), async (piece, id) => {
      expect((await alice.say(id, `${piece}${",".repeat(260_000)}${piece}`)).text).toBe("Read.");
    });
    await fc.assert(property, { numRuns: 10, seed: 5 });
  });
});

test("a transcript comes in pages of bounded size, which together are the whole", async () => {
  const { alice, runtime } = await start({ limits: { maxBodyBytes: 10_000 } });
  const photo = {
    type: "image",
    source: { type: "base64", media_type: "image/png", data: "A".repeat(8000) },
  };
  for (let turn = 0; turn < 70; turn++) {
    await runtime.send({ conversationId: "c", userId: "alice", prompt: turn < 10 ? [photo, hi] : "Hi" })
      .result;
  }
  const pages = [await alice.get("/conversations/c/messages")];
  while (pages[0].body.hasMore) {
    pages.unshift(await alice.get(`/conversations/c/messages?before=${pages[0].body.entries[0].id}`));
  }
  expect(pages.at(-1).body.entries).toHaveLength(100);
  expect(Math.max(...pages.map(({ text }) => text.length))).toBeLessThan(35_000);
  expect(pages.flatMap(({ body }) => body.entries)).toEqual(await runtime.conversations.transcript("c"));
});

test("another message under a used idempotency key is a conflict", async () => {
  const { alice } = await start();
  const send = (body) => alice.post("/conversations/c/messages", body, { "Idempotency-Key": "k" });
  const bodies = [
    { prompt: "A" },
    { prompt: "A" },
    { prompt: "B" },
    { prompt: "A", idempotencyKey: "other" },
  ];
  const statuses = [];
  for (const body of bodies) statuses.push((await send(body)).status);
  expect(statuses).toEqual([202, 202, 409, 400]);
});
