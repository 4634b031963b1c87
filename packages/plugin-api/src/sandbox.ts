/** What a manifest asks for, or a host grants. A path is absolute or starts with `~`. */
export interface Permissions {
  /** `example.com` or `*.example.com`, on ports 80 and 443 unless one follows a colon. `*` is any public host. */
  readonly net?: readonly string[];
  readonly read?: readonly string[];
  /** These can also be read. */
  readonly write?: readonly string[];
  /** The names of variables. */
  readonly env?: readonly string[];
}

/** A program to start, with its whole environment. */
export interface Command {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

/** A program, and all that it may reach besides the system's own programs. Paths keep their spelling inside. */
export interface SandboxRequest extends Command, Omit<Permissions, "env"> {
  /** Paths to keep closed though they lie in `read` or `write`. A `read` path at or under one of them can be read. */
  readonly hide?: readonly string[];
  /** Told of each refused connection, in words that name the permission to ask for. */
  readonly onDenied?: (message: string) => void;
}

/** Starts the confined program, any number of times, and passes it the open descriptors. Killing it ends all inside. */
export interface SandboxedCommand extends Command {
  /** Frees what it needed, once it no longer runs. */
  close?(): void;
}

/** Confines programs. */
export interface Sandbox {
  /** Rejects, and says what is missing, if it cannot enforce the request. */
  wrap(request: SandboxRequest): Promise<SandboxedCommand>;
}

/** What holds for anything that is done on a sandboxed plugin's behalf. */
export interface Confinement {
  /** Runs a program with the plugin's own permissions. */
  wrap(command: Command): Promise<SandboxedCommand>;
  /** The only variables that the plugin may be given, or have expanded. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Rejects unless the plugin may reach that address. Check each request, and follow no redirect unchecked. */
  checkUrl(url: string): Promise<void>;
}
