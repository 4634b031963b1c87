import type { Command, SandboxedCommand } from "@vellumai/plugin-api";

// Users' programs reach this type, so it stands apart from those that need Node's.

export interface ProcessOptions {
  /** The variables that it gets, besides those that any program needs, such as `PATH`. */
  readonly env?: readonly string[];
  /** Variables that it never gets, even if `env` names them. */
  readonly secretEnv?: readonly string[];
  /** The most that its heap may hold: 512. The process as a whole may use 256 more. */
  readonly maxMemoryMb?: number;
  /** Changes how it is started, as a sandbox does. What runs in its place must pass on file descriptors 3 to 5. */
  readonly wrap?: (command: Command) => SandboxedCommand | Promise<SandboxedCommand>;
}

/** The process that imported a plugin waits this long for a runtime to start it. */
export const UNCLAIMED_MS = 60_000;
