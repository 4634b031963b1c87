import { execFile } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

/** A throwaway Postgres on loopback, from the programs in the folder PG_BIN. */
export async function startPostgres() {
  const bin = process.env.PG_BIN;
  if (!bin) throw new Error("Set PG_BIN to the folder that has initdb and pg_ctl.");
  const folder = mkdtempSync(join(tmpdir(), "vellum-postgres-"));
  const owner = await ownerFor(folder);
  const data = join(folder, "data");
  const port = await freePort();
  const tool = (name, ...args) => run(join(bin, name), ["-D", data, ...args], { cwd: folder, ...owner });
  const settings = `-h 127.0.0.1 -p ${port} -k ${folder} -c max_connections=200`;
  const start = () => tool("pg_ctl", "-w", "-l", join(folder, "log"), "-o", settings, "start");
  const stop = (mode) => tool("pg_ctl", "-w", "-m", mode, "stop");

  await tool("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    /** "fast" is an orderly shutdown; "immediate" is a crash, which the next start recovers from. */
    stop,
    async remove() {
      await stop("immediate").catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Postgres refuses to run as root. */
async function ownerFor(folder) {
  if (process.getuid() !== 0) return {};
  const idOf = async (flag) => Number((await run("id", [flag, "postgres"])).stdout);
  const owner = { uid: await idOf("-u"), gid: await idOf("-g") };
  chownSync(folder, owner.uid, owner.gid);
  return owner;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
