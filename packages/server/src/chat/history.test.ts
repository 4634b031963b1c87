import { memoryStore } from "@vellumai/runtime";
import { toolCall } from "@vellumai/testing";
import fc from "fast-check";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { intercepted } from "../../../runtime/src/runtime.fixture.js";
import { createServer } from "../index.js";
import { runtimeFor, start } from "../server.fixture.js";

const chat = { aiVersion: 7 };
const text = (words) => ({ type: "text", text: words });
const file = (media_type, data) => ({
  type: media_type === "image/png" ? "image" : "file",
  source: { type: "base64", media_type, data: btoa(data) },
});

test("pages of any size make the whole chat, with its imported history and hidden prompts", async () => {
  const { alice, runtime } = await start({ chat });
  const imported = [0, 1, 2].flatMap((index) => [
    { role: "user", content: [text(`Old ${index}`)] },
    { role: "assistant", content: [toolCall("email", {}, `c${index}`)] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: `c${index}`, content: "Sent." }] },
    { role: "assistant", content: [text("Done.")] },
  ]);
  await runtime.conversations.create({ id: "c", userId: "alice", messages: imported });
  for (const [index, prompt] of ["Hi", "use email", "Hidden", "use broken", "use email"].entries()) {
    await runtime.send({ conversationId: "c", userId: "alice", prompt, isHiddenPrompt: index === 2 }).result;
  }
  const bare = (messages) => messages.map(({ id, parts }) => ({ id, parts }));
  const whole = (await alice.get("/chat/c")).body;
  expect([whole.length, whole[0].metadata.hasEarlier]).toEqual([18, undefined]);

  const property = fc.asyncProperty(fc.infiniteStream(fc.integer({ min: 1, max: 6 })), async (limits) => {
    const messages = (await alice.get(`/chat/c?limit=${limits.next().value}`)).body;
    while (messages[0].metadata.hasEarlier) {
      const { body } = await alice.get(`/chat/c?limit=${limits.next().value}&before=${messages[0].id}`);
      if (body.length === 0) break;
      messages.unshift(...body);
    }
    expect(bare(messages)).toEqual(bare(whole));
  });
  await fc.assert(property, { numRuns: 15, seed: 2 });
});

test("opening a long chat reads no more than opening a short one, and a change reads only its turn", async () => {
  let read = 0;
  const store = intercepted(memoryStore(), async (name, proceed) => {
    const result = await proceed();
    if (name === "log.read") read += result.length;
    return result;
  });
  const { alice, runtime } = await start({ chat, runtime: await runtimeFor({ store }) });
  const say = () => runtime.send({ conversationId: "c", userId: "alice", prompt: "Hi" }).result;
  const costs = [];
  for (const turns of [30, 200]) {
    for (let turn = 0; turn < turns; turn++) await say();
    read = 0;
    const { cursor } = (await alice.get("/chat/c/changes")).body;
    costs.push(read);
    await say();
    read = 0;
    const { messages } = (await alice.get(`/chat/c/changes?after=${cursor}`)).body;
    expect([messages.length, read < 12]).toEqual([2, true]);
  }
  expect(costs[1]).toBe(costs[0]);
});

test("a file has an address under the server's path, for its owner alone, and never runs as a page", async () => {
  const runtime = await runtimeFor();
  const server = createServer({ runtime, chat, authenticate: ({ headers }) => headers.get("X-User") });
  onTestFinished(server.drain);
  const app = new Hono().route("/chat/:shop", server);
  const get = (path, user = "alice") => app.request(path, { headers: { "X-User": user } });
  const messages = [
    { role: "user", content: [file("image/png", "old")] },
    { role: "assistant", content: [text("Nice.")] },
  ];
  await runtime.conversations.create({ id: "a/b", userId: "alice", messages });
  const send = (...prompt) => runtime.send({ conversationId: "a/b", userId: "alice", prompt });
  await send(file("text/html", "<script>"), text("use refund")).result;
  await send(file("image/png", "queued"), text("Look.")).accepted;

  const parts = (await (await get("/chat/north/chat/a%2Fb")).json()).flatMap(({ parts }) => parts);
  const urls = parts.flatMap(({ url }) => url ?? []);
  const responses = await Promise.all(urls.map((url) => get(url)));
  expect(await Promise.all(responses.map((each) => each.text()))).toEqual(["old", "<script>", "queued"]);
  expect(Object.fromEntries(responses[1].headers)).toMatchObject({
    "content-disposition": "attachment",
    "content-security-policy": "sandbox",
    "x-content-type-options": "nosniff",
  });
  expect((await get(urls[0], "bob")).status).toBe(404);
  await runtime.conversations.delete("a/b");
  expect((await get(urls[0])).status).toBe(404);
});

test("a file's address outlasts the regeneration of its reply", async () => {
  const { alice } = await start({ chat });
  await alice.say("c", [file("image/png", "photo"), text("Look.")]);
  const [message] = (await alice.get("/chat/c")).body;
  const body = { id: "c", trigger: "regenerate-message", messages: [message] };
  for (const _ of [1, 2])
    expect(await (await alice.send("POST", "/chat", body)).text()).toContain("text-delta");
  expect((await alice.send("GET", message.parts[0].url)).status).toBe(200);
});

test("a message cannot take more than a body's worth of files by address", async () => {
  const { alice } = await start({ chat, limits: { maxBodyBytes: 10_000 } });
  await alice.say("c", [file("image/png", "x".repeat(3000)), text("Look.")]);
  const [part] = (await alice.get("/chat/c")).body[0].parts;
  const body = { id: "c", messages: [{ id: "m", role: "user", parts: Array(3).fill(part) }] };
  expect((await alice.post("/chat", body)).body.error.code).toBe("body_too_large");
});

test("requests that wait for a change count as streams, and end when the server drains", async () => {
  const { alice, server } = await start({ chat, limits: { maxStreamsPerUser: 1 } });
  const waits = [1, 2].map(() => alice.get("/chat/c/changes?after=0&wait=true"));
  expect((await Promise.race(waits)).status).toBe(429);
  await server.close();
  expect((await Promise.all(waits)).map(({ status }) => status).sort()).toEqual([204, 429]);
});
