import { cpSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, it } from "vitest";
import { call, modelServer } from "../../model-server.fixture.js";
import { sandbox } from "../command.fixture.js";

const REDACTOR = new URL("../../../../../examples/redactor", import.meta.url);

it("shows exactly what an edit of the redactor changes, from another directory and with no model", async () => {
  const { run, path, write, read } = sandbox({
    "project/contact.txt": "Mail: ada@example.com\nTicket: T-4417\nOpen: yes\n",
    "project/AGENTS.md": "Be kind.",
    "elsewhere/.keep": "",
  });
  cpSync(REDACTOR, path("redactor"), {
    recursive: true,
    filter: (file) => !file.includes("redactor/node_modules"),
  });
  const plugin = ["--plugin", path("redactor")];
  const { flags, requests } = await modelServer([
    "Noted.",
    call("read_file", { path: "contact.txt" }),
    "It is T-4417.",
  ]);
  await run([...flags, "run", "My ticket is about the harbour crane."]);
  await run([...flags, ...plugin, "run", "--record", "../a.tape", "Which ticket is about my harbour crane?"]);
  expect(JSON.stringify(requests[1].body)).toContain("<memory>");
  expect(statSync(path("a.tape")).mode & 0o777).toBe(0o600);
  rmSync(path("project"), { recursive: true });

  const replay = (...more) =>
    run([...plugin, "--workspace", "fresh", "replay", "../a.tape", ...more], { cwd: "elsewhere" });
  expect(await replay()).toMatchObject({ status: 0, stdout: "Played 1 turn: all as recorded.\n" });

  const edited = read("redactor/redact.ts").replace(
    "export function redact(text: string): string {",
    '$&\n  text = text.replace(/T-\\d+/g, "[ticket]");',
  );
  write("redactor/redact.ts", edited);
  const { status, stdout } = await replay();
  expect(status).toBe(1);
  expect(stdout.split("\n").filter((line) => !line.startsWith("  "))).toEqual([
    "Turn 1, request 2, changed by redactor (post-tool-use):",
    "- 2\tTicket: T-4417",
    "+ 2\tTicket: [ticket]",
    "",
    "Turn 1, reply 2, changed by redactor (model-text):",
    "- It is T-4417.",
    "+ It is [ticket].",
    "",
    "Played 1 turn: 2 differences.",
    "",
  ]);
  expect((await replay("--accept")).status).toBe(0);
  expect((await replay()).status).toBe(0);
  expect(requests).toHaveLength(3);
});

it("keeps one tape across an approval in another process, runs no tool, and heeds the permission flags", async () => {
  const { run, path, write } = sandbox();
  const { flags } = await modelServer([call("write_file", { path: "a.txt", content: "x" }), "Written."]);
  const { stderr } = await run([...flags, "run", "--record", "../a.tape", "Write it."]);
  await run(/vellum-agent (approvals approve .*)/.exec(stderr)[1].split(" "));
  rmSync(path("project/a.txt"));

  expect((await run(["replay", "../a.tape"])).status).toBe(0);
  const denied = await run(["replay", "../a.tape", "--deny", "write_file", "--json"]);
  expect(denied.status).toBe(1);
  expect(JSON.parse(denied.stdout).differences[0].causes).toContainEqual({
    plugin: "permissions",
    hook: expect.any(String),
  });
  expect(existsSync(path("project/a.txt"))).toBe(false);

  write("project/notes.txt", "Mine.");
  for (const args of [
    ["replay", "notes.txt"],
    [...flags, "run", "--record", "notes.txt", "Hi"],
  ]) {
    expect(await run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("is not a tape") });
  }
  expect(readFileSync(path("project/notes.txt"), "utf8")).toBe("Mine.");
});
