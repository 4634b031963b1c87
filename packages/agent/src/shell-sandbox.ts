import { resolve } from "node:path";
import type { Permissions, Sandbox } from "@vellumai/plugin-api";
import type { ShellOptions, WorkspaceOptions } from "@vellumai/plugin-workspace";
import { AgentError } from "@vellumai/runtime";

/** What commands may reach besides the working directory. */
export interface ShellSandbox extends Permissions {
  /** What confines them: bubblewrap by default. */
  readonly using?: Sandbox;
}

/** The workspace plugin's options, with its shell confined. Rejects now if no command could run later. */
export async function withSandbox(
  options: WorkspaceOptions,
  setting: true | ShellSandbox,
  skillFolders: readonly string[],
): Promise<WorkspaceOptions> {
  if (setting !== true && (typeof setting !== "object" || setting === null)) {
    throw new AgentError("invalid_config", "`sandbox` must be true, false or an object.");
  }
  if (options.shell === false || options.readOnly) return options;
  const { bubblewrap, checkPermissions } = await import("@vellumai/sandbox");
  const { using: sandbox = bubblewrap(), ...given } = setting === true ? {} : setting;
  const granted = checkPermissions(given, "sandbox");
  (await sandbox.wrap({ command: "true", args: [], cwd: "/", env: {}, net: granted.net })).close?.();
  const shell: ShellOptions = typeof options.shell === "object" ? options.shell : {};
  const grant = { ...granted, read: [...granted.read, ...skillFolders.map((folder) => resolve(folder))] };
  return { ...options, shell: { ...shell, sandbox, grant } };
}
