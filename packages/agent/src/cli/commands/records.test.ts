import { expect, it } from "vitest";
import { createAgent } from "../../create-agent.js";
import { call, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox } from "../command.fixture.js";

it("lists, shows, deletes and clears conversations, with their memories and with no model", async () => {
  const { run, read } = sandbox({
    "workspace/hooks/conversation-deleted.js": `import { writeFileSync } from "node:fs";
      export default (ctx) => writeFileSync("deleted.txt", ctx.conversationId);`,
  });
  const { flags } = await modelServer("Noted.\u001b[2J");
  await run(flags.concat("-c", "bees"), { input: "I keep bees on the roof\n/new\nI row on Sundays\n" });

  const [list, show, search, unconfirmed, misspelled] = await Promise.all([
    run(["conversations", "list"]),
    run(["conversations", "show", "bees"]),
    run(["memory", "search", "roof", "bees"]),
    run(["conversations", "clear"]),
    run(["conversations", "delete", "bees", "wasps"]),
  ]);
  expect(list.stdout).toMatch(/I row on Sundays\nbees .* idle +I keep bees on the roof\n$/);
  expect(show.stdout).toMatch(/I keep bees on the roof\nassistant.*\n {2}Noted\.\\u001b/);
  expect(search.stdout).toContain("I keep bees on the roof");
  expect([unconfirmed.status, misspelled.status]).toEqual([2, 1]);

  expect((await run(["conversations", "delete", "bees"])).status).toBe(0);
  expect(read("project/deleted.txt")).toBe("bees");
  expect((await run(["memory", "list"])).stdout).not.toContain("bees");
  expect((await run(["conversations", "clear", "--yes"])).stdout).toBe("Deleted 1 conversation.\n");
});

it("imports, lists and forgets memories, and imports nothing of a bad file", async () => {
  const good =
    '\ufeff{"text": "The café opens at nine", "at": "2025-03-31 02:00:00+0200"}\r\n\r\n"Bins go out on Monday"\r\n';
  const { run } = sandbox({
    "project/Good.JSONL": Buffer.from(good, "utf16le"),
    "project/bad.jsonl": '{"text": "Fine"}\n{"text": "When?", "at": "01/02/2024"}\n',
  });
  const [imported, refused] = await Promise.all(
    ["Good.JSONL", "bad.jsonl"].map((file) => run(["memory", "import", file])),
  );
  expect(imported.stdout).toBe("Imported 2 memories.\n");
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("line 2: at: expected an ISO"),
  });

  const memories = jsonLines((await run(["memory", "list", "--json"])).stdout);
  expect(memories).toMatchObject([
    { text: "Bins go out on Monday" },
    { text: "The café opens at nine", at: Date.UTC(2025, 2, 31) },
  ]);
  expect((await run(["memory", "forget", memories[1].id])).stdout).toBe("Forgot 1 memory.\n");
  expect((await run(["memory", "search", "café"])).stdout).toBe("");
});

it("deletes nothing when one of the ids is a subagent's, and names its parent", async () => {
  const { run } = sandbox({
    "workspace/plugins/team/package.json": { name: "team" },
    "workspace/plugins/team/hooks/stop.js":
      'export default (ctx) => console.log("stopped", ctx.conversationId);',
    "workspace/plugins/team/tools/delegate.js":
      'export default { execute: (_, ctx) => ctx.spawn({ prompt: "Go" }) };',
  });
  const { flags } = await modelServer(["Hello.", call("delegate", {}), "Found.", "Done."]);
  await run(["run", ...flags, "-c", "other", "Hi"]);
  const { stderr } = await run(["run", ...flags, "-c", "root", "--allow", "*", "Delegate"]);
  const child = /stopped (.+)/.exec(stderr)[1];

  const refused = await run(["conversations", "delete", "other", child]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/parent, "root".*Nothing/) });
  expect((await run(["conversations", "show", "other"])).status).toBe(0);
});

it("shows the title that a conversation was given, and offers no tenant's turn to resume", async () => {
  const { run, path } = sandbox({ "workspace/config.json": {} });
  const store = path("workspace/agent.db");
  const agent = await createAgent({ model: "ollama/x", store, dispatch: async () => {} });
  await agent.conversations.create({ id: "c", metadata: { title: "Bees" } });
  await agent.tenant("north").send({ conversationId: "theirs", prompt: "Hi" }).accepted;
  await agent.close();
  const [list, resume] = await Promise.all([run(["conversations", "list"]), run(["resume"])]);
  expect.soft(list.stdout).toMatch(/^c .* Bees\n$/);
  expect(resume).toMatchObject({ status: 0, stderr: "Nothing is interrupted.\n" });
});
