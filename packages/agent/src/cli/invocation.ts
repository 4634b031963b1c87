import type { Lifetime } from "./lifetime.js";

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
}

/** What a command is given, before its operands. */
export interface Invocation<Flags = object> {
  readonly flags: GlobalFlags & Readonly<Flags>;
  readonly lifetime: Lifetime;
}

/** Gives the exit status, or nothing for success. */
export type CommandFunction = (invocation: Invocation<never>, ...operands: never[]) => Promise<number | void>;
