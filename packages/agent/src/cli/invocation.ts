import type { Lifetime } from "./lifetime.js";
import type { Workspace } from "./workspace/workspace.js";

/** The flags that every command takes. */
export interface GlobalFlags {
  readonly model?: string;
  readonly baseUrl?: string;
  readonly apiKeyEnv?: string;
  readonly maxInputTokens?: number;
  readonly profile?: string;
  readonly workspace?: string;
  readonly database?: string;
  readonly plugin?: readonly string[];
  /** An absolute path. */
  readonly record?: string;
  readonly skills?: readonly string[];
  readonly watch?: boolean;
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
  readonly readOnly?: boolean;
  readonly sandbox?: boolean;
  /** Only the commands that can print JSON take it. */
  readonly json?: boolean;
}

/** What a command that reads no workspace is given, before its operands. */
export interface Standalone<Flags = object> {
  readonly flags: GlobalFlags & Readonly<Flags>;
  readonly lifetime: Lifetime;
}

/** What any other command is given. */
export interface Invocation<Flags = object> extends Standalone<Flags> {
  readonly workspace: Workspace;
}
