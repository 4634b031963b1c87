import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { describeWith, tempDatabase } from "../../../../store-sql/src/databases.fixture.js";
import { modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

/** It freezes its first process, and ends the later ones outright. */
const HOOK = `import { existsSync, writeFileSync } from "node:fs";
export default (ctx) => {
  if (ctx.prompt !== "Poison") return;
  if (existsSync("froze")) process.kill(process.pid, "SIGKILL");
  writeFileSync("froze", "");
  for (;;);
};`;

async function poisoned(database = []) {
  const { start } = sandbox({
    "workspace/config.json": { limits: { leaseMs: 600, frozenMs: 3000 } },
    "workspace/plugins/regex/package.json": { name: "regex", type: "module", isolate: false },
    "workspace/plugins/regex/hooks/user-prompt-submit.js": HOOK,
  });
  const { flags, requests } = await modelServer(() =>
    requests.length === 1 ? { after: "hang" } : sleep(500, "Finished."),
  );
  let url = "";
  const call = (path, body?) =>
    fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: { authorization: "Bearer a-token-for-this-test", "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
  return {
    call,
    requests,
    work: async () => start(["worker", ...database, ...flags]),
    async serve() {
      const server = start([
        "serve",
        "--port",
        "0",
        "--token",
        "a-token-for-this-test",
        ...database,
        ...flags,
      ]);
      url = await until(() =>
        server.child.signalCode ? url : /Listening on (\S+)/.exec(server.output.stdout)[1],
      );
      return server;
    },
  };
}

/** `first` is the process that runs turns, and `restart` starts each successor. */
async function expectContained({ call, requests }, first, restart) {
  const send = (id, prompt, query = "") =>
    call(`/conversations/${id}/messages${query}`, { prompt, idempotencyKey: "k" });
  await send("bystander", "Hello");
  await until(() => expect(requests).toHaveLength(1));
  await send("poison", "Poison").catch(() => {});
  expect((await first.done).stderr).toContain("limits.frozenMs");
  for (let death = 2; death <= 3; death++) expect((await (await restart()).done).status).toBeNull();
  await restart();
  expect(await (await send("poison", "Poison", "?wait=true")).json()).toMatchObject({
    error: {
      code: "turn_poisoned",
      message: expect.stringContaining('user-prompt-submit hook of plugin "regex"'),
    },
  });
  expect(await (await send("bystander", "Hello", "?wait=true")).json()).toMatchObject({ text: "Finished." });
}

it("ends a turn that freezes or kills three servers on SQLite, and finishes the turn beside it", async () => {
  const world = await poisoned();
  await expectContained(world, await world.serve(), world.serve);
}, 180_000);

describeWith("TEST_DATABASE_URL", "a cluster", () => {
  it("does the same with workers, and is unhealthy while it has none", async () => {
    const world = await poisoned(["--database", await tempDatabase()]);
    const [, worker] = await Promise.all([world.serve(), world.work()]);
    const health = (status) => until(async () => expect((await world.call("/health")).status).toBe(status));
    await expectContained(world, worker, () => health(503).then(world.work));
    await health(200);
  }, 180_000);
});
