import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { DatabaseSync as Database } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { describeWith, runSql, tempDatabase, tempFile } from "../databases.fixture.js";
import { postgresStore, sqliteStore } from "../index.js";

const saved = (name) =>
  gunzipSync(readFileSync(new URL(`../../../agent/released-stores/format-1/${name}.gz`, import.meta.url)));

/** More conversations than the migration reads at once. */
const MORE = `with recursive n (i) as (select 0 union all select i + 1 from n where i < 1499)
  insert into vellum_conversations (id, incarnation, last_seq, created_at, updated_at, metadata)
  select 'old' || i, 'i', 0, 1, 1, '{"tenant":"Müller\\u0000' || (i % 3) || '","n":' || i || '}' from n`;

async function expectMigrated(store) {
  await store.open();
  onTestFinished(() => store.close());
  expect(await store.conversations.list({ metadata: { tenant: "Müller\u00001" } })).toHaveLength(500);
  expect(await store.conversations.list({ metadata: { n: 999 } })).toMatchObject([{ id: "old999" }]);
  expect((await store.leases.acquire("interrupted", 1000, true)).inbox).toMatchObject([{ kind: "send" }]);
}

test("a SQLite file of format 1 is found by its metadata, and keeps its queue", async () => {
  const file = tempFile();
  writeFileSync(file, saved("sqlite.db"));
  const database = new Database(file);
  database.exec(MORE);
  database.close();
  await expectMigrated(sqliteStore(file));
});

describeWith("TEST_DATABASE_URL", "Postgres", () => {
  test("a database of format 1 is found by its metadata, and keeps its queue", async () => {
    const url = await tempDatabase();
    await runSql(url, saved("postgres.sql").toString());
    await runSql(url, MORE);
    await expectMigrated(postgresStore(url));
  });
});
