import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import type { Sandbox, SandboxedCommand, SandboxRequest } from "@vellumai/plugin-api";
import { AgentError } from "@vellumai/runtime";
import { mountsFor } from "./mounts.js";

export interface BubblewrapOptions {
  /** The path of `bwrap`. PATH is never searched, since it may hold a folder that a sandboxed program can write. */
  program?: string;
}

const ISOLATION = "--unshare-all --unshare-user --cap-drop ALL --new-session --die-with-parent".split(" ");
const KERNEL = "--dev /dev --proc /proc --remount-ro /proc --remount-ro /".split(" ");
/** The home folder is not there to write in. */
const SCRATCH = { TMPDIR: "/tmp", XDG_CACHE_HOME: "/tmp/.cache", npm_config_cache: "/tmp/.npm" };

const probes = new Map<string, Promise<unknown>>();

/** The Linux sandbox: namespaces of its own for files, processes and the network, and no capabilities. */
export function bubblewrap({ program }: BubblewrapOptions = {}): Sandbox {
  return {
    async wrap(request: SandboxRequest): Promise<SandboxedCommand> {
      const bwrap = installed("bubblewrap", program ? [program] : inSystem("bwrap"));
      if (!probes.has(bwrap)) probes.set(bwrap, probe(bwrap));
      await probes.get(bwrap);

      const mounts = mountsFor(request);
      const socat = request.net?.length ? installed("socat", inSystem("socat")) : undefined;
      const network = socat ? await (await import("./network.js")).openNetwork(request, socat) : undefined;
      const script = `${network?.setUp ?? ""}\neval "$SANDBOX_ENV"; unset SANDBOX_ENV; exec "$@"`;
      const inside = ["/bin/sh", "-c", script, "sandbox", request.command, ...request.args];
      return {
        command: bwrap,
        args: [
          ...ISOLATION,
          ...mounts,
          ...(network?.mounts ?? []),
          ...KERNEL,
          "--chdir",
          request.cwd,
          ...inside,
        ],
        cwd: "/",
        // As arguments, the values would show in the process list. As variables, LD_PRELOAD would act outside.
        env: { SANDBOX_ENV: exportsOf({ ...request.env, ...SCRATCH, ...network?.env }) },
        close: network?.close,
      };
    },
  };
}

function inSystem(name: string): string[] {
  return ["/usr/bin", "/usr/local/bin", "/bin"].map((folder) => `${folder}/${name}`);
}

function installed(name: string, places: readonly string[]): string {
  if (process.platform !== "linux") throw unavailable("The built-in one needs Linux, or WSL 2.");
  const found = places.find((path) => existsSync(path));
  if (!found)
    throw unavailable(`Install ${name}, as with \`apt install ${name}\`. It is not at ${places[0]}.`);
  return found;
}

async function probe(bwrap: string): Promise<void> {
  try {
    const args = [...ISOLATION, "--ro-bind", "/", "/", ...KERNEL, "/bin/sh", "-c", ""];
    await promisify(execFile)(bwrap, args, { env: {} });
  } catch (error) {
    probes.delete(bwrap);
    const { stderr, message } = error as Error & { stderr?: string };
    throw unavailable(`Allow this user to create user namespaces. ${stderr?.trim() || message}`);
  }
}

function unavailable(advice: string): AgentError {
  return new AgentError("invalid_config", `A sandbox was asked for, and cannot be had. ${advice}`);
}

function exportsOf(env: SandboxRequest["env"]): string {
  return Object.entries(env)
    .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && value !== undefined)
    .map(([name, value = ""]) => `export ${name}='${value.replaceAll("'", "'\\''")}'`)
    .join("\n");
}
