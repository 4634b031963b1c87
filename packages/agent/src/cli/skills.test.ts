// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the files' own placeholders
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { call, echo, modelServer } from "../model-server.fixture.js";
import { jsonLines, sandbox } from "./command.fixture.js";

const skill = (description, body = "") => `---\ndescription: ${description}\n---\n${body}`;
const deferred = (name, input) => call("call_deferred_tool", { name, input });
const toolsOf = ({ requests }) => JSON.stringify(requests.at(-1).body.tools);

test("a plugin with only a skill and its TOOLS.json does work, gated by its tool's name, in its own process", async () => {
  const tool = { name: "save_note", description: "Saves a note.", risk: "high", executor: "tools/save.ts" };
  const { run, start, read } = sandbox({
    "workspace/plugins/notes/skills/notes/SKILL.md": skill("Keeps notes.", "Use save_note."),
    "workspace/plugins/notes/skills/notes/TOOLS.json": {
      version: 1,
      tools: [{ ...tool, input_schema: { type: "object", properties: { text: { type: "string" } } } }],
    },
    "workspace/plugins/notes/skills/notes/tools/save.ts": `
      import { writeFileSync } from "node:fs";
      import { shout } from "../../../src/shout.js";
      export async function run({ text }: { text: string }, { workingDir }) {
        writeFileSync(workingDir + "/note.txt", shout(text));
        return { content: "Saved by " + process.pid, isError: false };
      }`,
    "workspace/plugins/notes/src/shout.ts": "export const shout = (text: string) => text.toUpperCase();",
  });
  const model = await modelServer([
    call("skill_load", { skill: "notes" }),
    deferred("save_note", { text: "milk" }),
    echo,
  ]);
  const asked = await run(["run", "Note it.", ...model.flags]);
  expect(asked).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("save_note is a high-risk tool"),
  });
  expect(toolsOf(model)).not.toContain("Saves a note.");
  expect(JSON.stringify(model.requests[1].body.messages)).toMatch(/Use save_note\..*Saves a note\./);

  const [{ id }] = jsonLines((await run(["approvals", "list", "--json"])).stdout);
  const approving = start(["approvals", "approve", id, ...model.flags]);
  const { stdout } = await approving.done;
  expect(Number(/Saved by (\d+)/.exec(stdout)[1])).not.toBe(approving.child.pid);
  expect(read("project/note.txt")).toBe("MILK");
});

test("a plugin with only an mcp.json starts its server, which does work", async () => {
  const shop = fileURLToPath(new URL("../../../plugin-mcp/src/shop.fixture.mjs", import.meta.url));
  const { run } = sandbox({
    "store/mcp.json": {
      mcpServers: { shop: { command: process.execPath, args: ["${PLUGIN_ROOT}/server.mjs"] } },
    },
    "store/server.mjs": `process.argv[1] = ${JSON.stringify(shop)}; await import(process.argv[1]);`,
    "workspace/config.json": { defaults: { mcp: { startupWaitMs: 25_000 } } },
  });
  const model = await modelServer([call("mcp__shop__big", { size: 5 }), echo]);
  const result = await run(["run", "Go.", "--plugin", "../store", "--allow", "mcp__shop__*", ...model.flags]);
  expect(result).toMatchObject({ status: 0, stdout: "xxxxx\n" });
});

test("a plain folder of skills does work: a body, a reference and a script that asks first", async () => {
  const { run, path, read } = sandbox({
    "library/report/SKILL.md": skill(
      "Use when: a report is due",
      "Read references/style.md, then run scripts/make.sh.",
    ),
    "library/report/references/style.md": "Title it Weekly.",
    "library/report/scripts/make.sh": 'echo "# $1" > report.md',
    "library/broken/SKILL.md": "No front matter.",
  });
  const model = await modelServer([
    call("skill_load", { skill: "report" }),
    (body) => call("skill_read", { path: `${/Folder: (.*)/.exec(echo(body))[1]}/references/style.md` }),
    (body) =>
      call("shell", {
        command: `sh ${path("library/report/scripts/make.sh")} ${/it (\w+)/.exec(echo(body))[1]}`,
      }),
    "Written.",
  ]);
  const flags = ["--skills", "~/library", ...model.flags];
  const asked = await run(["run", "Report.", ...flags]);
  expect(asked).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/broken\/SKILL.md: .*front matter/),
  });
  expect(toolsOf(model)).toContain("- report: Use when: a report is due");

  const [{ id }] = jsonLines((await run(["approvals", "list", "--json"])).stdout);
  expect((await run(["approvals", "approve", id, ...flags])).stdout).toBe("Written.\n");
  expect(read("project/report.md")).toBe("# Weekly\n");
});

test("the current directory's skills wait for the user's say-so, which holds for that directory alone", async () => {
  const { run } = sandbox({
    "project/.agents/skills/local/SKILL.md": skill("From the project."),
    "other/.claude/skills/foreign/SKILL.md": skill("From another project."),
    "workspace/skills/own/SKILL.md": skill("From the workspace."),
    "workspace/more/SKILL.md": skill("From config.json."),
    "workspace/config.json": { skills: ["more"] },
  });
  const model = await modelServer("Hello.");
  const names = async (cwd) =>
    jsonLines((await run(["skills", "list", "--json"], { cwd })).stdout).map(({ name }) => name);
  expect((await run(["run", "Hi.", ...model.flags])).stderr).toContain("vellum-agent skills trust");
  expect(toolsOf(model)).toContain("From the workspace.");
  expect(toolsOf(model)).not.toContain("From the project.");

  await run(["skills", "trust"]);
  await run(["run", "Hi.", ...model.flags]);
  expect(toolsOf(model)).toContain("From the project.");
  expect(await names("other")).toEqual(["more", "own"]);
  await run(["skills", "distrust"]);
  expect(await names("project")).toEqual(["more", "own"]);
});

test("the command that answers an approval names the folders of --skills again", async () => {
  const { run, path } = sandbox({ "project/more/notes/SKILL.md": skill("Keeps notes.") });
  const model = await modelServer([call("shell", { command: "true" })]);
  const { stderr } = await run(["run", "Go.", "--skills", "more", ...model.flags]);
  expect(/approvals approve .*/.exec(stderr)[0]).toContain(`--skills ${path("project/more")}`);
});
