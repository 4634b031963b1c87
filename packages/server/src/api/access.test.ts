import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { createServer, recorder } from "../index.js";
import { TRUSTED_FIELDS } from "../options.js";
import { client, echo, heldModel, runtimeFor, start } from "../server.fixture.js";

/** `fetch` cannot set `Host`, or leave a body unfinished. */
async function raw(server, { headers, method = "GET", path = "/conversations", write }) {
  const sent = request(server.url + path, {
    method,
    headers: { Authorization: `Bearer ${server.token}`, ...headers },
  });
  if (write) sent.write(write);
  else sent.end();
  const [response] = await once(sent, "response");
  sent.on("error", () => {}).destroy();
  return response;
}

describe("guards", () => {
  test("every route with data needs the token, which is made if none is given", async () => {
    const server = createServer({ runtime: await runtimeFor(), inspector: recorder() });
    expect(server.token).toMatch(/^[\w-]{32}$/);
    const routes = server.routes.filter(
      ({ method, path }) => method !== "ALL" && !/^\/(health|inspector\/?)$/.test(path),
    );
    expect(routes.length).toBeGreaterThan(10);
    for (const { method, path } of routes) {
      for (const Authorization of ["", "Bearer ", `Bearer ${server.token}x`, server.token]) {
        const { status } = await server.request(path, { method, headers: { Authorization } });
        expect([method, path, status]).toEqual([method, path, 401]);
      }
    }
  });

  test("it binds to loopback and checks Host and Origin", async () => {
    const { server } = await start({
      allowedHosts: ["Agent.example"],
      allowedOrigins: ["https://app.example/"],
    });
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const status = async (headers) => (await raw(server, { headers })).statusCode;
    for (const Host of ["localhost:1", "agent.EXAMPLE", "[::1]:80"]) expect(await status({ Host })).toBe(200);
    for (const Host of ["rebound.example", "localhost.example", "127.0.0.1.example"]) {
      expect(await status({ Host })).toBe(403);
    }
    for (const Origin of [server.url, "https://app.example"]) expect(await status({ Origin })).toBe(200);
    for (const Origin of ["null", "https://other.example", "http://127.0.0.1:1"]) {
      expect(await status({ Origin })).toBe(403);
    }

    const asking = {
      Origin: "https://app.example",
      Authorization: "",
      "Access-Control-Request-Headers": "authorization",
    };
    expect((await raw(server, { method: "OPTIONS", headers: asking })).headers).toMatchObject({
      "access-control-allow-origin": "https://app.example",
      "access-control-allow-headers": "authorization",
    });
  });

  test.each([{ "Content-Length": 1e9 }, { "Transfer-Encoding": "chunked" }])(
    "a large body is refused before it ends: %o",
    async (framing) => {
      const { server } = await start({ limits: { maxBodyBytes: 1000 } });
      const headers = { "Content-Type": "application/json", ...framing };
      const response = await raw(server, {
        method: "POST",
        path: "/conversations/c/messages",
        headers,
        write: "x".repeat(2000),
      });
      expect(response.statusCode).toBe(413);
    },
  );

  test("a body of unknown length is read, and so is none", async () => {
    const { server } = await start();
    const headers = { Authorization: `Bearer ${server.token}`, "Content-Type": "application/json" };
    const chunked = await fetch(`${server.url}/conversations/c/messages?wait=true`, {
      method: "POST",
      headers,
      body: new Blob(['{"prompt":', '"Hi"}']).stream(),
      duplex: "half",
    });
    expect(await chunked.json()).toMatchObject({ text: "You said Hi" });

    // As `curl -X POST` sends it.
    const bare = request(`${server.url}/conversations`, {
      method: "POST",
      headers: { Authorization: headers.Authorization },
    });
    for (const name of ["Content-Length", "Transfer-Encoding"]) bare.removeHeader(name);
    const [response] = await once(bare.end(), "response");
    expect(response.resume().statusCode).toBe(201);
  });

  test.each([{}, { userId: "" }, { userId: 7 }, { userId: undefined, isOperator: true }, true])(
    "a callback that gives %o lets nobody in",
    async (caller) => {
      const { alice, errors } = await start({ authenticate: () => caller });
      expect((await alice.get("/conversations")).status).toBe(500);
      expect(errors[0].message).toMatch(/userId/);
    },
  );
});

describe("users", () => {
  test("another user's conversation looks like none at all", async () => {
    const { alice, bob, runtime } = await start();
    const { turnId, approvals } = await alice.say("c", "use email");
    const attempts = (id) => [
      bob.get(`/conversations/${id}`),
      bob.get(`/conversations/${id}/messages`),
      bob.get(`/conversations/${id}/events`),
      bob.post(`/conversations/${id}/resume`),
      bob.post(`/conversations/${id}/turns/${turnId}/cancel`),
      bob.post(`/conversations/${id}/turns/${turnId}/rewind`),
      bob.delete(`/conversations/${id}`),
      bob.get(`/approvals?conversationId=${id}`),
    ];
    expect(await Promise.all(attempts("c"))).toEqual(await Promise.all(attempts("none")));
    expect((await bob.post("/conversations/c/messages", { prompt: "hi" })).status).toBe(404);
    expect((await bob.post("/conversations/c/messages", { prompt: "hi", userId: "alice" })).status).toBe(403);
    expect((await bob.post(`/approvals/${approvals[0].id}`, { approve: true })).status).toBe(404);
    expect((await bob.get("/conversations")).body.conversations).toEqual([]);
    expect((await bob.get("/conversations?userId=alice")).status).toBe(403);
    expect(await runtime.approvals.list()).toEqual(approvals);
  });

  test("another user's turn cannot be cancelled through one's own conversation", async () => {
    const model = heldModel();
    const { alice, bob } = await start({ runtime: await runtimeFor({ script: model.script }) });
    await bob.post("/conversations", { id: "mine" });
    for (const prompt of ["running", "queued"]) {
      const { turnId } = (await alice.post("/conversations/c/messages", { prompt })).body;
      await model.started;
      expect((await bob.post(`/conversations/mine/turns/${turnId}/cancel`)).body).toEqual({
        cancelled: false,
      });
    }
  });

  test("a token reaches only its user, or everyone if it has none", async () => {
    const { runtime, alice, operator } = await start();
    await alice.say("c", "hi");
    expect((await (await start({ runtime, userId: "bob" })).operator.get("/conversations/c")).status).toBe(
      404,
    );
    expect((await operator.post("/conversations/c/messages", { prompt: "hi", userId: "alice" })).status).toBe(
      202,
    );
  });

  test("no caller sets a trusted field unless the embedder allows it, and the embedder's values win", async () => {
    const scopes = [];
    const plugins = [{ name: "spy", hooks: { "turn-begin": ({ scope }) => void scopes.push(scope) } }];
    const runtime = await runtimeFor({ plugins });
    const { alice, operator } = await start({ runtime });
    const values = {
      isHiddenPrompt: true,
      isNonInteractive: true,
      trustClass: "guardian",
      messages: [],
      toolNames: [],
      maxSteps: 1,
    };
    const answer = ["/approvals/a", { approve: true }];
    const routes = { by: answer, input: answer, messages: ["/conversations", {}] };
    for (const field of TRUSTED_FIELDS) {
      const value = values[field] ?? (/context|metadata|settings|output|input/.test(field) ? {} : "main");
      const [path, body] = routes[field] ?? ["/conversations/c/messages", { prompt: "hi" }];
      for (const caller of [alice, operator]) {
        expect(await caller.post(path, { ...body, [field]: value })).toMatchObject({
          status: 403,
          text: expect.stringMatching(field),
        });
      }
    }

    const open = await start({
      runtime,
      authenticate: () => ({ userId: "alice", context: { tenant: "a" }, metadata: { team: "a" } }),
      canSet: (_, field) => field === "context",
    });
    await open.alice.post("/conversations/c/messages?wait=true", {
      prompt: "hi",
      context: { tenant: "b", page: 1 },
    });
    expect(scopes).toMatchObject([
      { userId: "alice", context: { tenant: "a", page: 1 }, metadata: { team: "a" } },
    ]);
  });

  test("what is for the operator reaches no end user", async () => {
    const thinking = { type: "thinking", thinking: "hunter2", signature: "hunter2" };
    const script = (request) => {
      const reply = echo(request);
      if (reply === "You said fail") return new Error("hunter2");
      return reply === "Done." ? [thinking, { type: "text", text: reply }] : reply.name ? reply : "Noted.";
    };
    const stop = ({ broadcast }) => {
      broadcast({ note: "hunter2" });
      throw new Error("hunter2");
    };
    const inspector = recorder({ keepDiffs: true });
    const runtime = await runtimeFor({ script, plugins: [{ name: "leaky", hooks: { stop } }, inspector] });
    const { alice, operator } = await start({ runtime, inspector });
    await runtime.conversations.create({ id: "c", userId: "alice", metadata: { key: "hunter2" } });
    const streams = await Promise.all(
      [alice, operator].map((user) => user.stream("/conversations/c/events")),
    );

    await runtime.send({ conversationId: "c", userId: "alice", prompt: "hunter2", isHiddenPrompt: true })
      .result;
    await alice.say("c", "use broken");
    const failed = await alice.say("c", "fail");
    expect(failed.error.code).toBeDefined();
    const [seen, all] = await Promise.all(streams.map((stream) => stream.until("turn_failed")));
    const reads = ["/conversations?titles=true", "/conversations/c", "/conversations/c/messages"];
    expect(JSON.stringify([failed, seen, await Promise.all(reads.map(alice.get))])).not.toContain("hunter2");
    expect((await alice.get(`/conversations/c/turns/${failed.turnId}/trace`)).status).toBe(403);

    const leaking = all.filter((event) => JSON.stringify(event).includes("hunter2")).map(({ type }) => type);
    expect(new Set(leaking)).toEqual(
      new Set(["message", "thinking_delta", "tool_result", "hook_event", "hook_failed", "turn_failed"]),
    );
  });
});

describe("approvals", () => {
  test("the user's answer resumes the turn, once, in their name", async () => {
    const { alice } = await start();
    await alice.say("c", "use email");
    const [approval] = (await alice.get("/approvals")).body.approvals;
    expect(approval).toMatchObject({ call: { name: "email" }, canAnswer: true });
    const events = await (
      await alice.stream(`/approvals/${approval.id}`, { body: { approve: true } })
    ).until();
    expect(events.filter(({ type }) => /approval|completed/.test(type))).toMatchObject([
      { by: "alice" },
      { text: "Done." },
    ]);
    expect((await alice.post(`/approvals/${approval.id}`, { approve: true })).status).toBe(409);
  });

  test("one that names an approver is answered only by whom the embedder authorises", async () => {
    const canApprove = ({ userId }, { approver }) => userId === "boss" && approver === "manager";
    const { alice, bob, operator, as, server } = await start({ canApprove });
    const [{ id }] = (await alice.say("c", "use refund")).approvals;
    const answer = (user) => user.post(`/approvals/${id}?wait=true`, { approve: true });
    const refused = await Promise.all([alice, operator, bob, client(server.url, {})].map(answer));
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 404, 401]);

    const listed = async (user) =>
      (await user.get("/approvals?approver=manager")).body.approvals.map((each) => each.canAnswer);
    expect(await Promise.all([alice, bob, as("boss")].map(listed))).toEqual([[false], [], [true]]);
    const answered = await answer(as("boss"));
    expect([answered.status, Object.keys(answered.body).sort()]).toEqual([202, ["conversationId", "turnId"]]);
    const events = await (await alice.stream("/conversations/c/events")).until("tool_result");
    expect(events.at(-1).result.content).toBe("Refunded.");
  });

  test("a subagent's is answered under the root, and its conversation is for operators", async () => {
    const { alice, operator } = await start();
    const [{ id, subagentId }] = (await alice.say("c", "use delegate")).approvals;
    const children = (user) => user.get("/conversations?parentId=c");
    expect((await children(alice)).body.conversations).toEqual([]);
    expect((await children(operator)).body.conversations).toMatchObject([{ id: subagentId }]);
    expect((await alice.get(`/conversations/${encodeURIComponent(subagentId)}/messages`)).status).toBe(404);
    const child = `/conversations/${encodeURIComponent(subagentId)}`;
    const error = { code: "conversation_forbidden", message: expect.stringContaining('its parent, "c"') };
    expect(await operator.delete(child)).toMatchObject({ status: 403, body: { error } });
    expect(await operator.post(`${child}/messages`, { prompt: "Hi" })).toMatchObject({ body: { error } });
    expect((await alice.delete(child)).status).toBe(404);
    expect((await alice.post(`/approvals/${id}?wait=true`, { approve: true })).body.text).toBe("Done.");
  });
});

test("an operator who reads all users changes only their own conversations", async () => {
  const { alice, operator } = await start({
    userId: "root",
    readsAllUsers: true,
    authenticate: (request) => ({ userId: request.headers.get("X-User"), readsAllUsers: true }),
  });
  const { turnId, approvals } = await alice.say("hers", "use email");
  expect((await operator.say("mine", "Hi")).text).toBe("You said Hi");
  const ids = async (user, query = "") =>
    (await user.get(`/conversations${query}`)).body.conversations.map(({ id }) => id).sort();
  expect(await ids(operator)).toEqual(["hers", "mine"]);
  expect(await ids(operator, "?userId=alice")).toEqual(["hers"]);
  expect(await ids(alice)).toEqual(["hers"]);
  expect((await operator.get("/conversations/hers/messages")).text).toContain("use email");
  expect((await operator.get("/approvals")).body.approvals).toMatchObject([{ canAnswer: false }]);

  const attempts = await Promise.all([
    operator.delete("/conversations/hers"),
    operator.post("/conversations/hers/messages", { prompt: "Hi" }),
    operator.post("/conversations/new/messages", { prompt: "Hi", userId: "alice" }),
    operator.post("/conversations/hers/resume"),
    operator.post(`/conversations/hers/turns/${turnId}/cancel`),
    operator.post(`/conversations/hers/turns/${turnId}/rewind`),
    operator.post(`/approvals/${approvals[0].id}`, { approve: true }),
  ]);
  expect(attempts.map(({ status }) => status)).toEqual(attempts.map(() => 403));
  expect((await alice.get("/approvals")).body.approvals).toHaveLength(1);
});
