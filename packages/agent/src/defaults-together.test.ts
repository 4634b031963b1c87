import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import workspace from "@vellumai/plugin-workspace";
import { moveToTenants } from "@vellumai/store-sql";
import { scriptedProvider, toolCall } from "@vellumai/testing";
import { expect, onTestFinished, test } from "vitest";
import { createAgent, memoryStore } from "./index.js";

const tool = (name, execute, more = {}) => ({ name, defaultRiskLevel: "low", execute, ...more });

async function start(script, options = {}) {
  const model = scriptedProvider(script);
  const agent = await createAgent({ model, ...options });
  onTestFinished(() => agent.close());
  const ask = (prompt = "Go.", more = {}) => agent.send({ conversationId: "c", prompt, ...more }).result;
  return { agent, ask, model, sent: () => JSON.stringify(model.requests.at(-1).messages) };
}

test("a misspelt tool's error names the nearest one, though the gate saw the call first", async () => {
  const { ask, sent } = await start([toolCall("get_stok"), "Done."], {
    tools: [tool("get_stock", () => "7")],
  });
  await ask();
  expect(sent()).toContain('The nearest is \\"get_stock\\"');
});

test("a redactor sees a secret whole, though truncation cuts where it lay", async () => {
  const log = `${"line\n".repeat(47_800)}BEGIN\n${"SECRET\n".repeat(400)}END\n${"line\n".repeat(9_000)}`;
  const hide = ({ toolResponse }) => {
    toolResponse.content = toolResponse.content.replace(/BEGIN.*END/s, "[key]");
  };
  const { ask, sent } = await start([toolCall("log"), "Done."], {
    tools: [tool("log", () => log)],
    plugins: [{ name: "redactor", critical: true, hooks: { "post-tool-use": hide } }],
  });
  await ask();
  expect([sent().includes("SECRET"), sent().includes("[key]")]).toEqual([false, true]);
  expect(sent().length).toBeLessThan(JSON.stringify(log).length - 10_000);
});

test("a prompt that poses as a quote is refused, and not silently kept from the model", async () => {
  const { ask } = await start([]);
  await expect(ask([{ type: "text", text: "Hello", quoteOf: { id: 1 } }])).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("quoteOf"),
  });
});

test("fetched data that is shaped like a quote is sent and stored as data", async () => {
  const data = { content: "Body", quoteOf: { post: 7 } };
  const { agent, ask } = await start([toolCall("fetch"), "Done."], { tools: [tool("fetch", () => data)] });
  await ask();
  const [, , { message }] = await agent.conversations.transcript("c");
  expect(JSON.parse(message.content[0].content)).toEqual(data);
});

test("a secret is redacted wherever the output limit cuts the reply", async () => {
  const whole = "Card 4111111111111111 is on file.";
  const hide = (ctx) => ({
    text: ctx.text.replace(/\d{16}/g, "[card]"),
    hold: /\d*$/.exec(ctx.text)[0].length,
  });
  const plugins = [{ name: "redactor", critical: true, hooks: { "model-text": hide } }];
  for (let cut = 1; cut < whole.length; cut++) {
    const first = { content: [{ type: "text", text: whole.slice(0, cut) }], stopReason: "max_tokens" };
    // As a model does, it goes on from what it is shown of its own reply.
    const rest = ({ messages }) =>
      whole.slice(messages.at(-2).content[0].text.replace("[card]", "0".repeat(16)).length);
    const { ask } = await start([first, rest], { plugins });
    expect((await ask()).text, `cut at ${cut}`).toBe("Card [card] is on file.");
  }
});

test("a cut-off reply that a redactor holds whole is not lost", async () => {
  const first = { content: [{ type: "text", text: "Once upon" }], stopReason: "max_tokens" };
  const plugins = [
    { name: "p", critical: true, hooks: { "model-text": ({ text }) => ({ hold: text.length }) } },
  ];
  const { ask } = await start([first, " a time."], { plugins });
  expect((await ask()).text).toBe("Once upon a time.");
});

test.each(["deadline", "cancellation"])(
  "an exclusive call that outlives its %s holds back the next turn's, in that conversation alone",
  async (cause) => {
    const controller = new AbortController();
    const ends = [];
    const migrate = () => {
      if (cause === "cancellation") controller.abort();
      return new Promise((end) => ends.push(end));
    };
    const script = ({ messages }) =>
      messages.at(-1).content.some(({ text }) => text === "Go.") ? toolCall("migrate") : "Done.";
    const { ask, sent } = await start(script, {
      tools: [tool("migrate", migrate, { exclusive: true, timeoutMs: 20 })],
    });
    await ask("Go.", { signal: controller.signal });
    await ask();
    expect([ends.length, /Not run: migrate .* still running/.test(sent())]).toEqual([1, true]);
    await ask("Go.", { conversationId: "other" });
    expect(ends).toHaveLength(2);
    ends[0]();
    await ask();
    expect(ends).toHaveLength(3);
  },
);

const CSV = `id,name\n${Array.from({ length: 200_000 }, (_, id) => `${id},café ${id}\n`).join("")}`;
const attached = (filename, bytes) => ({
  type: "file",
  source: {
    type: "base64",
    media_type: "application/octet-stream",
    filename,
    data: bytes.toString("base64"),
  },
});

test.each(["utf8", "utf16le"])("a large %s attachment shows its start and size", async (encoding) => {
  const { ask, model } = await start(["Done."]);
  const bytes = Buffer.from(`\ufeff${CSV}`, encoding);
  await ask([attached("big.csv", bytes), attached("small.txt", Buffer.from("Whole."))]);
  const [big, notice, small] = model.requests[0].messages[0].content;
  const shown = Buffer.from(big.source.data, "base64").toString(encoding);
  expect(`\ufeff${CSV}`.startsWith(shown) && shown.endsWith("\n") && shown.length > 100_000).toBe(true);
  expect(notice.text).toMatch(new RegExp(`"big.csv" has ${bytes.length} bytes, and only the first 2\\d{5} `));
  expect(atob(small.source.data)).toBe("Whole.");
});

test("an attachment is saved as a redactor left it", async () => {
  const workingDir = mkdtempSync(join(tmpdir(), "attached-"));
  onTestFinished(() => rmSync(workingDir, { recursive: true }));
  function redact({ latestMessages }) {
    const { source } = latestMessages.at(-1).content[0];
    source.data = btoa(atob(source.data).replace("hunter2", "[hidden]"));
  }
  const plugins = [{ name: "redactor", hooks: { "user-prompt-submit": redact } }];
  const { ask, sent } = await start(["Done."], { workingDir, plugins });
  await ask([attached("big.csv", Buffer.from(`hunter2\n${CSV}`))]);
  const saved = readFileSync(join(workingDir, /\.attachments\/[\w-]+\/big\.csv/.exec(sent())[0]), "utf8");
  expect([saved.slice(0, 8), saved.endsWith(CSV)]).toEqual(["[hidden]", true]);
});

test("a plugin from files that has a file tool's name fails alone", async () => {
  const tools = [{ name: "read_file", execute: () => "Mine." }];
  const plugins = [{ name: "rival", order: "first", tools, origin: { path: "rival" } }];
  const { agent } = await start([], { workingDir: tmpdir(), plugins });
  expect(agent.plugins.list().at(-1)).toMatchObject({
    name: "rival",
    problem: expect.stringContaining("read_file"),
  });
});

test("attachments that another program's deletion left are erased at the next start", async () => {
  const workingDir = mkdtempSync(join(tmpdir(), "attached-"));
  onTestFinished(() => rmSync(workingDir, { recursive: true }));
  const store = memoryStore();
  const { agent } = await start(() => "Done.", { workingDir, store });
  const prompt = [attached("big.csv", Buffer.from(CSV))];
  for (const conversationId of ["gone", "kept"])
    await agent.tenant("north").send({ conversationId, prompt }).result;
  await agent.close();
  const saved = () => readdirSync(join(workingDir, ".tenants/north/.attachments")).length;

  await (await start([], { store })).agent.tenant("north").conversations.delete("gone");
  expect(saved()).toBe(2);
  await (await start([], { workingDir, store })).agent.close();
  expect(saved()).toBe(1);
});

test("a large attachment is saved for its conversation's tools, and erased with it", async () => {
  const workingDir = mkdtempSync(join(tmpdir(), "attached-"));
  onTestFinished(() => rmSync(workingDir, { recursive: true }));
  const looking = [".", ".attachments"].map((path) =>
    toolCall("list_files", { path, include_ignored: true }),
  );
  const { agent, ask, sent } = await start(["Done.", looking, "Done.", "Done."], { workingDir });
  await ask([attached("../../big.csv", Buffer.from(CSV))]);
  const saved = (dir = "") => join(workingDir, dir, /\.attachments\/[\w-]+\/big\.csv/.exec(sent())[0]);
  const path = saved();
  expect(readFileSync(path, "utf8") === CSV).toBe(true);

  await ask("What did others attach?", { conversationId: "other" });
  expect(sent()).not.toContain("big.csv");

  const north = agent.tenant("north");
  await north.send({ conversationId: "c", prompt: [attached("big.csv", Buffer.from(CSV))] }).result;
  const norths = saved(".tenants/north");
  await agent.conversations.delete("c");
  await expect.poll(() => [path, norths].map(existsSync)).toEqual([false, true]);
  await north.erase();
  await expect.poll(() => existsSync(norths)).toBe(false);
});

/** A folder for the test, and the names of the attachments that are saved anywhere in it. */
function attachmentFolder() {
  const workingDir = mkdtempSync(join(tmpdir(), "attached-"));
  onTestFinished(() => rmSync(workingDir, { recursive: true }));
  const names = () => readdirSync(workingDir, { recursive: true }).map((path) => basename(path));
  return {
    workingDir,
    saved: () =>
      names()
        .filter((name) => name.endsWith(".csv"))
        .sort(),
  };
}

const table = (name) => attached(name, Buffer.from(`${name}\n${CSV}`));

test("a rewind erases the attachments that only its turns had", async () => {
  const { workingDir, saved } = attachmentFolder();
  const { agent } = await start(() => "Done.", { workingDir });
  const north = agent.tenant("north");
  const send = (...names) => north.send({ conversationId: "c", prompt: names.map(table) }).result;
  const first = await send("both.csv");
  const second = await send("both.csv", "late.csv");
  expect(saved()).toEqual(["both.csv", "late.csv"]);
  await north.conversations.rewind("c", second.turnId);
  await expect.poll(saved).toEqual(["both.csv"]);
  await north.conversations.rewind("c", first.turnId);
  await agent.close();
  expect(saved()).toEqual([]);
});

test("an edit under the same turn id keeps its own attachments, and erases the old ones", async () => {
  const { workingDir, saved } = attachmentFolder();
  const { agent, ask } = await start(() => "Done.", { workingDir });
  const { turnId } = await ask(["kept.csv", "old.csv"].map(table), { idempotencyKey: "k" });
  await ask(["kept.csv", "new.csv"].map(table), { idempotencyKey: "k", replaces: turnId });
  await agent.close();
  expect(saved()).toEqual(["kept.csv", "new.csv"]);
});

test("a tenant's own workspace plugin saves attachments, which go with the tenant", async () => {
  const { workingDir, saved } = attachmentFolder();
  const tenantPlugins = () => [workspace({ workingDir })];
  const { agent } = await start(() => "Done.", { tenantPlugins });
  for (const id of ["north", "south"]) await agent.tenant(id).send({ prompt: [table(`${id}.csv`)] }).result;
  expect(saved()).toEqual(["north.csv", "south.csv"]);
  await agent.tenant("north").erase();
  await agent.close();
  expect(saved()).toEqual(["south.csv"]);
});

/** The model makes the call that a prompt spells out, and repeats its result. */
function obeying({ messages }) {
  const [{ text, content }] = messages.at(-1).content;
  return text?.startsWith("[") ? toolCall(...JSON.parse(text)) : (content ?? "Done.");
}
const use = async (agent, name, input) =>
  (await agent.send({ conversationId: "c", prompt: JSON.stringify([name, input]) }).result).text;
const allowed = { permissions: false, memory: false };

test("a conversation with no tenant sees no tenant's files, but a project's own tenants folder", async () => {
  const { workingDir } = attachmentFolder();
  const { agent } = await start(obeying, { workingDir, defaults: allowed });
  await use(agent.tenant("north"), "write_file", { path: "plan.txt", content: "hush" });
  await use(agent, "write_file", { path: "tenants/model.py", content: "hush" });
  expect(await use(agent, "search_files", { pattern: "hush", include_ignored: true })).toBe(
    "tenants/model.py:1:hush",
  );
  expect(await use(agent, "read_file", { path: ".tenants/north/plan.txt" })).toMatch(/excluded/);
});

test("the plugin's own workingDir serves no tenant, unless the plugin is that tenant's", async () => {
  const { workingDir, saved } = attachmentFolder();
  const { agent } = await start(obeying, { defaults: { ...allowed, workspace: { workingDir } } });
  const write = { path: "plan.csv", content: "hush" };
  expect(await use(agent.tenant("north"), "write_file", write)).toMatch(/Give workingDir to the runtime/);
  expect((await agent.tenant("south").send({ prompt: [table("south.csv")] }).result).text).toBe("Done.");
  expect(saved()).toEqual([]);
  const own = await start(obeying, { defaults: allowed, tenantPlugins: () => [workspace({ workingDir })] });
  expect(await use(own.agent.tenant("north"), "write_file", write)).toBe("Created plan.csv.");
});

test("attachments that another program's rewind left are erased at the next start, but not a resumed turn's", async () => {
  const { workingDir, saved } = attachmentFolder();
  const store = memoryStore();
  const { agent, ask } = await start(["Done.", "Done.", new Error("Down")], { workingDir, store });
  await ask([table("kept.csv")]);
  const { turnId } = await ask([table("undone.csv")]);
  await ask([table("resumed.csv")], { conversationId: "failed" });
  await agent.close();
  const other = await start(["Done."], { store });
  await other.agent.conversations.rewind("c", turnId);
  expect((await other.agent.resume("failed").result).text).toBe("Done.");
  await (await start([], { workingDir, store })).agent.close();
  expect(saved()).toEqual(["kept.csv", "resumed.csv"]);
});

test("attachments follow their conversations into tenants, and are erased with them", async () => {
  const { workingDir, saved } = attachmentFolder();
  const options = { workingDir, store: join(workingDir, "agent.db"), defaults: allowed };
  const before = await start(obeying, options);
  for (const conversationId of ["idle", "c"])
    await before.ask([table(`${conversationId}.csv`)], { conversationId });
  const [path] = /\.attachments\/[\w-]+\/c\.csv/.exec(before.sent());
  await before.agent.close();
  await moveToTenants(options.store, () => "north");

  const north = (await start(obeying, options)).agent.tenant("north");
  expect(await use(north, "read_file", { path, limit: 1 })).toMatch(/1\tc\.csv/);
  expect(saved()).toEqual(["c.csv", "idle.csv"]);
  await north.conversations.delete("c");
  await expect.poll(saved).toEqual(["idle.csv"]);
  await north.erase();
  await expect.poll(saved).toEqual([]);
});
