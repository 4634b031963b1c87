import { once } from "node:events";
import { connect, createServer } from "node:net";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import {
  approval,
  conversation,
  entry,
  finishedTurn,
  message,
  outline,
  YES,
} from "../../../testing/src/store-suite/samples.js";
import { append, begin, race, readFeed } from "../../../testing/src/store-suite/steps.js";
import { freePort, startPostgres } from "../../harness/postgres.mjs";
import { describeWith, opened, runSql, tempDatabase, tempSchema } from "../databases.fixture.js";
import { postgresStore } from "../index.js";

test("errors name the cause and never the password", async () => {
  const port = await freePort();
  const attempts = {
    [`postgres://ann:hunter2@127.0.0.1:${port}/db`]: /ECONNREFUSED/,
    "postgres://ann:hunter2@127.0.0.1:port/db": /URL must look like/,
    "postgres://ann:x@hunter2/y@127.0.0.1/db": /percent-encoded/,
    "mysql://ann:hunter2@127.0.0.1/db": /URL must look like/,
  };
  for (const [url, cause] of Object.entries(attempts)) {
    const error = await (async () => postgresStore(url).open())().catch((thrown) => thrown);
    expect(error.message).toMatch(cause);
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  }
});

/** Passes traffic on to the database, until told what to do with the next commit. */
async function proxyTo(url) {
  const target = new URL(url);
  const proxy = { url: new URL(url), onCommit: null, commitsMet: 0 };
  const server = createServer((client) => {
    const database = connect(Number(target.port || 5432), target.hostname).setNoDelay();
    for (const socket of [client.setNoDelay(), database]) socket.on("error", () => {});
    database.pipe(client);
    client.on("close", () => database.end());
    client.on("data", (bytes) => {
      const action = bytes.includes("commit\0") && proxy.onCommit;
      if (!action) return database.write(bytes);
      proxy.onCommit = null;
      proxy.commitsMet++;
      if (action === "lose the answer") database.write(bytes);
      if (action === "stall") proxy.resume = () => database.write(bytes);
      else client.destroy();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  proxy.url.host = `127.0.0.1:${server.address().port}`;
  return proxy;
}

describeWith("TEST_DATABASE_URL", "Postgres", () => {
  test("stores that start together share a schema with the application's tables", async () => {
    const url = await tempSchema();
    await runSql(url, "create table conversations (id text)");
    const stores = await race(4, () => opened(postgresStore(url)));
    await begin(stores[0], "c");
    expect(await stores[3].conversations.get("c")).not.toBeNull();
  });

  test("newer, foreign and Latin-1 databases are refused", async () => {
    const [newer, foreign] = [await tempSchema(), await tempSchema()];
    await opened(postgresStore(newer));
    await runSql(newer, "update vellum_schema set version = 99");
    await runSql(foreign, "create table vellum_log (line text)");
    const latin = await tempDatabase("template template0 encoding 'LATIN1' locale 'C'");
    for (const url of [newer, foreign, latin]) {
      await expect(postgresStore(url).open()).rejects.toMatchObject({ code: "store_incompatible" });
    }
    expect(await runSql(foreign, "select to_regclass('vellum_schema') as made")).toEqual([{ made: null }]);
  });

  test.each(["lose the commit", "lose the answer"])(
    "a write happens once if the network should %s",
    async (action) => {
      const proxy = await proxyTo(await tempSchema());
      const store = await opened(postgresStore(proxy.url.href));
      const disturbed = (call) => {
        proxy.onCommit = action;
        return call();
      };
      expect(await disturbed(() => store.inbox.send(conversation("c"), message("t1"), 9))).toBe("queued");
      const { lease } = await disturbed(() => store.leases.acquire("c", 60_000));
      await disturbed(() => append(store, lease, { entries: [entry(1)], approvals: [approval("a", "c")] }));
      expect(await disturbed(() => store.approvals.answer("a", YES))).toEqual(approval("a", "c"));
      expect(await store.log.read("c", {})).toEqual([entry(1)]);
      expect(await store.inbox.list("c")).toHaveLength(2);
      expect(proxy.commitsMet).toBe(4);
    },
  );

  test("a writer that stalls before its commit delays nobody, and its feed entry comes last", async () => {
    const url = await tempSchema();
    const proxy = await proxyTo(url);
    const [slow, quick] = [await opened(postgresStore(proxy.url.href)), await opened(postgresStore(url))];
    const lease = await begin(slow, "slow");
    proxy.onCommit = "stall";
    const stalled = append(slow, lease, { feed: [finishedTurn("slow", "began first")] });
    await expect.poll(() => proxy.commitsMet, { timeout: 30_000 }).toBe(1);
    await append(quick, await begin(quick, "quick"), { feed: [finishedTurn("quick", "began second")] });
    const [{ cursor }] = await readFeed(quick);
    proxy.resume();
    await stalled;
    expect(outline(await readFeed(quick, { after: cursor }))).toEqual(["began first"]);
  });
});

describeWith("PG_BIN", "a Postgres of its own", () => {
  test("calls outlast a crash of the server, and fail if it stays away", async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const store = await opened(postgresStore(postgres.url));
    const impatient = await opened(postgresStore(postgres.url, { retryTimeoutMs: 50 }));
    let isBack = false;
    const writers = race(4, async (n) => {
      const lease = await begin(store, `c${n}`);
      let seq = 0;
      while (!isBack) await append(store, lease, { entries: [entry(++seq)] });
      return seq;
    });
    await expect.poll(() => store.log.read("c3", { after: 5 }), { timeout: 30_000 }).not.toEqual([]);
    await postgres.stop("immediate");
    await expect(impatient.conversations.get("c0")).rejects.toMatchObject({ code: "store_failed" });
    await postgres.start();
    isBack = true;
    for (const [n, count] of (await writers).entries()) {
      expect(await impatient.log.read(`c${n}`, {})).toHaveLength(count);
    }
  });
});
