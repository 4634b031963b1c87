import { existsSync } from "node:fs";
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

// util-linux's `script` gives the command a real terminal.
it.runIf(process.platform === "linux")(
  "streams at a terminal, where Ctrl-C cancels only the turn",
  async () => {
    const { start, bin, path } = sandbox();
    const { flags, requests } = await modelServer([
      { text: "Once upon ", after: "hang" },
      () =>
        until(() => expect(output.stdout).toContain("yes")).then(() => call("shell", { command: "touch x" })),
    ]);
    const command = [process.execPath, bin, ...flags].map((word) => `'${word}'`).join(" ");
    const { child, output, done } = start([], { program: ["script", "-qec", command, "/dev/null"] });
    const typeAfter = async (shown, keys) => {
      await until(() => expect(output.stdout).toMatch(shown));
      child.stdin.write(keys);
    };

    await typeAfter(/> /, "A story\r");
    await typeAfter(/Once upon/, "\u0003");
    await typeAfter(/cancelled[\s\S]*> /, "\u001b[200~one\rtwo\u001b[201~\r");
    await until(() => expect(requests).toHaveLength(2));
    await typeAfter(/two/, "yes\r");
    await typeAfter(/Run it\?/, "\u0003");
    await typeAfter(/Run it\?[\s\S]*cancelled[\s\S]*> /, "\u0004");

    expect((await done).status).toBe(0);
    expect(JSON.stringify(requests[1].body.messages.at(-1))).toContain("one\\ntwo");
    expect(existsSync(path("project/x"))).toBe(false);
  },
);
