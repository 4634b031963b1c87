// Times the HTTP API over loopback, at a usual size and at ten times that or more. Client and server share this
// process, so each figure includes both. Run `npm run build` first, then `node --expose-gc bench/http.mjs`.
// An argument picks the cases whose names contain it.
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createRuntime, toUIMessageStreamResponse } from "../packages/runtime/dist/index.js";
import { recorder, serve } from "../packages/server/dist/index.js";
import { sqliteStore } from "../packages/store-sql/dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "bench-http-"));
const WORD = "word ";
const MIB = 1024 * 1024;

/** The prompt is the number of deltas. It yields between them, as a network would. */
const provider = {
  name: "bench",
  model: "bench",
  async sendMessage(messages, { onEvent }) {
    const deltas = Number(messages.at(-1).content.at(-1).text) || 0;
    for (let sent = 0; sent < deltas; sent++) {
      onEvent({ type: "text_delta", text: WORD });
      await new Promise(setImmediate);
    }
    const content = [{ type: "text", text: WORD.repeat(deltas) || "Done." }];
    return { content, model: "bench", stopReason: "end_turn", usage: { inputTokens: 1, outputTokens: 1 } };
  },
};

async function setUp(options) {
  const runtime = await createRuntime({ profiles: { main: { provider, maxInputTokens: 1e9 } }, ...options });
  const server = await serve({
    runtime,
    port: 0,
    chat: { aiVersion: 7 },
    authenticate: ({ headers }) => headers.get("X-User"),
  });
  async function open(path, { body, json = JSON.stringify(body), user = "user", headers } = {}) {
    const method = json ? "POST" : "GET";
    const all = { "X-User": user, "Content-Type": "application/json", ...headers };
    const [response] = await once(request(server.url + path, { method, headers: all }).end(json), "response");
    if (response.statusCode >= 300) throw new Error(await text(response));
    return response;
  }
  const call = async (path, options) => JSON.parse(await text(await open(path, options)));
  const send = (conversationId, prompt, userId = "user") =>
    runtime.send({ conversationId, userId, prompt }).result;
  const close = () => server.close({ graceMs: 0 }).then(() => runtime.close());
  return { runtime, open, call, send, close };
}

/** Reads a stream until that many turns have ended. */
async function readTurns(response, turns) {
  let rest = "";
  let ended = 0;
  for await (const chunk of response) {
    const frames = (rest + chunk).split("\n\n");
    rest = frames.pop();
    ended += frames.filter((frame) => frame.includes('"turn_completed"')).length;
    if (ended === turns) return;
  }
  throw new Error(`The stream ended after ${ended} of ${turns} turns.`);
}

async function times(count, work) {
  for (let index = 0; index < count; index++) await work(index);
}

function check(actual, expected) {
  if (actual !== expected) throw new Error(`Expected ${expected}, got ${actual}.`);
}

function manyTurns({ call }, size) {
  const say = (id) => call(`/conversations/c${id}/messages?wait=true`, { body: { prompt: "0" } });
  const client = (_, lane) =>
    times(size / 10, async (index) => check((await say(`${lane}-${index}`)).text, "Done."));
  return () => Promise.all(Array.from({ length: 10 }, client));
}

/** What a page asks for when it loads. */
async function openChat({ open, call }) {
  check((await call("/chat/c")).at(-1).parts.at(-1).text, "Done.");
  check((await text(await open("/chat/c/stream"))).includes("Done."), true);
}

const onSqlite = () => ({ store: sqliteStore(join(folder, `${randomUUID()}.db`)) });

/** A case has a name, a usual size, a function that prepares and gives the work, runtime options and a factor. */
const CASES = [
  ["turns, 10 clients, each in a new conversation", 500, manyTurns],
  ["the same with the recorder", 500, manyTurns, () => ({ plugins: [recorder()] })],
  [
    "deltas in one reply, over SSE",
    10_000,
    ({ open }, size) =>
      async () => {
        const options = { body: { prompt: String(size) }, headers: { Accept: "text/event-stream" } };
        await readTurns(await open("/conversations/c/messages", options), 1);
      },
  ],
  [
    "deltas in one reply, as a UI message stream",
    10_000,
    ({ runtime }, size) =>
      async () => {
        const body = await toUIMessageStreamResponse(runtime.send({ prompt: String(size) })).text();
        check(body.split(WORD).length - 1, size);
      },
  ],
  [
    "open streams, each with a turn of 20 deltas",
    100,
    async ({ runtime, open, send }, size) => {
      const ids = Array.from({ length: size }, (_, index) => `c${index}`);
      const streams = [];
      for (const id of ids) {
        await runtime.conversations.create({ id, userId: id });
        streams.push(await open(`/conversations/${id}/events`, { user: id }));
      }
      return () =>
        Promise.all([
          ...streams.map((stream) => readTurns(stream, 1)),
          ...ids.map((id) => send(id, "20", id)),
        ]);
    },
  ],
  [
    "turns replayed from the log",
    200,
    async ({ open, send }, size) => {
      await times(size, () => send("c", "0"));
      return async () => readTurns(await open("/conversations/c/events"), size);
    },
  ],
  [
    "messages in a transcript",
    10_000,
    async ({ runtime, call }, size) => {
      const content = [{ type: "text", text: WORD.repeat(40) }];
      const messages = Array.from({ length: size }, (_, index) => ({
        role: index % 2 ? "assistant" : "user",
        content,
      }));
      await runtime.conversations.create({ id: "c", userId: "user", messages });
      return async () => {
        let page = await call(`/conversations/c/messages?limit=${size}`);
        let count = page.entries.length;
        for (; page.hasMore; count += page.entries.length) {
          page = await call(`/conversations/c/messages?limit=${size}&before=${page.entries[0].id}`);
        }
        check(count, size);
      };
    },
  ],
  [
    "turns behind the last 20 messages, 500 reads, on SQLite",
    200,
    async ({ call, send }, size) => {
      await times(size, () => send("c", "0"));
      return () =>
        times(500, async () => check((await call("/conversations/c/messages?limit=20")).entries.length, 20));
    },
    onSqlite,
  ],
  [
    "turns in a chat, opened 20 times, on SQLite",
    50,
    async (setting, size) => {
      await times(size, () => setting.send("c", "0"));
      return () => times(20, () => openChat(setting));
    },
    onSqlite,
    100,
  ],
  [
    "open chat pages, each hearing of a notice, on SQLite",
    100,
    async ({ runtime, call, send }, size) => {
      const pages = [];
      for (let index = 0; index < size; index++) {
        const user = `c${index}`;
        await send(user, "0", user);
        const { cursor } = await call(`/chat/${user}/changes`, { user });
        pages.push([user, call(`/chat/${user}/changes?wait=true&after=${cursor}`, { user })]);
      }
      const hear = async ([id, changes]) => {
        const { turnId } = await runtime.notify(id, "Ready.").result;
        check((await changes).lastTurn.id, turnId);
      };
      return () => Promise.all(pages.map(hear));
    },
    onSqlite,
  ],
  [
    "photos of 2 MB in a chat, opened 5 times, on SQLite",
    8,
    async (setting, size) => {
      const source = { type: "base64", media_type: "image/jpeg", data: randomBytes(2e6).toString("base64") };
      await times(size, () =>
        setting.send("c", [
          { type: "image", source },
          { type: "text", text: "0" },
        ]),
      );
      return () => times(5, () => openChat(setting));
    },
    onSqlite,
  ],
  [
    "kB of invalid parts in a chat request",
    780,
    ({ open }, size) => {
      const json = `{"id":"c","messages":[{"id":"m","role":"user","parts":[${"{},".repeat((size * 1000) / 3)}{}]}]}`;
      return async () => check(/error/.test(await open("/chat", { json }).then(text, String)), true);
    },
  ],
  [
    "conversations, 20 listings of 50 with titles",
    1000,
    async ({ call, send }, size) => {
      await times(size, (index) => send(`c${index}`, "0"));
      return () =>
        times(20, async () => check((await call("/conversations?titles=true")).conversations.length, 50));
    },
  ],
  [
    "MiB of live events for a client that never reads",
    50,
    async ({ runtime, open }, size) => {
      await runtime.conversations.create({ id: "c", userId: "user" });
      await open("/conversations/c/events");
      const ids = { conversationId: "c", turnId: "t", runId: "r" };
      return () =>
        times(size * 64, () => {
          runtime.receive({ type: "text_delta", ...ids, text: Buffer.alloc(MIB / 64, "x").toString() });
          return new Promise(setImmediate);
        });
    },
  ],
];

function heapMiB() {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / MIB;
}

/** The most CPU time between two turns of the event loop, until the returned function is called. */
function watchStalls() {
  let [last, longest] = [process.cpuUsage(), 0];
  const tick = () => {
    const { user, system } = process.cpuUsage(last);
    [last, longest] = [process.cpuUsage(), Math.max(longest, (user + system) / 1000)];
  };
  const timer = setInterval(tick, 1);
  return () => {
    clearInterval(timer);
    tick();
    return Math.round(longest);
  };
}

async function measure(prepare, size, options) {
  const setting = await setUp(options?.());
  const work = await prepare(setting, size);
  const [heap, cpu, began] = [heapMiB(), process.cpuUsage(), performance.now()];
  const stall = watchStalls();
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const figures = {
    "wall ms": Math.round(performance.now() - began),
    "CPU ms": Math.round((user + system) / 1000),
    "longest stall, CPU ms": stall(),
    "heap growth MiB": Number((heapMiB() - heap).toFixed(1)),
  };
  await setting.close();
  return figures;
}

const rows = [];
for (const [name, usual, prepare, options, factor = 10] of CASES.filter(([name]) =>
  name.includes(process.argv[2] ?? ""),
)) {
  await measure(prepare, usual, options);
  for (const size of [usual, usual * factor]) {
    rows.push({ size, case: name, ...(await measure(prepare, size, options)) });
  }
}
console.table(rows);
rmSync(folder, { recursive: true });
