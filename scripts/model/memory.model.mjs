// Memory on the real local embedder.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { jsonLines, sandbox } from "../../packages/agent/src/cli/command.fixture.js";

const PEER = "@huggingface/transformers";
const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));
const urlOf = (name) => JSON.stringify(new URL(`../../packages/${name}/dist/index.js`, import.meta.url));
const execute = promisify(execFile);
/** The workspace leaves the peer out, because of its size. */
const prefix = pathOf("node_modules/.cache/local-embedder");
const FACTS = [
  "I had my cello lesson this morning.",
  "I can't have peanuts, they make my throat swell.",
  "We drive a blue Volvo.",
  "The standup moved to 9:30.",
];

beforeAll(async () => {
  const range = JSON.parse(readFileSync(pathOf("packages/plugin-memory/package.json"))).peerDependencies[
    PEER
  ];
  await execute("npm", ["install", "--prefix", prefix, "--ignore-scripts", `${PEER}@${range}`]);
});

test("downloads once, finds paraphrases and single words, and reads the same model from a folder", async () => {
  const { run, write, path } = sandbox({ "project/facts.txt": FACTS.join("\n") });
  const env = {
    ...process.env,
    NODE_PATH: `${prefix}/node_modules`,
    XDG_CACHE_HOME: path("cache"),
    VELLUM_WORKSPACE_DIR: path("workspace"),
  };
  const use = (embedder) =>
    write("workspace/config.json", { defaults: { memory: { embedder, embedTimeoutMs: 60_000 } } });
  async function best(question) {
    const { stdout, stderr } = await run(["memory", "search", "--json", question], { env });
    expect(stderr).toBe("");
    return jsonLines(stdout)[0]?.text;
  }

  use(undefined);
  await run(["memory", "import", "facts.txt"], { env });
  expect(await best("Which instruments do I play?")).toBeUndefined();

  use("local");
  expect(await run(["memory", "import", "facts.txt"], { env })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Downloading .* 100% of 23 MB/),
  });
  expect(await best("Which instruments do I play?")).toBe(FACTS[0]);
  expect(await best("What am I allergic to?")).toBe(FACTS[1]);
  expect(await best("На каком инструменте я играю?")).toBeUndefined();

  use({ local: path("cache/vellum-agent/models/Xenova/all-MiniLM-L6-v2") });
  expect(await best("Which car is mine?")).toBe(FACTS[2]);

  const passing = "The landlord has not fixed the boiler, so after taekwondo I showered at my sister's.";
  const script = `
    import memory from ${urlOf("plugin-memory")};
    import { createRuntime } from ${urlOf("runtime")};
    import { scriptedProvider } from ${urlOf("testing")};
    const plugin = memory({ embedder: "local", embedTimeoutMs: 60_000 });
    const runtime = await createRuntime({ profiles: { main: { provider: scriptedProvider([]) } }, plugins: [plugin] });
    await plugin.import("ada", ${JSON.stringify([...FACTS, passing].map((text) => ({ text })))});
    const long = Array.from({ length: 8 }, (_, i) => ({ text: i + "${passing} ".repeat(20) }));
    let imported = 0;
    const imports = Array.from({ length: 25 }, (_, i) => plugin.import("other" + i, long).then(() => imported++));
    while (imported === 0) await new Promise((resolve) => setTimeout(resolve, 10));
    const hits = await plugin.search("ada", "Do I do karate?", { explain: true });
    console.log(JSON.stringify({ hits, imported }));
    await Promise.all(imports);
    await runtime.close();`;
  const { stdout } = await execute(process.execPath, ["--input-type=module", "--eval", script], { env });
  const { hits, imported } = JSON.parse(stdout);
  // The query went ahead of most of the other users' imports.
  expect(imported).toBeLessThan(12);
  const matched = hits.filter(({ signals }) => signals.wordsNear > 0.3);
  expect(matched.map(({ text }) => text)).toEqual([passing]);
});
