import { expect, it } from "vitest";
import { jsonLines, sandbox } from "../command.fixture.js";

// Long enough that items and line breaks lie across the pieces in which a file is read.
const texts = Array.from({ length: 2_500 }, (_, i) => `Café ${i}, [at] {nine} "sharp" ${"é".repeat(i % 9)}.`);
const asJson = texts.map((text, i) => JSON.stringify(i % 2 ? text : { text, speaker: "user" }));

it("reads the same memories from every format, as editors save it", async () => {
  const files = {
    "a.txt": `\ufeff${texts.join("\r\n")}`,
    "b.md": Buffer.from(`\ufeff${texts.join("\r\n \r\n")}\r\n`, "utf16le"),
    "c.json": `// Exported, [sic]\n[\n${asJson.join(", // next, [\r\n")},\n]\n`,
    "d.jsonl": `${asJson.join("\r")}\r`,
  };
  const { run } = sandbox(Object.fromEntries(Object.entries(files).map(([n, v]) => [`project/${n}`, v])));
  const outputs = [];
  for (const name of Object.keys(files)) outputs.push((await run(["memory", "import", name])).stdout);
  expect(outputs).toEqual([
    "Imported 2500 memories.\n",
    ...Array(3).fill("Imported 0 memories, and skipped 2500 that were blank, known or forgotten.\n"),
  ]);
  const listed = jsonLines((await run(["memory", "list", "--json", "--limit", "9999"])).stdout);
  expect(listed.map(({ text }) => text).sort()).toEqual(texts.toSorted());
});

it("names the line of a late fault, and imports nothing", async () => {
  const { run } = sandbox({
    "project/cut.json": `[\n${asJson.join(",\n")}`,
    "project/key.json": `[\n${asJson.join(",\n")},\n{"text": "x", "date": 1}]`,
    "project/long.txt": `${texts.join("\n")}\n${"x".repeat(100_001)}\n`,
  });
  const results = await Promise.all(
    ["cut.json", "key.json", "long.txt"].map((f) => run(["memory", "import", f])),
  );
  expect(results).toMatchObject([
    { status: 2, stderr: expect.stringMatching(/line 2501.*not valid JSON/) },
    { status: 2, stderr: expect.stringMatching(/line 2502.*unknown key "date"/) },
    { status: 2, stderr: expect.stringMatching(/line 2501.*at most 100,000/) },
  ]);
  expect((await run(["memory", "list"])).stdout).toBe("");
});

it("imports more short lines than would fit in its heap", async () => {
  const lines = Array.from({ length: 150_000 }, (_, i) => `note ${i}`);
  const { run } = sandbox({ "project/many.txt": lines.join("\n") });
  const env = { NODE_OPTIONS: "--max-old-space-size=64" };
  expect((await run(["memory", "import", "many.txt"], { env })).stdout).toBe("Imported 150000 memories.\n");
});

it("keeps a Markdown item's headings with it", async () => {
  const notes = [
    "# Health\n## Allergies\n- Peanuts\n- Penicillin\n  - since 2019",
    "## Doctor ##\nDr Okafor.",
    "Home\n====",
    "Pets:\n\n1) Biscuit",
    "* * *\n\n#\u00a0Home\n**Cars**\n-\tVolvo\n-\tSaab",
    "```sh\n# backup\nrsync\n```",
  ];
  const { run } = sandbox({ "project/me.md": `\ufeff${notes.join("\n\n").replaceAll("\n", "\r\n")}` });
  await run(["memory", "import", "me.md"]);
  const textsOf = async (...args) =>
    jsonLines((await run(["memory", ...args, "--json"])).stdout)
      .map(({ text }) => text)
      .sort();
  const allergies = ["Health: Allergies: Peanuts", "Health: Allergies: Penicillin\n  - since 2019"];
  expect(await textsOf("search", "What are my allergies?")).toEqual(allergies);
  expect(await textsOf("list")).toEqual([
    ...allergies,
    "Health: Doctor: Dr Okafor.",
    "Home: **Cars**",
    "Home: **Cars**: Saab",
    "Home: **Cars**: Volvo",
    "Home: Pets:",
    "Home: Pets: 1) Biscuit",
    "Home: ```sh\n# backup\nrsync\n```",
  ]);
});

it("runs a local embedder in its own process, and goes on by words if that crashes", async () => {
  const library = `exports.env = {};
    exports.pipeline = async (_task, _model, options) => {
      options.progress_callback({ status: "progress", file: "m.onnx", progress: 100, total: 2e6 });
      const embed = async (text) => {
        if (text.includes("crash")) process.exit(1);
        const data = [/cello|instrument/, /^note: My|reed/].map((each) => +each.test(text)).concat(0.2);
        return { data, dims: [1, 1, 3], mean: () => ({ data }) };
      };
      return Object.assign(embed, { tokenizer: { tokenize: () => ["[CLS]"] } });
    };`;
  const { run, path, write } = sandbox({
    "workspace/config.json": { defaults: { memory: { embedder: "local", embedTimeoutMs: 30_000 } } },
    "peers/@huggingface/transformers/index.js": library,
    "project/facts.txt": "My cello lesson is at nine.",
  });
  const memory = (...args) => run(["memory", ...args], { env: { NODE_PATH: path("peers") } });
  expect(await memory("import", "facts.txt")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Downloading .* 100% of 2 MB\.\n$/),
  });
  expect((await memory("search", "instrument")).stdout).toContain("cello");
  expect(await memory("search", "crash", "lesson")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("cello"),
    stderr: expect.stringContaining("could not use the embedder"),
  });
  // Another prefix gives other vectors.
  const embedder = { local: "Xenova/all-MiniLM-L6-v2", textPrefix: "note: " };
  write("workspace/config.json", { defaults: { memory: { embedder, embedTimeoutMs: 30_000 } } });
  expect((await memory("search", "reed")).stdout).toContain("cello");
  expect((await run(["memory", "search", "instrument"])).stderr).toContain(
    "npm install @huggingface/transformers",
  );
});
