import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import createMemory from "@vellumai/plugin-memory";
import { copyStore, moveToTenants } from "@vellumai/store-sql";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  describeWith,
  runSql,
  tempDatabase,
  tempFile,
  tempSchema,
} from "../../store-sql/src/databases.fixture.js";
import { optionsWith, readAll, toolsFor } from "../released-stores/tools.mjs";
import { createAgent } from "./index.js";

const saved = (format, name) =>
  gunzipSync(readFileSync(new URL(`../released-stores/format-${format}/${name}.gz`, import.meta.url)));

function storedBy(format, kind, restore, tenantId = null) {
  async function open(replies = []) {
    const [ran, memory] = [[], createMemory()];
    const model = scriptedProvider(() => replies.shift() ?? "Done.");
    const tools = toolsFor(ran, { research: (_, ctx) => ctx.spawn({ prompt: "Look into it." }) });
    const options = optionsWith(tools, memory);
    // Moved conversations keep their directory, for which their remembered permissions hold.
    const whole = await createAgent({
      model,
      store: await restore(),
      ...options,
      workingDir: () => options.workingDir,
    });
    onTestFinished(() => whole.close());
    const agent = tenantId ? whole.tenant(tenantId) : whole;
    const say = (conversationId, prompt) => agent.send({ conversationId, userId: "user-1", prompt }).result;
    const lastRequest = () => JSON.stringify(model.requests.at(-1).messages);
    return { agent, memory, ran, say, lastRequest };
  }

  test("reads as it did then", async () => {
    const { agent, memory } = await open();
    const then = JSON.parse(saved(format, `${kind}.json`));
    const now = await readAll(agent, memory, tenantId && { tenantId });
    expect(Object.keys(now.conversations).sort()).toEqual(Object.keys(then.conversations).sort());
    expect(then.memories.length).toBeGreaterThan(150);
    expect(now).toMatchObject(then);
  });

  test("goes on from a compaction, and recalls packed memories, notes and imports", async () => {
    const { say, lastRequest } = await open();
    await say("compacted", "Go on.");
    expect(lastRequest()).toContain("six harbour tales");
    for (const [question, answer] of [
      ["What is my dog called?", "Biscuit"],
      ["What is my gate code?", "4417"],
      ["When did I move to Porto?", "I moved to Porto"],
    ]) {
      await say(undefined, question);
      expect(lastRequest()).toContain(answer);
    }
    await say(undefined, "Do I play the oboe?");
    expect(lastRequest()).not.toContain("I play the oboe.");
  });

  test.each(["pending", "delegated-pending"])(
    "runs the call that waits in %s, once",
    async (conversationId) => {
      const { agent, ran } = await open();
      const [{ id }] = await agent.approvals.list({ conversationId });
      expect(await agent.approvals.resolve(id, { approve: true }).result).toMatchObject({
        exitReason: "no_tool_calls",
        text: "Done.",
      });
      expect(ran).toEqual(["refund"]);
    },
  );

  test("resumes the interrupted turn without repeating its tool, then the message behind it", async () => {
    const { agent, ran, lastRequest } = await open();
    await agent.resume("interrupted").result;
    await expect.poll(lastRequest, { timeout: 20_000 }).toMatch(/may have run.*And tell me\./i);
    expect(ran).toEqual([]);
  });

  test("keeps an 'always allow' for that call alone", async () => {
    const { say, ran } = await open([toolCall("refund", { order: 8 }), toolCall("refund", { order: 10 })]);
    expect((await say("granted", "Refund orders 8 and 10.")).exitReason).toBe("awaiting_approval");
    expect(ran).toEqual(["refund"]);
  });
}

function fileOf(format) {
  const file = tempFile();
  writeFileSync(file, saved(format, "sqlite.db"));
  return file;
}

async function databaseOf(format) {
  const url = await tempDatabase();
  await runSql(url, saved(format, "postgres.sql").toString());
  return url;
}

for (const format of [1, 2]) {
  describe(`a SQLite file of format ${format}`, () => storedBy(format, "sqlite", () => fileOf(format)));
  describeWith("TEST_DATABASE_URL", `a Postgres database of format ${format}`, () =>
    storedBy(format, "postgres", () => databaseOf(format)),
  );
}

describe("a SQLite file of format 2, moved into a tenant", () => {
  const moved = (file) => moveToTenants(file, () => "acme").then(() => file);
  storedBy(2, "sqlite", () => moved(fileOf(2)), "acme");
});

describeWith("TEST_DATABASE_URL", "a SQLite file of format 1, copied to Postgres", () => {
  const copied = (url) => copyStore(fileOf(1), url).then(() => url);
  storedBy(1, "sqlite", async () => copied(await tempSchema()));
});
