import { existsSync, readFileSync, statSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  AWKWARD,
  approval,
  conversation,
  entry,
  finishedTurn,
  idsOf,
  message,
  outline,
} from "../../../testing/src/store-suite/samples.js";
import { append, begin, readFeed } from "../../../testing/src/store-suite/steps.js";
import { describeWith, opened, tempFile, tempSchema } from "../databases.fixture.js";
import { copyStore, moveToTenants, postgresStore, sqliteStore } from "../index.js";

const storeAt = (location) => (location.includes("://") ? postgresStore : sqliteStore)(location);

async function talk(store, id, userId, fields = {}) {
  const lease = await begin(store, id, { userId, ...fields });
  await store.conversations.create(conversation(`${id}/child`, { userId, parentId: id }), [entry(1)]);
  const approvals = [approval(`ask ${id}`, id, { userId })];
  const feed = [finishedTurn(id, `turn ${id}`, userId)];
  await append(store, lease, { entries: [entry(1, { id })], approvals, feed, release: true });
  await store.inbox.send(conversation(id, { userId }), message("t2", id), 9);
  await store.values.write("p", [{ key: `of ${id}`, value: id, conversationId: id, userId }]);
}

async function contentsOf(store) {
  const records = await store.conversations.list({});
  const each = (read) => Promise.all(idsOf(records).map(read));
  return {
    records: records.map(({ tenantId: _, ...record }) => record),
    children: await each(async (parentId) => idsOf(await store.conversations.list({ parentId }))),
    logs: await each((id) => store.log.read(id, {})),
    inboxes: await each((id) => store.inbox.list(id)),
    approvals: await store.approvals.list({}),
    feed: await readFeed(store),
    values: await store.values.scan("p", {}),
  };
}

/** A store that `fill` has written, and that nothing has open. */
async function closedStore(location, fill) {
  const store = await opened(storeAt(location));
  const result = await fill(store);
  await store.close();
  return [location, result];
}

const bothParts = (store) => Promise.all([store, store.tenant("nörth")].map(contentsOf));

async function fillBoth(store) {
  for (const part of [store, store.tenant("nörth")]) {
    for (const text of AWKWARD.slice(0, 4).concat(AWKWARD.slice(-4))) await talk(part, text, text);
    await part.conversations.delete({ userId: "😀" });
  }
  await store.conversations.create(
    conversation("long"),
    Array.from({ length: 2100 }, (_, n) => entry(n + 1)),
  );
  return bothParts(store);
}

function behaves(makeLocation, makeOther) {
  test("a copy has everything, and goes on where the source stopped", async () => {
    const [from, before] = await closedStore(await makeLocation(), fillBoth);
    await expect(copyStore(from, from)).rejects.toThrow(/the same store/);
    const [to, progress] = [await makeOther(), []];
    const { conversations, rows } = await copyStore(from, to, (step) => progress.push(step));
    expect([conversations, progress.at(-1)]).toEqual([29, { phase: "checking", rows, totalRows: rows }]);
    const copy = await opened(storeAt(to));
    expect(await bothParts(copy)).toEqual(before);
    for (const [at, part] of [copy, copy.tenant("nörth")].entries()) {
      await expect(part.values.write("p", [{ key: "k", value: 1, userId: "😀" }])).rejects.toThrow(/erased/);
      await talk(part, "new", "ann");
      expect(outline(await readFeed(part, { after: before[at].feed.at(-1).cursor }))).toEqual(["turn new"]);
    }
  });

  test("a store that is open is neither copied, copied to nor moved", async () => {
    const [live, other] = [await makeLocation(), await makeOther()];
    await opened(storeAt(live));
    const [closed] = await closedStore(await makeOther(), (store) => talk(store, "c", "ann"));
    await expect(copyStore(live, other)).rejects.toThrow(/is in use/);
    await expect(moveToTenants(live, () => "north")).rejects.toThrow(/is in use/);
    await expect(copyStore(closed, live)).rejects.toThrow(/is in use/);
  });

  test("a target may have been opened, but may hold nothing", async () => {
    const source = async () => (await closedStore(await makeOther(), (store) => talk(store, "c", "ann")))[0];
    const [used] = await closedStore(await makeLocation(), (store) =>
      store.values.write("p", [{ key: "k", value: 1 }]),
    );
    await expect(copyStore(await source(), used)).rejects.toThrow(/is not empty/);
    expect(await (await opened(storeAt(used))).values.scan("p", {})).toHaveLength(1);
    const [empty] = await closedStore(await makeLocation(), () => {});
    expect((await copyStore(await source(), empty)).conversations).toBe(2);
  });

  async function unmoved(store) {
    for (const [id, userId, org] of [
      ["a", "ann", "north"],
      ["b", "ann", "south"],
      ["c", "bob", "north"],
      ["d", "bob", null],
      ["gone", "ann"],
    ]) {
      await talk(store, id, userId, { metadata: { org } });
    }
    await store.conversations.delete({ id: "gone" });
    await store.values.write("p", [
      { key: "shared", value: 0 },
      ...["ann", "bob"].map((userId) => ({ key: userId, value: 0, userId })),
    ]);
    return contentsOf(store);
  }

  test("conversations move into tenants with all that is tied to them, and cursors stay good", async () => {
    const [location, before] = await closedStore(await makeLocation(), unmoved);
    expect(Object.fromEntries(await moveToTenants(location, ({ metadata }) => metadata.org))).toEqual({
      north: 2,
      south: 1,
    });
    const store = await opened(storeAt(location));
    const parts = [store.tenant("north"), store.tenant("south"), store];
    const [north, south, left] = await Promise.all(parts.map(contentsOf));
    const keysOf = ({ values }) => values.map(({ key }) => key);
    expect([north, south, left].map(keysOf)).toEqual([
      ["ann", "bob", "of a", "of c"],
      ["ann", "of b"],
      ["bob", "of d", "shared"],
    ]);
    expect([north, south, left].map(({ feed }) => outline(feed))).toEqual([
      ["turn a", "turn c", "conversation_deleted gone"],
      ["turn b", "conversation_deleted gone"],
      ["turn d", "conversations_moved", "conversations_moved"],
    ]);
    for (const kind of ["records", "children", "logs", "inboxes", "approvals"]) {
      const after = [north, south, left].flatMap((part) => part[kind]);
      expect(after).toHaveLength(4);
      expect(after).toEqual(expect.arrayContaining(before[kind]));
    }
    expect(before.feed).toEqual(expect.arrayContaining(north.feed));
    expect(idsOf(await parts[0].conversations.list({ userId: "ann", metadata: { org: "north" } }))).toEqual([
      "a",
    ]);
    await talk(parts[1], "new", "ann");
    expect(outline(await readFeed(parts[1], { userId: "ann", after: before.feed.at(-1).cursor }))).toEqual([
      "turn new",
    ]);
    expect((await parts[1].conversations.delete({ userId: "ann" })).sort()).toEqual([
      "b",
      "b/child",
      "new",
      "new/child",
    ]);
    expect(keysOf(await contentsOf(parts[1]))).toEqual([]);
  });

  test.each([
    [undefined, /"d" was given the tenant undefined/],
    ["used", /"used" has been used/],
  ])("nothing moves if one conversation's tenant is %s", async (last, error) => {
    const fill = (store) => talk(store.tenant("used"), "x", "ann").then(() => unmoved(store));
    const [location, before] = await closedStore(await makeLocation(), fill);
    await expect(moveToTenants(location, ({ metadata }) => metadata.org ?? last)).rejects.toThrow(error);
    expect(await contentsOf(await opened(storeAt(location)))).toEqual(before);
  });
}

describe("SQLite", () => {
  behaves(tempFile, tempFile);

  test("the source is left byte for byte, and the copy is its owner's alone", async () => {
    const [[from], to] = [await closedStore(tempFile(), (store) => talk(store, "c", "ann")), tempFile()];
    const before = readFileSync(from);
    await copyStore(from, to);
    expect([readFileSync(from).equals(before), statSync(to).mode & 0o777]).toEqual([true, 0o600]);
  });

  test("a missing source is named, and not made", async () => {
    const [from, to] = [tempFile(), tempFile()];
    await expect(copyStore(from, to)).rejects.toThrow(`There is no file ${from}`);
    expect([from, to].some(existsSync)).toBe(false);
  });

  test("a copy that differs is not kept", async () => {
    const [[from], to] = [await closedStore(tempFile(), (store) => talk(store, "c", "ann")), tempFile()];
    const database = new DatabaseSync(from);
    database.exec("update vellum_conversations set epoch = 1.5");
    database.close();
    await expect(copyStore(from, to)).rejects.toThrow(/vellum_conversations differs/);
    expect(statSync(to).size).toBeLessThanOrEqual(4096);
  });
});

test("a Postgres host whose addresses all refuse is reported with each cause", async () => {
  const refusals = new AggregateError([new Error("IPv6 refused"), new Error("IPv4 refused")]);
  const connect = vi.spyOn(pg.Pool.prototype, "connect").mockRejectedValue(refusals);
  onTestFinished(() => connect.mockRestore());
  await expect(copyStore("postgres://db.invalid/agent", tempFile())).rejects.toThrow(
    "The Postgres database db.invalid/agent failed: IPv6 refused; IPv4 refused",
  );
});

describeWith("TEST_DATABASE_URL", "Postgres", () => {
  behaves(tempSchema, tempFile);

  test("a copy waits for a store whose connections are just ending", async () => {
    const from = await tempSchema();
    const store = await opened(storeAt(from));
    await talk(store, "c", "ann");
    setTimeout(() => store.close(), 200);
    expect((await copyStore(from, tempFile())).conversations).toBe(2);
  });

  test("a copy from SQLite is the same, and an earlier release's live lease keeps one from being made", async () => {
    const [[from, before], to] = [await closedStore(tempFile(), fillBoth), await tempSchema()];
    await copyStore(from, to);
    await closedStore(to, async (copy) => {
      expect(await bothParts(copy)).toEqual(before);
      await talk(copy, "new", "ann");
      expect(outline(await readFeed(copy, { after: before[0].feed.at(-1).cursor }))).toEqual(["turn new"]);
      await begin(copy, "held");
    });
    await expect(copyStore(to, tempFile())).rejects.toThrow(/is in use/);
  });
});
