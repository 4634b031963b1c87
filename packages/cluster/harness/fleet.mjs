import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../../store-sql/harness/postgres.mjs";

/** Runs `use` on two servers, three workers and a Postgres of their own, and then ends them all. */
export async function withFleet(settings, use) {
  const postgres = await startPostgres();
  const folder = mkdtempSync(join(tmpdir(), "vellum-cluster-"));
  const ledger = join(folder, "ledger");
  writeFileSync(ledger, "");
  const token = randomUUID();
  const children = new Set();
  let isOver = false;

  function start(role) {
    if (isOver) throw new Error("The fleet has ended.");
    const args = [JSON.stringify({ ...settings, role, url: postgres.url, ledger, token })];
    const child = fork(new URL("./member.mjs", import.meta.url), args, { execArgv: [] });
    children.add(child);
    return new Promise((resolve, reject) => {
      child.once("message", ({ url }) => resolve({ child, url }));
      child.once("exit", (code) => reject(new Error(`A ${role} ended with status ${code}.`)));
    });
  }

  try {
    const members = await Promise.all(["server", "server", "worker", "worker", "worker"].map(start));
    const [servers, workers] = [members.slice(0, 2), members.slice(2)];
    let requests = 0;

    /** Goes to each server in turn, and tries again while the database is away. */
    async function request(path, body, headers) {
      for (let attempt = 0; ; attempt++) {
        const response = await fetch(new URL(path, servers[requests++ % 2].url), {
          method: body ? "POST" : "GET",
          headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
          body: body && JSON.stringify(body),
        });
        if (response.ok) return response.json();
        const text = await response.text();
        if (response.status < 500 || attempt === 20) throw new Error(`${path}: ${response.status} ${text}`);
        await sleep(200);
      }
    }

    const crashed = () => [...children].filter(({ exitCode }) => exitCode !== null).length;
    return await use({ postgres, ledger, servers, workers, start, request, crashed });
  } finally {
    isOver = true;
    for (const child of children) if (child.kill("SIGKILL")) await once(child, "exit");
    await postgres.remove();
    rmSync(folder, { recursive: true, force: true });
  }
}
