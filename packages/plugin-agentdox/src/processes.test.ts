import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { databasePath, openRuntime } from "./runtime.fixture.js";
import { type LoopbackServer, QUICK, skipTime, startServer, TOKEN, until } from "./server.fixture.js";

const CHILD = fileURLToPath(new URL("./child.fixture.mjs", import.meta.url));

/** Each user has a conversation and a scope of their own. */
function turnOf(userId: string, n: number) {
  return {
    conversationId: userId,
    userId,
    prompt: `q${n}`,
    metadata: { agentdox: { scope: `of-${userId}` } },
  };
}

function start(
  server: LoopbackServer,
  job: { path: string; turns: object[]; options?: object; ending?: string; dieAt?: string },
) {
  const options = { url: server.url, ...(job.options ?? QUICK) };
  const child = spawn(process.execPath, [CHILD, JSON.stringify({ ...job, options })], { stdio: "pipe" });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exit = Promise.all([once(child, "exit"), text(child.stderr)]).then(([status, errors]) => {
    if (status[0]) throw new Error(errors);
    return status;
  });
  return { child, exit, finished: Promise.race([once(child.stdout, "data"), exit]) };
}

it.each([
  ["a session is made", "create", "apply-hang", 1],
  ["a question has landed", "append", "apply-hang", 1],
  ["an answer is on its way", "append", "hang", 2],
] as const)("records every turn once after SIGKILL when %s", async (_name, kind, fault, nth) => {
  const server = await startServer();
  const path = databasePath();
  server.failOnce(kind, fault, () => server.callsOf(kind).length === nth);
  const turns = [1, 2, 3].flatMap((n) => [turnOf("u1", n), turnOf("u2", n)]);
  const { child, finished, exit } = start(server, { path, turns });
  await finished;
  await until(() => expect(server.callsOf(kind).length).toBeGreaterThanOrEqual(nth));
  child.kill("SIGKILL");
  expect(await exit).toEqual([null, "SIGKILL"]);

  // A request that was already in the socket lands before the dead sender's hold is skipped.
  await server.stop();
  await server.listen();
  skipTime(QUICK.timeoutMs + QUICK.settleMs);
  await (await openRuntime(server, { path })).runtime.close();
  for (const user of ["u1", "u2"]) {
    expect(server.texts(`of-${user}`)).toEqual(["q1", "a1", "q2", "a2", "q3", "a3"]);
    expect(server.messages(`of-${user}`).every(({ refs }) => refs?.[0] === `user:${user}`)).toBe(true);
  }
  expect(server.sessions).toHaveLength(2);
});

it("records a turn whose process died before queueing it, and the next process's own", async () => {
  const server = await startServer();
  const path = databasePath();
  const options = { token: TOKEN, flushTimeoutMs: 40_000 };
  expect(await start(server, { path, options, turns: [turnOf("u1", 1)], dieAt: "turn-end" }).exit).toEqual([
    null,
    "SIGKILL",
  ]);
  expect(server.texts()).toEqual([]);
  expect(await start(server, { path, options, turns: [turnOf("u2", 2)] }).exit).toEqual([0, null]);
  expect([server.texts("of-u1"), server.texts("of-u2")]).toEqual([
    ["q1", "a1"],
    ["q2", "a2"],
  ]);
});

it("does not record the question of a turn that died before hooks could redact it", async () => {
  const server = await startServer();
  const path = databasePath();
  expect(await start(server, { path, turns: [turnOf("u1", 1)], dieAt: "turn-begin" }).exit).toEqual([
    null,
    "SIGKILL",
  ]);
  const { runtime } = await openRuntime(server, { path });
  await runtime.send(turnOf("u1", 2)).result;
  await runtime.close();
  expect(server.texts("of-u1")).toEqual(["q2", "a2"]);
});

it.each([
  ["is down, with no wait", "close", { flushTimeoutMs: 600_000 }],
  ["is down, with no call to close", "leave", {}],
  ["hangs, after the bounded wait", "close", { timeoutMs: 600_000, flushTimeoutMs: 100 }],
])("exits when the server %s", async (name, ending, limits) => {
  const server = await startServer();
  const path = databasePath();
  if (name.startsWith("hangs")) server.fault = ({ kind }) => (kind === "assemble" ? undefined : "hang");
  else await server.stop();
  const options = { token: TOKEN, ...limits };
  expect(await start(server, { path, options, turns: [turnOf("u1", 1)], ending }).exit).toEqual([0, null]);

  await server.stop();
  server.fault = () => undefined;
  await server.listen();
  skipTime(700_000);
  await (await openRuntime(server, { path })).runtime.close();
  expect(server.texts("of-u1")).toEqual(["q1", "a1"]);
});
