import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { entry } from "../../../testing/src/store-suite/samples.js";
import { append, begin, race } from "../../../testing/src/store-suite/steps.js";
import { describeWith, opened, runSql, tempSchema } from "../databases.fixture.js";
import { postgresStore } from "../index.js";

async function twenty() {
  const url = await tempSchema();
  const store = await opened(postgresStore(url));
  const leases = await race(20, (index) => begin(store, `c${String(index).padStart(2, "0")}`));
  const appendAll = () => leases.map((lease) => append(store, lease, { entries: [entry(1)] }));
  return { url, store, leases, appendAll };
}

describeWith("TEST_DATABASE_URL", "writes of many conversations at once", () => {
  test("share a transaction", async () => {
    const { url, appendAll } = await twenty();
    await Promise.all(appendAll());
    expect(await runSql(url, "select distinct xmin::text from vellum_log")).toHaveLength(1);
  });

  test("fail only where they are at fault", async () => {
    const { url, store, leases, appendAll } = await twenty();
    await store.leases.release(leases[3]);
    await append(store, leases[7], { entries: [entry(1)] });
    const failures = (await Promise.allSettled(appendAll())).flatMap(({ reason }, index) =>
      reason ? [[index, reason.code]] : [],
    );
    expect(failures).toEqual([
      [3, "lease_lost"],
      [7, "store_failed"],
    ]);
    expect(await runSql(url, "select seq from vellum_log")).toHaveLength(19);
  });

  test("have their leases renewed without waiting for a slow commit, whose own follows it", async () => {
    const { url, store, leases } = await twenty();
    const other = new pg.Client(url);
    await other.connect();
    onTestFinished(() => other.end());
    await store.leases.release(leases[3]);
    await other.query("begin; select id from vellum_conversations where id = 'c10' for update");
    const renewed = () =>
      runSql(url, `select id from vellum_conversations where lease_expires_at > ${Date.now() + 1e8}`);
    expect(await store.leases.renew(leases, 1e9)).toEqual([leases[3]]);
    expect(await renewed()).toHaveLength(18);
    await other.query("commit");
    await expect.poll(renewed).toHaveLength(19);
  });

  test("do not wait for one whose conversation another process has locked", async () => {
    const { url, appendAll } = await twenty();
    const other = new pg.Client(url);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query("begin; select id from vellum_conversations where id = 'c10' for update");
    const appends = appendAll();
    await Promise.all(appends.toSpliced(10, 1));
    await other.query("commit");
    await appends[10];
    expect(await runSql(url, "select seq from vellum_log")).toHaveLength(20);
  });
});
