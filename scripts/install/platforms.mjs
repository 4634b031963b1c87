// Runs one program wherever docs/deploying.md says that it runs, from a folder with the tarballs installed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../packages/store-sql/harness/postgres.mjs";
import { echoModel, exec } from "./new-user.mjs";

/** What must be installed beside the tarballs. */
export const TOOLS = "pg@8 esbuild@0.27 next@16 react@19 react-dom@19 bun@1 deno@2 workerd@1".split(" ");

const QUIET = { NEXT_TELEMETRY_DISABLED: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };

/** Turns over HTTP with the default plugins, a recall in German, a hook that fails and is logged, and a deletion. */
const PROGRAM = `import { createAgent } from "@vellumai/agent";

export async function converse({ baseUrl, store }) {
  const plugins = [{ name: "careless", hooks: { "turn-begin": () => Promise.reject(new Error("Oops")) } }];
  const agent = await createAgent({ model: "openai-compatible/echo", baseUrl, store, plugins, systemPrompt: "It works." });
  const { text, error, conversationId } = await agent.send({ userId: "u", prompt: "Ich wohne in Tromsø." }).result;
  let hasRecalled = false;
  agent.subscribe((event) => (hasRecalled ||= event.detail?.type === "memory_recalled"));
  await agent.send({ userId: "u", prompt: "Wo wohne ich?" }).result;
  const { length } = await agent.conversations.transcript(conversationId);
  let warning;
  process.on("warning", ({ message }) => (warning ??= message.match(/^Stray copies.*/)?.[0]));
  await agent.users.erase("u");
  await agent.close();
  await new Promise((resolve) => setTimeout(resolve));
  return error?.message ?? warning ?? \`\${text} \${length} messages. Recalled: \${hasRecalled}.\`;
}
`;
const MAIN = `import { converse } from "./program.mjs";
const write = console.error;
let logged = "";
console.error = (line) => (logged += line);
converse(JSON.parse(process.env.SETTINGS)).then((text) => console.log(text, logged), (error) => (write(error), process.exit(1)));
`;
const WORKS = /^It works\. 2 messages\. Recalled: true\./;

function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
}

const bin = (dir, name) => join(dir, "node_modules/.bin", name);

/** Postgres is tried where TEST_DATABASE_URL names a database. */
async function onEachStore(dir, label, command) {
  const baseUrl = await echoModel();
  const postgres = process.env.TEST_DATABASE_URL;
  for (const store of [join(dir, `${label}.db`), ...(postgres ? [postgres] : [])]) {
    const output = await exec(dir, command, { ...QUIET, SETTINGS: JSON.stringify({ baseUrl, store }) });
    assert.match(output, WORKS);
    assert.match(output, /"plugin":"careless"/, "The default logger wrote no warning.");
  }
  console.log(`  ${label} works on SQLite${postgres ? " and Postgres" : "; Postgres was not tried"}`);
}

export async function checkDeployments(dir) {
  write(dir, { "program.mjs": PROGRAM, "main.mjs": MAIN });
  for (const [format, file] of [
    ["cjs", "out/main.cjs"],
    ["esm", "out/main.mjs"],
  ]) {
    await exec(dir, [
      bin(dir, "esbuild"),
      "main.mjs",
      "--bundle",
      "--platform=node",
      `--format=${format}`,
      `--outfile=${file}`,
    ]);
    await onEachStore(dir, `esbuild as ${format}`, ["node", file]);
  }
  await onEachStore(dir, "Bun", [bin(dir, "bun"), "main.mjs"]);
  await onEachStore(dir, "Deno", [bin(dir, "deno"), "run", "-A", "main.mjs"]);
  await checkWorkerd(dir);
  await checkNext(dir);
}

async function checkWorkerd(dir) {
  const port = await freePort();
  write(dir, {
    "worker.mjs": `import { converse } from "./program.mjs";
export default { fetch: async (request) => new Response(await converse(await request.json())) };`,
    "workerd.capnp": `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (modules = [(name = "w", esModule = embed "out/worker.mjs")], compatibilityDate = "2026-06-01", compatibilityFlags = ["nodejs_compat"])),
    (name = "internet", network = (allow = ["local"])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
);`,
  });
  const flags = [
    "--bundle",
    "--platform=node",
    "--format=esm",
    "--conditions=workerd,worker",
    "--outfile=out/worker.mjs",
  ];
  await exec(dir, [bin(dir, "esbuild"), "worker.mjs", ...flags]);
  await asServer("workerd", dir, [bin(dir, "workerd"), "serve", "workerd.capnp"], port, {});
}

async function checkNext(dir) {
  write(dir, {
    "next.config.mjs": 'export default { output: "standalone" };',
    "app/route.js": `import { converse } from "../program.mjs";
export async function POST(request) { return new Response(await converse(await request.json())); }`,
  });
  await exec(dir, [bin(dir, "next"), "build"], QUIET);
  // Away from the project, it has only what the build traced.
  const away = mkdtempSync(join(tmpdir(), "standalone-"));
  try {
    cpSync(join(dir, ".next/standalone"), away, { recursive: true, verbatimSymlinks: true });
    await asServer("Next.js standalone", away, ["node", "server.js"], await freePort(), {
      store: join(away, "agent.db"),
    });
  } finally {
    rmSync(away, { recursive: true });
  }
}

async function asServer(label, cwd, [program, ...args], port, settings) {
  const env = { ...process.env, ...QUIET, PORT: `${port}`, HOSTNAME: "127.0.0.1" };
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const errors = [];
  createInterface(child.stderr).on("line", (line) => errors.push(line));
  const exited = once(child, "exit");
  try {
    const body = JSON.stringify({ baseUrl: await echoModel(), ...settings });
    let response;
    for (let tries = 0; !response && tries < 300 && child.exitCode === null; tries++) {
      response = await fetch(`http://127.0.0.1:${port}/`, { method: "POST", body }).catch(() => sleep(100));
    }
    const text = (await response?.text()) ?? "No answer.";
    assert.match(text, WORKS, `${label}: ${text}\n${errors.join("\n")}`);
    console.log(`  ${label} works ${settings.store ? "on SQLite" : "in memory"}`);
  } finally {
    child.kill("SIGKILL");
    await exited;
  }
}
