import { join } from "node:path";
import { createRuntime } from "@vellumai/runtime";
import { scriptedProvider } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import { crashTest } from "../harness/crash.mjs";
import { audit as auditWaiting } from "../harness/waiting.mjs";
import { audit, note } from "../harness/workload.mjs";
import { inChild, tempFile, tempFolder } from "./databases.fixture.js";
import { sqliteStore } from "./index.js";

async function reopen(file) {
  const provider = scriptedProvider(() => "Still here.");
  const runtime = await createRuntime({
    profiles: { main: { provider } },
    store: sqliteStore(file),
    limits: { leaseMs: 200 },
  });
  onTestFinished(() => runtime.close());
  return runtime;
}

const textsOf = async (runtime, id) =>
  (await runtime.conversations.transcript(id)).map(({ message }) => message.content[0].text);

test("when the disk fills, the turn fails with that cause and what was acknowledged is intact", async () => {
  const file = tempFile();
  const { replies, error } = await inChild(
    `const reply = (n) => n + "x".repeat(200_000);
    let replies = 0;
    const provider = scriptedProvider(() => reply(replies));
    const store = sqliteStore(${JSON.stringify(file)});
    const profiles = { main: { provider, maxInputTokens: 1e8 } };
    const runtime = await createRuntime({ profiles, store, limits: { leaseMs: 200 } });
    let error;
    while (!error) {
      ({ error } = await runtime.send({ conversationId: "c", prompt: "Ask " + replies }).result.catch((error) => ({ error })));
      if (!error) replies++;
    }
    await runtime.close();
    console.log(JSON.stringify({ replies, error: { code: error.code, message: error.message } }));`,
    { fileSizeLimit: 3000 },
  );
  expect(error).toEqual({ code: "store_failed", message: expect.stringMatching(/disk.*full/) });
  expect(replies).toBeGreaterThan(0);

  const runtime = await reopen(file);
  const finished = Array.from({ length: replies }, (_, n) => [`Ask ${n}`, `${n} 200000`]).flat();
  const stored = (await textsOf(runtime, "c")).map((text) => text.replace(/x+/, (run) => ` ${run.length}`));
  expect(stored.slice(0, finished.length)).toEqual(finished);
  expect((await runtime.send({ conversationId: "c", prompt: "And now?" }).result).text).toBe("Still here.");
});

test("processes that create one file together can all talk in one conversation", async () => {
  const file = tempFile();
  const names = ["a", "b", "c"];
  const talk = (name) =>
    inChild(`const provider = scriptedProvider(({ messages }) => "Re: " + messages.at(-1).content.at(-1).text);
      const runtime = await createRuntime({ profiles: { main: { provider } }, store: sqliteStore(${JSON.stringify(file)}) });
      const replies = [];
      for (let n = 0; n < 8; n++) {
        replies.push((await runtime.send({ conversationId: "c", prompt: "${name}" + n, whenBusy: "wait" }).result).text);
      }
      await runtime.close();
      console.log(JSON.stringify(replies));`);
  const replies = await Promise.all(names.map(talk));
  const texts = await textsOf(await reopen(file), "c");
  for (const [index, name] of names.entries()) {
    const prompts = Array.from({ length: 8 }, (_, n) => `${name}${n}`);
    expect(replies[index]).toEqual(prompts.map((prompt) => `Re: ${prompt}`));
    expect(texts.filter((text) => text.startsWith(name))).toEqual(prompts);
    for (const prompt of prompts) expect(texts[texts.indexOf(prompt) + 1]).toBe(`Re: ${prompt}`);
  }
});

test("killed processes lose no message, and run no tool twice or without approval", async () => {
  const { problems, counts } = await crashTest({ kills: 10, seed: 7 });
  expect(problems).toEqual([]);
  expect(counts.resumedAfterCrash).toBeGreaterThan(0);
});

test("killed processes lose no suspended call's result, notice or schedule, and repeat none", async () => {
  const { problems, counts } = await crashTest({ kills: 5, seed: 7, scenario: "waiting" });
  expect(problems).toEqual([]);
  expect(counts.notices).toBeGreaterThan(0);
});

test("the audit of waiting notices each kind of fault", async () => {
  const ledger = join(tempFolder(), "ledger");
  const runtime = await reopen(tempFile());
  const { id: conversationId } = await runtime.conversations.create({ id: "c" });
  const facts = [{ ran: "k" }, { ran: "k" }, { resolved: "k" }, { notice: "n" }, { recovering: 1 }];
  for (const fact of facts) note(ledger, { ...fact, conversationId });
  expect((await auditWaiting(ledger, runtime)).problems).toEqual([
    "A tool started twice",
    "k has 0 results",
    "n came 0 times",
    "The schedule of c had stopped",
  ]);
});

test("the crash audit notices each kind of fault", async () => {
  const ledger = join(tempFolder(), "ledger");
  const runtime = await reopen(tempFile());
  await runtime.conversations.create({ id: "c" });
  const twice = { ran: "charge", key: "k" };
  const lost = { accepted: "job lost", conversationId: "c", turnId: "t" };
  for (const fact of [{ invalid: "no result" }, twice, twice, { ran: "wire", key: "k" }, lost]) {
    note(ledger, fact);
  }
  expect((await audit(ledger, runtime)).problems).toEqual([
    "Invalid request: no result",
    "charge ran twice for k",
    "wire ran without approval for k",
    '"job lost" is in the log 0 times',
    '"job lost" ended as []',
  ]);
});
