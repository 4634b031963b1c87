import { statSync } from "node:fs";
import { userInfo } from "node:os";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { jsonLines, sandbox, until } from "../command.fixture.js";

it("reads and truncates a 5 MB file, coaches a failed call, and is continued by a second process", async () => {
  const { run, path } = sandbox({ "project/big.txt": "a line of the big file\n".repeat(230_000) });
  const { flags, requests } = await modelServer([
    { text: "Let me look. ", ...call("read_file", { path: "big.txt", max_chars: 10_000_000 }) },
    call("read_file", { path: "missing.txt" }),
    "It is big.",
    "I said that it is big.",
  ]);

  const first = await run(["run", ...flags, "-c", "big", "Read big.txt"]);
  expect(first).toMatchObject({ status: 0, stdout: "It is big.\n" });
  expect(first.stderr).toMatch(/Let me look\.\n→ read_file/);
  const { content } = requests[1].body.messages.at(-1);
  expect(content).toMatch(/a line of the big file[\s\S]*(cut|truncated)/i);
  expect(content.length).toBeLessThan(400_001);
  expect(JSON.stringify(requests[2].body.messages.at(-1))).toContain("<system_notice>");

  const second = await run(["run", ...flags, "-c", "big", "--json"], { input: "What did you say?\n" });
  const events = jsonLines(second.stdout);
  const deltas = events.filter(({ type }) => type === "text_delta");
  expect(deltas.map(({ text }) => text).join("")).toBe("I said that it is big.");
  expect(events.at(-1)).toMatchObject({ type: "turn_completed", text: "I said that it is big." });
  const earlier = requests[2].body.messages;
  expect(requests[3].body.messages.slice(0, earlier.length)).toEqual(earlier);
  expect(statSync(path("workspace")).mode & 0o077).toBe(0);
});

it("prints only the kept reply, with its control sequences escaped, whatever plugins log", async () => {
  const { run } = sandbox({
    "workspace/config.json": { limits: { retryDelayMs: 1 } },
    "workspace/hooks/init.js": `export default () => {
      console.log("chatter"); setInterval(() => {}, 1000); Promise.reject(new Error("stray"));
    };`,
  });
  const { flags } = await modelServer([{ text: "A false start ", after: "drop" }, "Kept\u001b[2J\u202e."]);
  const result = await run(["run", ...flags, "Hi"]);
  expect(result).toMatchObject({ status: 0, stdout: "Kept\\u001b[2J\\u202e.\n" });
  expect(result.stderr).toContain("chatter");
  expect(result.stderr).toMatch(/rejected promise unhandled.*init\.js:2/);
});

it("sends as the local user and guardian, and adds stdin where the prompt has a dash", async () => {
  const { run } = sandbox({
    "mine/package.json": { name: "mine" },
    "mine/tools/who.js": `export default {
      defaultRiskLevel: "low", execute: (_, { scope, trustClass }) => scope.userId + " " + trustClass,
    };`,
  });
  const { flags, requests } = await modelServer([call("who", {}), echo]);
  const input = Buffer.from("\ufeffcafé\r\n", "utf16le");
  const { stdout } = await run(["run", ...flags, "--plugin", "../mine", "Explain", "-"], { input });
  expect(stdout).toBe(`${userInfo().username} guardian\n`);
  expect(requests[0].body.messages.at(-1).content).toBe("Explain\n\ncafé");
});

it("keeps the workspace's own files from the file tools", async () => {
  const { run } = sandbox({
    "workspace/config.json": { systemPrompt: "hush-hush" },
    "notes.txt": "hush now",
  });
  const { flags } = await modelServer([
    call("read_file", { path: "workspace/config.json" }),
    call("search_files", { pattern: "hush", include_ignored: true }),
    call("write_file", { path: "workspace/hooks/init.js", content: "" }),
    "Done.",
  ]);
  const { stdout } = await run(["run", ...flags, "--allow", "write_file", "--json", "Look"], { cwd: "." });
  const results = jsonLines(stdout).filter(({ type }) => type === "tool_result");
  expect(results.map(({ outcome }) => outcome)).toEqual(["error", "success", "not_executed"]);
  expect(results[1].result.content).toContain("hush now");
  expect(stdout).not.toContain("hush-hush");
});

it("fails with the provider's message, and sends only the key that it was told to", async () => {
  const { run } = sandbox();
  const { url, requests } = await modelServer({ status: 400, text: "No such model \u001b]0;title\u0007" });
  const env = { OPENAI_API_KEY: "vendor-key", MINE: "my-key" };
  const result = await run(["run", "-m", "openai/x", "--base-url", url, "--api-key-env", "MINE", "Hi"], {
    env,
  });
  expect(result).toMatchObject({ status: 1, stdout: "" });
  expect(result.stderr).toContain("No such model");
  expect(result.stderr).not.toContain("\u001b");
  expect(requests[0].headers.authorization).toBe("Bearer my-key");
});

it("cancels the turn on Ctrl-C and when its reader goes away", async () => {
  const { run, start } = sandbox();
  const { flags, requests } = await modelServer({ text: "Thinking aloud ", after: "hang" });
  const interrupted = start(["run", ...flags, "Hi"]);
  const unread = start(["run", ...flags, "--json", "Hi"]);
  unread.child.stdout.destroy();
  expect(await unread.done).toMatchObject({ status: 141, stderr: expect.not.stringContaining("EPIPE") });

  await until(() => expect(requests.length).toBeGreaterThan(0));
  await until(async () => expect((await run(["conversations", "list"])).stdout).toContain("running"));
  interrupted.child.kill("SIGINT");
  expect(await interrupted.done).toMatchObject({ status: 130, stdout: "" });
  const listed = jsonLines((await run(["conversations", "list", "--json"])).stdout);
  expect(listed.map(({ status }) => status)).toEqual(["idle", "idle"]);
});

it("waits out a killed turn's lease, and resumes it in the directory where it began", async () => {
  const { run, start } = sandbox({
    "project/a.txt": "from the project",
    "elsewhere/a.txt": "from elsewhere",
    "workspace/config.json": { limits: { leaseMs: 1000 } },
  });
  const { flags, requests } = await modelServer([
    { after: "hang" },
    call("read_file", { path: "a.txt" }),
    echo,
  ]);
  const { child } = start(["run", ...flags, "Read a.txt"]);
  await until(() => expect(requests).toHaveLength(1));
  child.kill("SIGKILL");
  expect((await run(["resume", ...flags], { cwd: "elsewhere" })).stdout).toContain("from the project");
  expect((await run(["resume", ...flags])).stderr).toBe("Nothing is interrupted.\n");
});

it("offers the tools of the MCP servers in config.json", async () => {
  const server = fileURLToPath(
    new URL("../../../../../examples/support-desk/handbook-server.js", import.meta.url),
  );
  const { url } = await modelServer([call("mcp__book__look_up", { topic: "shipping" }), echo]);
  const { run } = sandbox({
    "workspace/config.json": {
      model: "openai-compatible/x",
      baseUrl: url,
      mcpServers: { book: { command: process.execPath, args: [server] } },
      defaults: { mcp: { startupWaitMs: 25_000 }, permissions: { allow: ["mcp__book__*"] } },
    },
  });
  expect((await run(["run", "When?"])).stdout).toContain("two working days");
});
