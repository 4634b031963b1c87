// Runs every client scenario of the official conformance suite, or those named, against the built plugin.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const cwd = fileURLToPath(new URL(".", import.meta.url));
const SUITE = ["--import", "./node20.mjs", "../node_modules/@modelcontextprotocol/conformance/dist/index.js"];
/** It measures a delay to within 200 ms, so nothing runs beside it. */
const TIMED = "sse-retry";

const suite = (...args) => promisify(execFile)(process.execPath, [...SUITE, ...args], { cwd });
const listed = (await suite("list", "--client")).stdout.match(/(?<=^ {2}- )\S+/gm);
const scenarios = process.argv.length > 2 ? process.argv.slice(2) : listed;
let passed = 0;

async function runEach(queue) {
  for (let name = queue.shift(); name; name = queue.shift()) {
    try {
      await suite("client", "--command", "node client.mjs", "--scenario", name);
      passed++;
      console.log(`passed  ${name}`);
    } catch ({ stdout, stderr }) {
      console.log(`FAILED  ${name}\n${stdout}${stderr}`);
    }
  }
}

const untimed = scenarios.filter((name) => name !== TIMED);
await Promise.all(Array.from({ length: availableParallelism() }, () => runEach(untimed)));
await runEach(scenarios.filter((name) => name === TIMED));
console.log(`${passed} of ${scenarios.length} scenarios passed.`);
process.exitCode = passed === scenarios.length ? 0 : 1;
