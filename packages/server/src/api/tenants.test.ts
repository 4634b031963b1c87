import fc from "fast-check";
import { expect, test } from "vitest";
import { createServer, recorder } from "../index.js";
import { echo, reader, runtimeFor, start } from "../server.fixture.js";

const photo = (data) => ({
  type: "image",
  source: { type: "base64", media_type: "image/png", data: btoa(data) },
});
const chatBody = (message, more) => ({ id: "c", messages: [{ id: "m", ...message }], ...more });

/** Every route, with the requests to try. `ids` are the other side's own; `c` and `alice` are in use on both sides. */
const REQUESTS = {
  "GET /conversations": () => ["/conversations?titles=true", "/conversations?search=secret"],
  "POST /conversations": () => [
    ["/conversations", { id: "c" }],
    ["/conversations", { id: "running" }],
  ],
  "GET /conversations/:id": () => ["/conversations/c", "/conversations/running"],
  "PATCH /conversations/:id": () => [["/conversations/c", { title: "Mine" }]],
  "DELETE /conversations/:id": () => ["/conversations/c", "/conversations/running"],
  "GET /conversations/:id/messages": () => ["/conversations/c/messages"],
  "POST /conversations/:id/messages": ({ turnId }) => [
    ["/conversations/c/messages?wait=true", { prompt: "Mine", idempotencyKey: "m" }],
    ["/conversations/c/messages?wait=true", { prompt: "use email" }],
    ["/conversations/c/messages?wait=true", { prompt: "Mine", replaces: turnId }],
    ["/conversations/running/messages?wait=true", { prompt: "Mine", idempotencyKey: "m" }],
  ],
  "GET /conversations/:id/events": () => ["/conversations/c/events", "/conversations/running/events"],
  "POST /conversations/:id/resume": () => ["/conversations/c/resume?wait=true"],
  "POST /conversations/:id/turns/:turnId/cancel": ({ runningId }) => [
    `/conversations/running/turns/${runningId}/cancel`,
  ],
  "POST /conversations/:id/turns/:turnId/rewind": ({ turnId }) => [`/conversations/c/turns/${turnId}/rewind`],
  "GET /conversations/:id/milestones": () => ["/conversations/c/milestones"],
  "GET /conversations/:id/turns/:turnId/tape": ({ turnId }) => [`/conversations/c/turns/${turnId}/tape`],
  "POST /conversations/:id/turns/:turnId/replay": ({ turnId }) => [`/conversations/c/turns/${turnId}/replay`],
  "GET /conversations/:id/turns/:turnId/trace": ({ turnId }) => [`/conversations/c/turns/${turnId}/trace`],
  "GET /conversations/:id/turns/:turnId/trace/:runId/:step": ({ turnId, runId }) => [
    `/conversations/c/turns/${turnId}/trace/${runId}/0`,
  ],
  "GET /approvals": () => ["/approvals", "/approvals?approver=manager", "/approvals?conversationId=c"],
  "POST /approvals/:id": ({ approvalId }) => [[`/approvals/${approvalId}?wait=true`, { approve: true }]],
  "GET /suspensions": () => [
    "/suspensions",
    "/suspensions?resolver=operator",
    "/suspensions?conversationId=c",
  ],
  "GET /suspensions/callback": () => ["/suspensions/callback?state=s1&code=mine"],
  "POST /suspensions/:id": ({ suspensionId }) => [
    [`/suspensions/${suspensionId}?wait=true`, { result: "Mine" }],
  ],
  "POST /suspensions/:id/cancel": ({ suspensionId }) => [`/suspensions/${suspensionId}/cancel?wait=true`],
  "POST /conversations/:id/notices": () => [
    ["/conversations/running/notices?wait=true", { text: "Mine" }],
    ["/conversations/c/notices", { text: "Mine", at: 4e12, idempotencyKey: "m" }],
  ],
  "POST /chat": ({ turnId, approvalId, fileUrl }) => [
    ["/chat", chatBody({ role: "user", parts: [{ type: "text", text: "Mine" }] })],
    [
      "/chat",
      chatBody(
        { id: turnId, role: "user", parts: [{ type: "text", text: "Mine" }] },
        { trigger: "regenerate-message" },
      ),
    ],
    ["/chat", chatBody({ role: "user", parts: [{ type: "file", url: fileUrl }] })],
    [
      "/chat",
      chatBody({
        role: "assistant",
        parts: [{ type: "tool-email", approval: { id: approvalId, approved: true } }],
      }),
    ],
  ],
  "GET /chat/:id": () => ["/chat/c"],
  "GET /chat/:id/changes": () => ["/chat/c/changes", "/chat/running/changes"],
  "GET /chat/:id/stream": () => ["/chat/c/stream", "/chat/running/stream"],
  "GET /chat/:id/files/:messageId/:digest": ({ fileUrl }) => [fileUrl],
  "POST /chat/:id/stop": () => ["/chat/c/stop", "/chat/running/stop"],
};
const WITHOUT_DATA = ["GET /health", "GET /inspector", "GET /inspector/"];

async function world() {
  const inspector = recorder({ keepDiffs: true });
  const script = (request, { onEvent }) =>
    JSON.stringify(request.messages).includes("never ends")
      ? new Promise(() => onEvent({ type: "text_delta", text: "A secret draft" }))
      : echo(request);
  const runtime = await runtimeFor({ script, plugins: [inspector] });
  const app = createServer({
    runtime,
    inspector,
    chat: { aiVersion: 7 },
    replay: async (tape) => ({ text: JSON.stringify(tape) }),
    authenticate: ({ headers }) => JSON.parse(headers.get("X-Caller")),
    canApprove: () => true,
  });

  /** The status and body. An endless stream is read as far as it has got. */
  async function call(caller, method, path, body) {
    const headers = { "X-Caller": JSON.stringify(caller), "Content-Type": "application/json" };
    const response = await app.request(path, { method, headers, body: body && JSON.stringify(body) });
    const reader = response.body?.getReader();
    const timer = path.endsWith("/events") && setTimeout(() => reader.cancel(), 20);
    let text = "";
    for (let read = await reader?.read(); read?.value; read = await reader.read())
      text += Buffer.from(read.value);
    clearTimeout(timer);
    return { status: response.status, text };
  }
  return { runtime, app, call, close: () => runtime.close() };
}

/** Gives one side a finished turn with a photo, an open suspension, a waiting approval and a reply under way. */
async function populate({ runtime, call }, side) {
  const own = side.tenantId ? runtime.tenant(side.tenantId) : runtime;
  const send = (conversationId, prompt, idempotencyKey) =>
    own.send({ conversationId, userId: "alice", prompt, idempotencyKey });
  const { turnId } = await send("c", [photo("secret"), { type: "text", text: "A secret" }], "m").result;
  const { suspensions } = await send("c", "use export").result;
  const { approvals } = await send("c", "use email").result;
  const running = send("running", "A secret that never ends", "m");
  for await (const event of running) if (event.type === "text_delta") break;
  const [{ runId }] = await own.conversations.events("c", { limit: 1 });
  const [{ parts }] = JSON.parse((await call({ ...side, userId: "alice" }, "GET", "/chat/c")).text);
  const ids = {
    turnId,
    runId,
    runningId: (await running.accepted).turnId,
    approvalId: approvals[0].id,
    suspensionId: suspensions[0].id,
    fileUrl: parts[0].url,
  };
  return { own, ids };
}

/** Without the ids and times that differ from one run to the next. */
const comparable = ({ status, text }) => ({
  status,
  text: text
    .replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, "UUID")
    .replace(/\b\d{13}(\.\d+)?\b|\d+\.\d+(e-\d+)?/g, "0")
    .replace(/(call|toolu)_\w+/g, "CALL"),
});

test("the property below covers every route", async () => {
  const { app, close } = await world();
  const routes = app.routes
    .filter(({ path }) => !/\*$|openapi/.test(path))
    .map(({ method, path }) => `${method} ${path}`);
  expect(new Set(routes)).toEqual(new Set([...Object.keys(REQUESTS), ...WITHOUT_DATA]));
  await close();
});

test("whatever one tenant does, it gets the answers that it would get alone, and another observes nothing", async () => {
  const sides = fc.shuffledSubarray([{}, { tenantId: "north" }, { tenantId: "south" }], {
    minLength: 2,
    maxLength: 2,
  });
  const roles = fc.constantFrom({ userId: "alice" }, { isOperator: true });
  const steps = fc.shuffledSubarray(Object.keys(REQUESTS), { minLength: Object.keys(REQUESTS).length });
  const property = fc.asyncProperty(
    sides,
    roles,
    steps,
    fc.infiniteStream(fc.nat()),
    async ([mine, theirs], role, routes, picks) => {
      const [shared, alone] = [await world(), await world()];
      const { own, ids } = await populate(shared, theirs);
      const view = () =>
        Promise.all(
          [
            "/conversations",
            "/conversations/c/messages",
            "/conversations/running/messages",
            "/suspensions",
            "/approvals",
          ].map((path) => shared.call({ ...theirs, isOperator: true }, "GET", path)),
        );
      const before = await view();
      const headers = { "X-Caller": JSON.stringify({ ...theirs, isOperator: true }) };
      const stream = reader(await shared.app.request("/conversations/c/events", { headers }));
      await stream.until("approval_requested");

      // The first request gives this side a conversation and a turn with the same ids as the other's.
      const first = ["POST /conversations/:id/messages", 0];
      for (const [route, pick] of [first, ...routes.map((route) => [route, picks.next().value])]) {
        const choices = REQUESTS[route](ids);
        const [path, body] = [choices[pick % choices.length]].flat();
        const ask = async (each) =>
          comparable(await each.call({ ...mine, ...role }, route.split(" ")[0], path, body));
        const [beside, without] = await Promise.all([ask(shared), ask(alone)]);
        expect(beside.text).not.toMatch(/A secret|hunter2/);
        // A trace has timings, and a stream may be cut anywhere.
        if (/trace|tape|replay|events/.test(route)) expect(beside.status).toBe(without.status);
        else expect(beside).toEqual(without);
      }

      expect(await view()).toEqual(before);
      own.approvals.resolve(ids.approvalId, { approve: true });
      expect(JSON.stringify(await stream.until("approval_resolved"))).not.toMatch(/Mine|delta/);
      await stream.close();
      await Promise.all([shared.close(), alone.close()]);
    },
  );
  await fc.assert(property, { numRuns: 20, seed: 29, endOnFailure: true });
});

test("a tenant's operator cannot approve what runs with the server's account, and has their own stream limit", async () => {
  const gate = () => ({ decision: { type: "defer", reason: "Shell.", approver: "operator" } });
  const runtime = await runtimeFor({ plugins: [{ name: "shell", hooks: { "pre-tool-use": gate } }] });
  const authenticate = ({ headers }) => ({
    tenantId: headers.get("X-User"),
    userId: "admin",
    isOperator: true,
  });
  const previewCall = () => ({ diff: "The server's file" });
  const { as } = await start({ runtime, authenticate, previewCall, limits: { maxStreamsPerUser: 1 } });
  for (const admin of [as("north"), as("south")]) {
    const [{ id }] = (await admin.say("c", "use broken")).approvals;
    expect((await admin.post(`/approvals/${id}`, { approve: true })).status).toBe(403);
    expect((await admin.get("/approvals")).text).not.toMatch("server's file");
    await admin.stream("/conversations/c/events");
    expect((await admin.get("/conversations/c/events")).status).toBe(429);
  }
});

test.each([undefined, null, ""])(
  "a tenantId of %j is the server's fault, and reaches no data",
  async (tenantId) => {
    const { alice, errors } = await start({ authenticate: () => ({ tenantId, userId: "alice" }) });
    expect([(await alice.get("/conversations")).status, errors[0].message]).toEqual([
      500,
      expect.stringMatching("tenantId"),
    ]);
  },
);
