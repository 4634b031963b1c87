// How much later than bare Node the command prints its help, and sends its first request.
// node bench/startup.mjs [rounds]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const rounds = Number(process.argv[2] ?? 15);
const bin = fileURLToPath(new URL("../packages/agent/dist/bin.js", import.meta.url));
const dir = mkdtempSync(join(tmpdir(), "startup-"));

// Only the time of the request matters, so every protocol gets the same refusal.
let requestedAt;
const server = createServer((request, response) => {
  requestedAt ??= performance.now();
  request.resume().on("end", () => response.writeHead(400).end("{}"));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${server.address().port}/v1`;

async function time(args, workspace = "used") {
  const env = { PATH: process.env.PATH, VELLUM_WORKSPACE_DIR: join(dir, workspace) };
  requestedAt = undefined;
  const startedAt = performance.now();
  const [status] = await once(spawn(process.execPath, args, { cwd: dir, env, stdio: "ignore" }), "exit");
  const endedAt = args.includes("run") ? requestedAt : status === 0 && performance.now();
  if (!endedAt) throw new Error(`node ${args.join(" ")} did not get that far.`);
  return endedAt - startedAt;
}

const run = (model) => [bin, "run", "--model", model, "--base-url", url, "Hello"];
const cases = [
  ["bare Node", 0, () => time(["-e", ""])],
  ["--help", 50, () => time([bin, "--help"])],
  ["run, openai-compatible", 300, () => time(run("openai-compatible/x"))],
  ["run, anthropic", 300, () => time(run("anthropic/x"))],
  ["run, openai", 300, () => time(run("openai/x"))],
  ["run, from config.json", 300, () => time([bin, "run", "Hello"], "configured")],
  ["run, in a new workspace", 300, (round) => time(run("openai-compatible/x"), `new-${round}`)],
];

await time(run("openai-compatible/x"));
await time(run("openai-compatible/x"), "configured");
writeFileSync(
  join(dir, "configured/config.json"),
  JSON.stringify({ model: "openai-compatible/x", baseUrl: url }),
);

// Interleaved, so that a busy moment costs every case alike.
const samples = cases.map(() => []);
for (let round = 0; round < rounds; round++) {
  for (const [index, [, , measure]] of cases.entries()) samples[index].push(await measure(round));
}
server.close();
rmSync(dir, { recursive: true });

const sorted = samples.map((times) => times.toSorted((a, b) => a - b));
const over = (times, at) => Math.round(times[at] - sorted[0][at]);
const middle = Math.floor(rounds / 2);
console.log(
  `Node ${process.version}: bare Node takes ${Math.round(sorted[0][middle])} ms. Milliseconds over that:`,
);
const rows = cases.map(([name, target], index) => [
  name,
  { median: over(sorted[index], middle), fastest: over(sorted[index], 0), target },
]);
console.table(Object.fromEntries(rows.slice(1)));
