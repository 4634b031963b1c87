import { readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { hasSandbox } from "../../../sandbox/src/sandbox.fixture.js";
import { call, modelServer } from "../model-server.fixture.js";
import { sandbox as home } from "./command.fixture.js";

const TSC = fileURLToPath(new URL("../../../../node_modules/typescript/bin/tsc", import.meta.url));
const MISTYPED = `import type { StopContext, WithConfig } from "@vellumai/plugin-api";
import type schema from "../config.schema.js";
// @ts-expect-error
export const text = (ctx: WithConfig<StopContext, typeof schema>): string => ctx.config.shortestWord;`;

it("takes a plugin from `plugin new` to a turn in someone else's sandbox", { timeout: 180_000 }, async () => {
  const { run, start, write, path } = home({ ".npmrc": "update-notifier=false" });
  const trust = hasSandbox ? [] : ["--trust"];
  const inPlugin = (...program) => start([], { cwd: "project/greeter", program, input: "" }).done;
  const succeeds = async (work) => {
    const { status, stdout, stderr } = await work;
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };

  await succeeds(run(["plugin", "new", "greeter"]));
  write("project/greeter/types/check.ts", MISTYPED);
  write(
    "project/greeter/skills/ship/SKILL.md",
    "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.",
  );
  for (const file of [".env", "data/notes"]) write(`project/greeter/${file}`, "private");
  const [tests, , packed] = await Promise.all([
    succeeds(inPlugin("npm", "test")),
    succeeds(run(["plugin", "check", "greeter", "--strict", ...trust])),
    succeeds(inPlugin("npm", "pack", "--json", "--pack-destination=..")),
    succeeds(inPlugin(process.execPath, TSC)),
  ]);
  expect(tests).toContain("pass 4");
  expect(JSON.parse(packed)[0].files.filter((file) => /^(\.|data|test)/.test(file.path))).toEqual([]);
  const { devDependencies } = JSON.parse(readFileSync(path("project/greeter/package.json"), "utf8"));
  for (const [name, spec] of Object.entries(devDependencies)) {
    const linked = (to) => realpathSync(join(path("project/greeter"), to));
    expect(linked(spec.replace("file:", ""))).toBe(linked(`node_modules/${name}`));
  }
  rmSync(path("project/greeter"), { recursive: true });

  const add = () => run(["plugin", "add", "greeter-0.1.0.tgz", "--yes", ...trust]);
  expect(await succeeds(add())).toBe(`Added greeter${hasSandbox ? ", in a sandbox" : ""}.\n`);
  write("workspace/plugins/greeter/config.json", { shortestWord: "four" });
  expect(await add()).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/greeter\/config.json: .*shortestWord: .*expected number/),
  });

  write("workspace/plugins/greeter/config.json", { instruction: "Rhyme.", shortestWord: 4 });
  const { flags, requests } = await modelServer([
    call("skill_load", { skill: "greeter:greeter" }),
    call("skill_read", { path: "../ship/notes.md" }),
    call("greeter_count_words", { text: "one two three" }),
    "Done.",
  ]);
  write("workspace/plugins/greeter/skills/ship/notes.md", "By sea.");
  await succeeds(run(["chat", ...flags], { input: "/ship the poem\n" }));
  const { messages } = requests.at(-1).body;
  expect(messages[0].content).toContain("Rhyme.");
  expect(JSON.stringify(messages[1])).toContain("Ship the poem.");
  expect(messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    expect.stringContaining("Count the words with greeter_count_words."),
    "By sea.",
    "1",
  ]);
});
