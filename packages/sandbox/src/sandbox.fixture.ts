import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { bubblewrap } from "./index.js";

/** Without bubblewrap and socat the tests are skipped; under REQUIRE_SERVICES=1 they fail. */
export const hasSandbox = await bubblewrap()
  .wrap({ command: "true", args: [], cwd: "/", env: {}, net: ["localhost"] })
  .then(
    ({ close }) => close() ?? true,
    () => process.env.REQUIRE_SERVICES === "1",
  );

/** A temporary folder of files, as a function from a name to its path. */
export function folder(files = {}, uid = undefined) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (name = "") => join(root, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), typeof content === "string" ? content : JSON.stringify(content));
  }
  if (uid) execFileSync("chown", ["-R", `${uid}:${uid}`, root]);
  return at;
}

/** An HTTP server that answers `reached`, on a loopback port or a Unix socket. */
export async function listening(path = undefined, onRequest = () => {}) {
  const server = createServer((_, response) => response.end("reached")).on("request", onRequest);
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** All that the command prints, whether or not it succeeds. */
export function outputOf({ command, args, cwd, env }, options = {}): Promise<string> {
  return new Promise((resolve) =>
    execFile(command, args, { cwd, env, ...options }, (_, stdout, stderr) => resolve(stdout + stderr)),
  );
}
