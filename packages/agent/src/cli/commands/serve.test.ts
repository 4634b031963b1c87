import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, it } from "vitest";
import { describeWith, tempDatabase } from "../../../../store-sql/src/databases.fixture.js";
import { createAgent } from "../../create-agent.js";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

async function listening({ output }) {
  const [, url, token] = await until(() => /Listening on (\S+)\nToken: (\S+)/.exec(output.stdout).slice());
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const post = async (path, body) =>
    (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  const get = async (path) => (await fetch(url + path, { headers })).json();
  return { url, get, post };
}

it("serves turns behind a token, and lets a running one finish after SIGTERM", async () => {
  const { start, run } = sandbox();
  const draining = () => until(() => expect(server.output.stderr).toContain("draining"));
  const { flags, requests } = await modelServer(() => draining().then(() => "Finished in time."));
  const server = start(["serve", "--port", "0", ...flags]);
  const { url, post } = await listening(server);
  expect((await fetch(`${url}/conversations`)).status).toBe(401);
  expect((await fetch(`${url}/inspector`)).status).toBe(404);

  const { id } = await post("/conversations", {});
  await post(`/conversations/${id}/messages`, { prompt: "Hi" });
  await until(() => expect(requests).toHaveLength(1));
  server.child.kill("SIGTERM");
  expect((await server.done).status).toBe(0);
  expect((await run(["conversations", "show", id])).stdout).toContain("Finished in time.");
});

it("answers, from the inspector, an approval that began in another directory", async () => {
  const { start, run, read } = sandbox({ "elsewhere/a.txt": "untouched" });
  const { flags } = await modelServer([call("write_file", { path: "a.txt", content: "written" }), "Done."]);
  const inspector = start(["inspect", "--port", "0", ...flags], { cwd: "elsewhere" });
  const id = /approve (\S+)/.exec((await run(["run", ...flags, "Write"])).stderr)[1];
  const { url, post } = await listening(inspector);

  expect((await fetch(`${url}/inspector`)).status).toBe(200);
  expect(await post(`/approvals/${id}?wait=true`, { approve: true })).toMatchObject({ text: "Done." });
  expect([read("project/a.txt"), read("elsewhere/a.txt")]).toEqual(["written", "untouched"]);
});

it("shows other users' conversations in the inspector, and runs none of their turns", async () => {
  const { start, path } = sandbox({ "workspace/config.json": {} });
  const decision = { type: "defer", reason: "Money.", approver: "manager" };
  const desk = await createAgent({
    model: scriptedProvider([toolCall("refund")]),
    store: path("workspace/agent.db"),
    tools: [{ name: "refund", execute: () => "Refunded." }],
    plugins: [{ name: "policy", hooks: { "pre-tool-use": () => ({ decision }) } }],
  });
  const { approvals } = await desk.send({ conversationId: "hers", userId: "customer", prompt: "Refund" })
    .result;
  await desk.close();

  const { flags, requests } = await modelServer("Done.");
  const { get, post } = await listening(start(["inspect", "--port", "0", ...flags]));
  expect((await get("/conversations")).conversations).toMatchObject([{ id: "hers", userId: "customer" }]);
  const refusal = { error: { code: "conversation_forbidden" } };
  expect(await post("/conversations/hers/messages", { prompt: "Hi" })).toMatchObject(refusal);
  expect(await post(`/approvals/${approvals[0].id}`, { approve: true })).toMatchObject(refusal);
  expect(requests).toEqual([]);
});

describeWith("TEST_DATABASE_URL", "with --database", () => {
  it("accepts a turn in a server and runs it in a worker's directory", async () => {
    const { start, run, path } = sandbox({ "elsewhere/a.txt": "on the worker", "project/a.txt": "here" });
    const { flags, requests } = await modelServer([call("shell", { command: "cat a.txt" }), echo, "Hi."]);
    const database = ["--database", await tempDatabase()];
    const server = start(["serve", "--port", "0", ...database, ...flags]);
    const worker = start(["worker", ...database, ...flags], { cwd: "elsewhere" });
    const { post } = await listening(server);

    const { id } = await post("/conversations", {});
    const { approvals } = await post(`/conversations/${id}/messages?wait=true`, { prompt: "Read a.txt" });
    const approved = await run(["approvals", "approve", approvals[0].id, ...database, ...flags]);
    expect(approved).toMatchObject({ status: 0, stdout: "on the worker\n" });

    // A chat's next conversation is its own again, and works here.
    await run(["chat", "-c", id, ...database, ...flags], { input: "/new\nHello" });
    expect(requests[2].body.messages[0].content).toContain(path("project"));
    for (const { child } of [server, worker]) child.kill("SIGTERM");
    expect(await Promise.all([server.done, worker.done])).toMatchObject([{ status: 0 }, { status: 0 }]);
  });
});
