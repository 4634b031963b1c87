import {
  chmodSync,
  copyFileSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync as Database } from "@photostructure/sqlite";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider } from "@vellumai/testing";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { conversation, entry, finishedTurn, message } from "../../../testing/src/store-suite/samples.js";
import { append, begin } from "../../../testing/src/store-suite/steps.js";
import { opened, tempFile, tempFolder } from "../databases.fixture.js";
import { sqliteStore } from "../index.js";

const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));
const onDisk = (file) => Object.values(contentsOf(dirname(file))).join("");
const leavesTheDisk = (file, pattern) =>
  expect.poll(() => pattern.test(onDisk(file)), { timeout: 30_000, interval: 100 }).toBe(false);
const modeOf = (path) => statSync(path).mode & 0o777;

describe("the file", () => {
  test.each(["agent.db", "what? #1 100% é.db"])(
    "%s is made with its folder, for its owner alone",
    async (name) => {
      const file = join(tempFolder(), "new", "folder", name);
      const store = await opened(sqliteStore(file));
      await begin(store, "c");
      expect([file, `${file}-wal`, `${file}-shm`, dirname(file)].map(modeOf)).toEqual([
        0o600, 0o600, 0o600, 0o700,
      ]);
      expect(await (await opened(sqliteStore(file))).conversations.get("c")).not.toBeNull();
    },
  );

  test("is named to every runtime's plugins while it is open, by its real path", async () => {
    const [file, link] = [tempFile(), tempFile()];
    writeFileSync(file, "");
    symlinkSync(file, link);
    let host = null;
    const plugins = [{ name: "files", hooks: { init: (ctx) => void ({ host } = ctx) } }];
    const other = await createRuntime({ profiles: { main: { provider: scriptedProvider([]) } }, plugins });
    const [first, second] = [await opened(sqliteStore(link)), await opened(sqliteStore(file))];
    await begin(first, "c");
    await second.close();
    const present = readdirSync(dirname(file)).map((name) => realpathSync(join(dirname(file), name)));
    expect(present).toHaveLength(3);
    expect(await host.storeFiles()).toEqual(expect.arrayContaining(present));
    await first.close();
    expect(await host.storeFiles()).toEqual([]);
    await other.close();
  });

  test("may be an empty one that others could read", async () => {
    const file = tempFile();
    writeFileSync(file, "");
    chmodSync(file, 0o644);
    await begin(await opened(sqliteStore(file)), "c");
    expect([file, `${file}-wal`].map(modeOf)).toEqual([0o600, 0o600]);
  });

  test("is whole without its WAL after close", async () => {
    const [file, copy] = [tempFile(), tempFile()];
    const store = await opened(sqliteStore(file));
    await begin(store, "c");
    await store.close();
    copyFileSync(file, copy);
    expect(await (await opened(sqliteStore(copy))).conversations.get("c")).not.toBeNull();
  });

  test.each(
    Object.entries({
      "a text file": (file) => writeFileSync(file, "my notes\n".repeat(500)),
      "a one-byte file": (file) => writeFileSync(file, "x"),
      "another program's database": (file) => new Database(file).exec("create table notes (text)"),
      "another program's database with a WAL": (file) => {
        const source = tempFile();
        new Database(source).exec("pragma journal_mode = wal; create table notes (text)");
        for (const suffix of ["", "-wal"]) copyFileSync(source + suffix, file + suffix);
      },
    }),
  )("is refused untouched if it is %s", async (_, make) => {
    const file = tempFile();
    make(file);
    chmodSync(file, 0o644);
    const before = contentsOf(dirname(file));
    await expect(sqliteStore(file).open()).rejects.toMatchObject({
      code: "store_incompatible",
      message: expect.stringContaining(file),
    });
    expect(contentsOf(dirname(file))).toEqual(before);
    expect(modeOf(file)).toBe(0o644);
  });

  test("is refused untouched if a newer release wrote it", async () => {
    const file = tempFile();
    await (await opened(sqliteStore(file))).close();
    new Database(file).exec("update vellum_schema set version = 99; pragma wal_checkpoint(truncate)");
    const before = readFileSync(file);
    await expect(sqliteStore(file).open()).rejects.toMatchObject({
      code: "store_incompatible",
      message: expect.stringContaining("newer release"),
    });
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

test("bad paths and options are named", async () => {
  for (const path of ["", ":memory:", undefined]) expect(() => sqliteStore(path)).toThrow(/path of a file/);
  expect(() => sqliteStore("a.db", { busyTimeoutMs: -1 })).toThrow(/busyTimeoutMs/);
  await expect(sqliteStore(tempFolder()).open()).rejects.toThrow(/is not a file/);
  const file = tempFile();
  writeFileSync(file, "");
  await expect(sqliteStore(join(file, "agent.db")).open()).rejects.toMatchObject({ code: "store_failed" });
});

test("close waits for calls under way, and later calls fail", async () => {
  const store = await opened(sqliteStore(tempFile()));
  const created = store.conversations.create(conversation("c"), []);
  await store.close();
  expect(await created).toBe(true);
  await expect(store.conversations.get("c")).rejects.toThrow(/is not open/);
});

describe("writes that arrive together", () => {
  /** Each commit adds at least one page to the WAL. */
  const walPages = (file) => Math.floor(statSync(`${file}-wal`).size / 4096);
  const put = (store, n, more) => store.values.write("p", [{ key: `k${n}`, value: n, ...more }]);

  test("share commits", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await Promise.all(Array.from({ length: 500 }, (_, n) => put(store, n)));
    expect(await store.values.scan("p", {})).toHaveLength(500);
    expect(walPages(file)).toBeLessThan(500);
  });

  test("fail one by one, leave nothing half done, and keep their order", async () => {
    const store = await opened(sqliteStore(tempFile()));
    let round = 0;
    const property = fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 40 }), async (failing) => {
      const plugin = `p${round++}`;
      const outcomes = await Promise.all(
        failing.map((fails, n) =>
          store.values.write(plugin, [
            { key: `a${n}`, value: n, ifVersion: null },
            { key: "last", value: n },
            ...(fails ? [{ key: "z", value: n, ifVersion: "stale" }] : []),
          ]),
        ),
      );
      expect(outcomes).toEqual(failing.map((fails) => !fails));
      const kept = [...failing.keys()].filter((n) => !failing[n]);
      const stored = await store.values.scan(plugin, { prefix: "a" });
      expect(stored.map(({ value }) => value).sort((a, b) => a - b)).toEqual(kept);
      expect((await store.values.get(plugin, "last"))?.value).toBe(kept.at(-1));
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

describe("while another program holds the write lock", () => {
  async function locked(options) {
    const file = tempFile();
    const store = await opened(sqliteStore(file, options));
    const other = new Database(file);
    other.exec("begin immediate");
    return { store, other };
  }

  test("timers and reads go on, and writes wait in order", async () => {
    const { store, other } = await locked();
    const sends = ["t1", "t2", "t3"].map((id) => store.inbox.send(conversation("c"), message(id), 9));
    await sleep(30);
    expect(await store.inbox.list("c")).toEqual([]);
    other.exec("commit");
    await Promise.all(sends);
    expect((await store.inbox.list("c")).map(({ turnId }) => turnId)).toEqual(["t1", "t2", "t3"]);
  });

  test("a write gives up at its deadline", async () => {
    const { store, other } = await locked({ busyTimeoutMs: 20 });
    await expect(begin(store, "c")).rejects.toMatchObject({
      code: "store_failed",
      message: expect.stringContaining("write lock"),
    });
    other.exec("commit");
    await begin(store, "c");
  });
});

describe("erased text leaves the disk", () => {
  test("with a user, their id included", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    const userId = "SECRET-user";
    const lease = await begin(store, "c", { userId, metadata: { note: "SECRET" } });
    const feed = [{ ...finishedTurn("c", "t1", userId), userText: "SECRET" }];
    await append(store, lease, { entries: [entry(1, { text: "SECRET ".repeat(9000) })], feed });
    await store.inbox.send(conversation("c", { userId }), message("t2", "SECRET"), 9);
    await store.values.write("p", [{ key: "SECRET", value: "SECRET", userId }]);
    expect(onDisk(file)).toContain("SECRET");
    await store.conversations.delete({ userId });
    await leavesTheDisk(file, /SECRET/);
  });

  test("with a rewind", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    const lease = await begin(store, "c");
    await append(store, lease, { entries: [entry(1, { text: "KEPT" }), entry(2, { text: "SECRET" })] });
    await append(store, lease, { discard: { fromSeq: 2, turnIds: [], childIds: [] } });
    await leavesTheDisk(file, /SECRET/);
    expect(onDisk(file)).toContain("KEPT");
  });

  test("with a key that a plugin deletes", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await store.values.write("p", [{ key: "k", value: "SECRET" }]);
    await store.values.write("p", [{ key: "k" }]);
    await leavesTheDisk(file, /SECRET/);
  });

  /** Interleaved rows, so that deleting some makes SQLite move the others between pages. */
  async function interleaved(store, count) {
    let seed = 1;
    const random = (below) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    for (let n = 0; n < count; n++) await begin(store, `c${n}`);
    const batch = Array.from({ length: 6000 }, () => random(count)).map((n, index) => ({
      key: `${random(1e6)}.${index}`,
      value: `<SECRET ${n}>${"x".repeat(random(300))}<SECRET ${n}>`,
      conversationId: `c${n}`,
    }));
    for (let start = 0; start < batch.length; start += 500) {
      await store.values.write("p", batch.slice(start, start + 500));
    }
    return batch;
  }

  test("even the copies left by rows that moved, and the rest is unharmed", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    const batch = await interleaved(store, 30);
    for (let n = 0; n < 20; n++) await store.conversations.delete({ id: `c${n}` });
    await leavesTheDisk(file, /<SECRET 1?\d>/);
    const kept = batch.filter(({ conversationId }) => Number(conversationId.slice(1)) >= 20);
    expect((await store.values.scan("p", {})).map(({ value }) => value).sort()).toEqual(
      kept.map(({ value }) => value).sort(),
    );
    expect(new Database(file).prepare("pragma integrity_check").all()).toEqual([{ integrity_check: "ok" }]);
  });

  test("and do not come back from the cache when their pages are written again", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    const other = new Database(file);
    const batch = await interleaved(store, 30);
    for (let n = 0; n < 20; n++) await store.conversations.delete({ id: `c${n}` });
    const owedWipes = () => other.prepare("pragma user_version").get().user_version;
    await expect.poll(owedWipes, { timeout: 30_000 }).toBe(0);
    const kept = batch.filter(({ conversationId }) => Number(conversationId.slice(1)) >= 20);
    await store.values.write("p", kept);
    expect(/<SECRET 1?\d>/.test(onDisk(file))).toBe(false);
  });

  test("and a file that is left nearly empty shrinks", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await append(store, await begin(store, "c"), { entries: [entry(1, { text: "x".repeat(4_000_000) })] });
    await store.conversations.delete("all");
    await store.close();
    expect(statSync(file).size).toBeLessThan(500_000);
  });

  test("from a large file, by the time it is closed", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await append(store, await begin(store, "large"), {
      entries: [entry(1, { text: "x".repeat(17_000_000) })],
    });
    await interleaved(store, 10);
    for (let n = 0; n < 6; n++) await store.conversations.delete({ id: `c${n}` });
    await store.close();
    expect(/<SECRET [0-5]>/.test(onDisk(file))).toBe(false);
  });

  test("once a reader that was in the way has finished", async () => {
    const file = tempFile();
    const store = await opened(sqliteStore(file));
    await append(store, await begin(store, "c"), { entries: [entry(1, { text: "SECRET" })] });
    const reader = new Database(file);
    reader.exec("begin; select count(*) from vellum_log");
    expect(await store.conversations.delete({ id: "c" })).toEqual(["c"]);
    await sleep(700);
    expect(onDisk(file).includes("SECRET")).toBe(true);
    reader.exec("commit");
    await leavesTheDisk(file, /SECRET/);
  });
});

test("a loop of reads lets the event loop turn", async () => {
  const store = await opened(sqliteStore(tempFile()));
  let hasTurned = false;
  setTimeout(() => (hasTurned = true));
  for (const end = Date.now() + 10_000; !hasTurned && Date.now() < end; ) await store.conversations.get("c");
  expect(hasTurned).toBe(true);
});

describe("erasing a user who has many conversations", () => {
  async function withMany() {
    const [file, told] = [tempFile(), []];
    const store = sqliteStore(file);
    const hooks = { "conversation-deleted": ({ conversationId }) => void told.push(conversationId) };
    const profiles = { main: { provider: scriptedProvider([]) } };
    const runtime = await createRuntime({ profiles, store, plugins: [{ name: "p", hooks }] });
    onTestFinished(() => runtime.close());
    const create = (id, parentId = null) =>
      store.conversations.create({ id, incarnation: id, userId: "ann", metadata: {}, parentId }, []);
    const ids = Array.from({ length: 120 }, (_, n) => `c${1000 + n}`);
    await Promise.all(ids.map((id) => create(id)));
    return { file, store, runtime, create, ids, told };
  }

  test("ends while they keep starting more, and leaves none that came before its end", async () => {
    const { runtime, create, told } = await withMany();
    let [isErased, rounds] = [false, 0];
    const erasing = runtime.users.erase("ann").then(() => (isErased = true));
    const late = [];
    for (; !isErased && rounds < 50; rounds++) {
      const ids = ["c1000", ...Array.from({ length: 200 }, (_, n) => `${rounds}.${n}`)];
      await Promise.all(ids.map((id) => create(id)));
      // The last two rounds may have shared its last commit, or followed it.
      late.splice(0, late.length - ids.length);
      late.push(...ids);
    }
    await erasing;
    expect(rounds).toBeLessThan(50);
    const left = await runtime.conversations.list({ userId: "ann" });
    expect(left.filter(({ id }) => !late.includes(id))).toEqual([]);
    await runtime.close();
    expect(told).toEqual([...new Set(told)]);
  });

  test("that fails halfway parts no subagent from its parent, and plugins hear of all that went", async () => {
    const { file, store, runtime, create, ids, told } = await withMany();
    await create("child", "c1119");
    const other = new Database(file);
    other.exec(`update vellum_conversations set updated_at = 0 where parent_id is not null;
      create trigger fail before delete on vellum_conversations when old.id = 'c1119'
      begin select raise(abort, 'disk full'); end`);
    await expect(runtime.users.erase("ann")).rejects.toMatchObject({ code: "store_failed" });
    expect.soft(await store.conversations.get("child")).not.toBeNull();
    other.exec("drop trigger fail");
    await runtime.users.erase("ann");
    await runtime.close();
    expect(told.sort()).toEqual([...ids, "child"]);
  });
});
