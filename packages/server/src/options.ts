import type { Approval, JsonObject, RunScope, Suspension, TrustClass } from "@vellumai/plugin-api";
import type { Recorder, TapeEntry } from "@vellumai/plugin-tape";
import type { Runtime, Visibility } from "@vellumai/runtime";

/** Who is behind a request. */
export interface Caller {
  /** Confines them, operator or not, to `runtime.tenant(tenantId)`. Without it, they reach data that has no tenant. */
  tenantId?: string;
  /** They reach only this user's conversations. An operator may have none, and then reaches all. */
  userId?: string;
  /** Sees hidden prompts, subagents, every event, error details and the inspector. */
  isOperator?: boolean;
  /** For an operator with a `userId`: also reads every other user's conversations, but changes none. */
  readsAllUsers?: boolean;
  /** Given to hooks and tools with each of their messages. */
  context?: RunScope["context"];
  /** Stored on the conversations that they begin. */
  metadata?: JsonObject;
  trustClass?: TrustClass;
  /** The only tools that their turns get. A request can narrow this, and never widen it. */
  toolNames?: readonly string[];
  /** The most model calls that one of their turns makes. A request can lower this. */
  maxSteps?: number;
}

/** Request fields that plugins and tools rely on, or that choose what a turn costs. */
export const TRUSTED_FIELDS = [
  "by",
  "callSite",
  "context",
  "input",
  "isHiddenPrompt",
  "isNonInteractive",
  "maxSteps",
  "messageKind",
  "messages",
  "metadata",
  "modelProfile",
  "output",
  "settings",
  "toolNames",
  "trustClass",
] as const;

export type TrustedField = (typeof TRUSTED_FIELDS)[number];

type Awaitable<Value> = Value | Promise<Value>;

export interface ServerOptions {
  runtime: Runtime;
  /** The operator's bearer token. A random one by default. */
  token?: string;
  /** Who the token stands for. Without it, the token reaches every conversation that has no tenant. */
  userId?: string;
  /** Lets a token that has a `userId` read, but not change, other users' conversations. */
  readsAllUsers?: boolean;
  /** Names the user behind a request that does not carry the token. Nothing means 401. */
  authenticate?: (request: Request) => Awaitable<string | Caller | null | undefined>;
  /** Whether this caller may answer an approval that names an `approver`. By default nobody may. */
  canApprove?: (caller: Caller, approval: Approval) => Awaitable<boolean>;
  /** The same for a suspension whose `resolver` is not `user`. */
  canResolve?: (caller: Caller, suspension: Suspension) => Awaitable<boolean>;
  /** Whether this caller may put that field in a request. By default nobody may. */
  canSet?: (caller: Caller, field: TrustedField) => boolean;
  /** What callers other than operators see. */
  show?: Visibility;
  /** Serves the AI SDK's `useChat` at `/chat`. */
  chat?: ChatOptions;
  /** Continues turns whose process died, until the server drains. True by default. */
  autoResume?: boolean;
  /** Tells operators where a call that waits for approval would run, and what it would change. */
  previewCall?: (approval: Approval) => Awaitable<CallPreview | undefined>;
  /** The runtime's `recorder()` plugin. With it, the page is served at `/inspector`. */
  inspector?: Recorder;
  /** Lets the inspector save tapes, and replay them to get a report. `vellum-agent inspect` supplies it. */
  replay?: (tape: readonly TapeEntry[]) => Promise<{ text: string }>;
  /** Names that `Host` may have, besides `localhost` and IP addresses. */
  allowedHosts?: readonly string[];
  /** Other origins whose pages may call the API, such as `https://app.example.com`. */
  allowedOrigins?: readonly string[];
  limits?: Partial<ServerLimits>;
  /** Hears every failure that is the server's and not the client's. By default it goes to stderr. */
  onError?: (error: unknown) => void;
}

export interface ChatOptions {
  /** The major version of `ai` in the browser. Only 7 can remove the text of a reply that is retried. */
  aiVersion: 6 | 7;
  /** Whether the page draws `data-surface` parts. False by default. */
  supportsDynamicUi?: boolean;
}

export interface CallPreview {
  directory?: string;
  /** A unified diff. */
  diff?: string;
}

export interface ServerLimits {
  /** One request body: 8 MiB. */
  maxBodyBytes: number;
  /** Live events held for a client that is not reading: about 1 MiB. Later ones are dropped. */
  maxBufferedBytes: number;
  /** Open event streams of one user who is no operator: 100. */
  maxStreamsPerUser: number;
  /** How often a stream looks for events that nothing announced: 2 seconds. */
  pollMs: number;
  /** How often `authenticate` is asked again about a request that is still open: 20 seconds. */
  reauthenticateMs: number;
}

/** It lacks the runtime, so that a route can reach only its caller's tenant, through its `Access`. */
export interface Settings extends Omit<ServerOptions, "limits" | "runtime"> {
  token: string;
  limits: ServerLimits;
  onError: (error: unknown) => void;
}
