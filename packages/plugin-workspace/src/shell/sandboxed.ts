import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Command, SandboxedCommand } from "@vellumai/plugin-api";
import { follow, type Place, TENANTS } from "../files/confine.js";
import { queued } from "../queue.js";
import type { Job } from "../tools/definitions.js";
import { hiddenPaths } from "./hidden-paths.js";
import { STRAGGLERS } from "./process-group.js";

/** A sandbox ends its processes with the command, so only a look from inside can tell that some were left. socat is its own. */
const REPORTING_STRAGGLERS = `"$@"; status=$?
left() {
  for file in /proc/[0-9]*/stat; do
    read -r pid name state rest <"$file" && [ "$pid" -gt $$ ] && [ "$state" != Z ] && [ "$name" != "(socat)" ] && return
  done 2>/dev/null
  return 1
}
left && sleep 0.2 && left && echo '${STRAGGLERS}'; exit $status`;

/** Only what exists can be hidden, so `signal` aborts if the tenants' folder appears while a sandboxed command runs. */
export function untilTenantsAppear<Result>(
  { root }: Place,
  { settings, scope, signal }: Job,
  command: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const folder = join(root, TENANTS);
  if (!settings.shell?.sandbox || scope.tenantId || existsSync(folder)) return command(signal);
  const appeared = new AbortController();
  const timer = setInterval(() => existsSync(folder) && appeared.abort(), 10);
  const either = AbortSignal.any([signal, appeared.signal]);
  return queued(folder, () => command(either)).finally(() => clearInterval(timer));
}

/** The command, confined to the working directory and to what was granted, if the shell has a sandbox. */
export async function sandboxed(
  plain: Command,
  place: Place,
  job: Job,
  onDenied: (message: string) => void,
): Promise<SandboxedCommand> {
  const { sandbox, grant = {} } = job.settings.shell ?? {};
  if (!sandbox) return plain;
  const { net, read = [], write = [] } = grant;
  const granted = await Promise.all([...read, ...write].map((path) => follow(path.replace(/^~/, homedir))));
  const closed = await hiddenPaths(place, granted, job);
  return sandbox.wrap({
    ...plain,
    command: "/bin/sh",
    args: ["-c", REPORTING_STRAGGLERS, "sh", plain.command, ...plain.args],
    net,
    read: [...read, ...closed.read],
    write: [plain.cwd, ...write],
    hide: closed.hide,
    onDenied,
  });
}
