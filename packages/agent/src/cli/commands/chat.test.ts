import { existsSync, readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

it("gives a tour when no model is configured, and ends without reading stdin", async () => {
  const { run, path } = sandbox();
  const { status, stdout, stderr } = await run([]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/No model is configured[\s\S]*SCRIPTED MODEL/);
  expect(stderr).toContain("careless");
  expect(stdout).toContain('notes.txt now ends with "Day: Saturday"');
  expect(stdout).toContain("From memory: The launch party is at the old observatory.");
  expect(existsSync(path("workspace"))).toBe(false);
});

it("takes prompts, answers and commands from a pipe", async () => {
  const { run, read } = sandbox();
  const write = (content) => call("write_file", { path: "a.txt", content });
  const { flags, requests } = await modelServer([
    ...[write("no"), echo, write("first"), write("second"), "Written."],
    ...["A summary of it all.", "Still here."],
  ]);
  const input = "Write\nUse a pencil\nAgain\na\n/compact Keep file names\nHello?\n/exit\nNever sent\n";
  const { status, stdout } = await run(flags, { input });

  expect(status).toBe(0);
  expect(stdout).toMatch(/Use a pencil.*\nWritten\.\nStill here\.\n$/);
  expect(read("project/a.txt")).toBe("second");
  expect(JSON.stringify(requests[5].body)).toContain("Keep file names");
  expect(JSON.stringify(requests[6].body)).toContain("A summary of it all.");
});

it("swaps in an edited plugin under --watch, and keeps it after a broken edit", async () => {
  const hook = "workspace/plugins/mood/hooks/pre-model-call.js";
  const source = (mood) => `export default (ctx) => { ctx.systemPrompt = "${mood}"; };`;
  const { start, write } = sandbox({
    "workspace/plugins/mood/package.json": { name: "mood" },
    [hook]: source("calm"),
  });
  const { flags } = await modelServer(({ messages }) => messages[0].content);
  const { child, output, done } = start([...flags, "--watch"]);

  child.stdin.write("Hi\n");
  await until(() => expect(output.stdout).toBe("calm\n"));
  write(hook, source("merry"));
  await until(() => expect(output.stderr).toContain("plugin mood loaded"));
  write(hook, "export default (");
  await until(() => expect(output.stderr).toContain("warning: plugin mood"));
  child.stdin.end("Hi\n");
  expect((await done).stdout).toBe("calm\nmerry\n");
});

const textsOf = ({ body }) => JSON.stringify(body.messages);

it("changes the model and goes back to a conversation, and stays as it was if it cannot", async () => {
  const { run } = sandbox();
  const { flags, requests } = await modelServer(({ model }) => `From ${model}.`);
  const lines = [
    "First",
    "/model anthropic/other",
    "/model nowhere",
    "/new",
    "/model openai-compatible/y",
    "Second",
  ];
  const input = [...lines, "/resume", "1", "Third", "/resume nobody's", "/model"].join("\n");
  const { stdout, stderr } = await run(flags, { input });

  expect(stdout).toBe("From x.\nFrom y.\nFrom y.\n");
  expect(stderr).toMatch(/ANTHROPIC_API_KEY[\s\S]*no profile "nowhere"[\s\S]*no conversation "nobody's"/);
  expect(stderr).toMatch(/\* +main +openai-compatible\/y/);
  expect(textsOf(requests[2])).toMatch(/First.*From x.*Third/);
});

it("attaches the files that a message names, but no hidden or outside one unasked", async () => {
  const { run } = sandbox({
    "project/notes.md": "Buy oars.",
    "project/two words.txt": "Sell sails.",
    "project/.env": "KEY=hidden",
    "outside.txt": "far away",
  });
  const { flags, requests } = await modelServer(["Read."]);
  const input =
    'Compare @notes.md, @"two words.txt", @.env, @../outside.txt and @gone.txt for me@example.com\n';
  const { stderr } = await run(flags, { input });

  expect(textsOf(requests[0])).toMatch(/Buy oars.*Sell sails/);
  expect(textsOf(requests[0])).not.toMatch(/hidden|far away/);
  expect(stderr).toContain("there is no file gone.txt");
});

it("attaches nothing that read_file could not read unasked", async () => {
  const names = ["id_rsa", "prod.env", "denied.txt", "excluded.txt", "gated.txt", "config.json"];
  const { run } = sandbox({
    ...Object.fromEntries(names.map((name) => [`workspace/${name}`, "hush"])),
    "workspace/open.txt": "Buy oars.",
    "workspace/config.json": {
      systemPrompt: "hush",
      defaults: { permissions: { deny: [{ path: "denied.txt" }] }, workspace: { exclude: ["excluded.txt"] } },
    },
    "workspace/plugins/gate/package.json": { name: "gate" },
    "workspace/plugins/gate/hooks/pre-tool-use.js": `export default (ctx) => {
      if (ctx.call.input.path === "gated.txt") ctx.decision = { type: "reject", reason: "Not that one." };
    };`,
  });
  const { flags, requests } = await modelServer(["Read."]);
  const input = `${[...names, "agent.db", "open.txt"].map((name) => `@${name}`).join(" ")}\n`;
  const { stderr } = await run(flags, { input, cwd: "workspace" });

  expect(stderr.match(/\(attached \S+/g)).toEqual(["(attached open.txt,"]);
  expect(stderr).toMatch(/id_rsa may hold credentials.*Denied by the rule.*excluded.*Not that one/s);
  expect(JSON.stringify(requests[0].body.messages.slice(1))).toMatch(/^(?!.*hush).*Buy oars/);
});

it("erases the saved copy of an attachment with its conversation", async () => {
  const { run, path } = sandbox({ "project/big.csv": "1\n".repeat(50_000) });
  const { flags } = await modelServer(["Read.", "Read."]);
  await run(["chat", "-c", "c", ...flags], { input: "@big.csv\n" });
  expect(existsSync(path("project/.attachments"))).toBe(false);

  // Named from the home folder, it is not known to be in the working directory already.
  await run(["chat", "-c", "c", ...flags], { input: "@~/project/big.csv\n" });
  expect(readdirSync(path("project/.attachments"))).toHaveLength(1);
  await run(["conversations", "delete", "c"]);
  expect(readdirSync(path("project/.attachments"))).toEqual([]);
});
