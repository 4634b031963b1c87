import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { afterAll, beforeAll, expect, it } from "vitest";
import { writeEntryPoints } from "../scripts/install/umbrella.mjs";
import { packages, readManifest, root, writeManifest } from "../scripts/workspace.mjs";
import { pages } from "./pages.fixture.js";

// Each ```ts block is a module of a project that has the built packages installed. `npm test` builds them.
const project = mkdtempSync(join(tmpdir(), "docs-"));
const blocks = pages.flatMap(blocksOf);
let errors = [];

function blocksOf(page) {
  const text = readFileSync(join(root, page), "utf8");
  return [...text.matchAll(/^( *)```(?:ts|typescript)\b(.*)\n([\s\S]*?)^\1```/gm)].map((match) => {
    const line = text.slice(0, match.index).split("\n").length;
    const dir = join(project, `${page.replace(/\W/g, "-")}-${line}`);
    return { page, line, dir, code: match[3], runs: !match[2].includes("no-run") };
  });
}

function install(name, target) {
  const link = join(project, "node_modules", name);
  if (existsSync(link) || !existsSync(target)) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(target, link);
}

beforeAll(() => {
  writeManifest(project, { type: "module" });
  const umbrella = { dir: root, manifest: readManifest(root) };
  for (const { dir, manifest } of [...packages(), umbrella]) {
    if (dir !== root) install(manifest.name, dir);
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
      install(name, join(dir, "node_modules", name));
    }
  }
  const umbrellaDir = join(project, "node_modules", umbrella.manifest.name);
  writeEntryPoints(join(umbrellaDir, "dist"));
  writeManifest(umbrellaDir, umbrella.manifest);

  for (const { dir, code } of blocks) {
    mkdirSync(dir);
    writeFileSync(join(dir, "block.ts"), code);
  }
  const program = ts.createProgram(
    blocks.map(({ dir }) => join(dir, "block.ts")),
    {
      strict: true,
      skipLibCheck: true,
      verbatimModuleSyntax: true,
      target: ts.ScriptTarget.ES2023,
      module: ts.ModuleKind.NodeNext,
      types: ["node"],
      typeRoots: [join(root, "node_modules/@types")],
    },
  );
  errors = ts.getPreEmitDiagnostics(program).map(({ file, start, messageText }) => {
    const block = blocks.find(({ dir }) => file?.fileName === join(dir, "block.ts"));
    const place = block && `${block.page}:${block.line + 1 + file.getLineAndCharacterOfPosition(start).line}`;
    return `${place ?? file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
  });
  program.emit();
}, 180_000);

afterAll(() => rmSync(project, { recursive: true }));

it("every block type-checks", () => {
  expect(blocks.length).toBeGreaterThan(0);
  expect(errors).toEqual([]);
});

it.concurrent.for(
  blocks.filter(({ runs }) => runs).map((block) => [`${block.page}:${block.line}`, block.dir]),
)("%s runs and exits", async ([, dir], { expect }) => {
  const env = { PATH: process.env.PATH, HOME: dir, VELLUM_WORKSPACE_DIR: join(dir, "workspace") };
  const running = promisify(execFile)(process.execPath, ["block.js"], { cwd: dir, env, timeout: 50_000 });
  expect(
    await running.then(
      () => "",
      (error) => error.message,
    ),
  ).toBe("");
});
