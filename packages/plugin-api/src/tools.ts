import type { Host } from "./host.js";
import type { ContentBlock, JsonObject } from "./messages.js";
import type { RunScope } from "./runs.js";
import type { Resumption, SuspendOptions, ToolSuspension } from "./suspensions.js";

/** How much harm a tool can do. Gates use it as their default. */
export type RiskLevel = "low" | "medium" | "high";

/** How far the embedder trusts whoever sent the message. */
export type TrustClass = "guardian" | "trusted_contact" | "unverified_contact" | "unknown";

/** A JSON Schema document. */
export type JsonSchema = { readonly [keyword: string]: unknown };

/** A zod 4 schema, or another that implements both Standard Schema and Standard JSON Schema. */
export interface TypedSchema<Output = unknown> {
  /** The standard's entry point. */
  readonly "~standard": {
    /** Gives `{ value }` or `{ issues }`, or a promise of either. */
    readonly validate: (value: unknown) => unknown;
    /** Carries the output type; absent at run time. */
    readonly types?: { readonly output: Output } | undefined;
  };
}

/** A tool that the model can call. */
export interface ToolDefinition<Input = Record<string, unknown>> {
  /** Up to 64 letters, digits, `_` and `-`; unique. Only a tool file may omit it, and is then named after itself. */
  name?: string;
  /** Tells the model when to use it. Empty by default. */
  description?: string;
  /** Input that does not fit never reaches `execute`. By default, an object with no fields. */
  input_schema?: JsonSchema | TypedSchema<Input>;
  /** `medium` by default. */
  defaultRiskLevel?: RiskLevel;
  /** A label that gates can see. */
  category?: string;
  /** If true, no other call of the same run overlaps it, even one that has passed its deadline. */
  exclusive?: boolean;
  /** If true, a call that a crash interrupted runs again. Otherwise no call ever starts twice. */
  idempotent?: boolean;
  /** Declares that it changes nothing, for gates with a read-only mode. */
  readOnly?: boolean;
  /** If true, its result may set `yieldToUser`. */
  canYield?: boolean;
  /** If true, it has no `execute`: its calls are suspended until the client, such as a browser, gives a result. */
  client?: boolean;
  /** If true, it is left out of requests, and the model finds it by searching. */
  deferred?: boolean;
  /** Makes a call wait for a person's yes, as a gate's `defer` does. A function is given the checked input. */
  needsApproval?: boolean | ApprovalCheck<Input>["check"];
  /** Replaces the runtime's tool deadline for this tool. A `client` tool has none unless this is set. */
  timeoutMs?: number;
  /** Runs one call, on its own copy of the input. A throw becomes an error result. */
  execute?(input: Input, context: ToolContext): ToolOutput | Promise<ToolOutput>;
  /** Finishes a suspended call once it is resolved with a result, or suspends it again. Without this, that result is the call's. */
  resume?(resumption: Resumption, context: ToolContext): ToolOutput | Promise<ToolOutput>;
}

/** Decides whether a call waits for a person. It is a method so that a typed tool fits in a list of any tools. */
export interface ApprovalCheck<Input> {
  /** Only `false` lets the call run unasked. If it throws, the call is not run. */
  check(input: Input, scope: RunScope, toolUseId: string): boolean | Promise<boolean>;
}

/**
 * What a tool gives back. A string is a successful result, an `Error` is a failure, and other data is sent as
 * JSON. A generator's yields are progress; its result is what it returns, or else all that it yielded.
 */
export type ToolOutput = string | ToolExecutionResult | ToolSpawn | object | number | boolean | null;

/** A tool's result. An object with any other field, or with a value that is not allowed here, is data. */
export interface ToolExecutionResult {
  /** What the model reads. Anything but a string is sent as JSON, and cannot go with a failure, a yield or blocks. */
  content: string | object;
  /** Marks the result as a failure. False by default. */
  isError?: boolean;
  /** Only for Vellum plugins. Beside `isError` it is neither stored nor sent; otherwise it is sent as data. */
  status?: string;
  /** Only for Vellum plugins, and treated as `status` is. */
  errorCode?: string;
  /** Ends the turn after this batch, without another model call. The tool must declare `canYield`. */
  yieldToUser?: boolean;
  /** Images, files or more text. */
  contentBlocks?: ContentBlock[];
}

/** A subagent's task. */
export interface SpawnOptions {
  /** Its first message. It sees nothing else of the parent's conversation. */
  prompt: string;
  /**
   * Its tools by name, which it is shown even if they are deferred. By default it has its parent's. It never
   * gets one that `toolNames` took from its parent.
   */
  tools?: readonly string[];
  /** Replaces the parent's system prompt. */
  systemPrompt?: string | null;
  /** Replaces the turn's profile. */
  modelProfile?: string;
  /** Makes the result JSON that fits this schema. Its refinements apply in the process that was given it. */
  output?: JsonSchema | TypedSchema;
}

/** What `ctx.spawn` gives. Only that very object starts a subagent, never data that looks like it. */
export interface ToolSpawn {
  readonly "~spawn": true;
}

/** What a tool knows of its call. */
export interface ToolContext {
  /** The host of the tool's plugin. The embedder's own tools share one of their own. */
  readonly host: Host;
  readonly conversationId: string;
  readonly workingDir: string;
  /** As the caller of `send` gave it; `unknown` by default. */
  readonly trustClass: TrustClass;
  /** The turn's id. */
  readonly requestId: string;
  readonly toolUseId: string;
  /** Aborts at the deadline or on cancellation. The runtime does not wait for the tool after that. */
  readonly signal: AbortSignal;
  /** Streams progress through the `tool-output` hook, as `tool_output` events. Never stored. */
  readonly onOutput: (chunk: string) => void;
  /** False when nobody is there to answer. */
  readonly isInteractive: boolean;
  /** Whether the client can draw `ui_surface` blocks. */
  readonly supportsDynamicUi: boolean;
  /** Who is calling, and in which run. */
  readonly scope: RunScope;
  /** The `gateData` of each gate that set any for this call. */
  readonly gateData: readonly JsonObject[];
  /** The same on every attempt at this call, and on no other call. */
  readonly idempotencyKey: string;
  /** Return what this gives to hand the call to a subagent, whose answer becomes the result. Throws on bad options. */
  readonly spawn: (options: SpawnOptions) => ToolSpawn;
  /** Return what this gives to have the call wait, in the store, for a result from any process. Throws on bad options. */
  readonly suspend: (options?: SuspendOptions) => ToolSuspension;
  /** Makes these deferred tools known in this conversation, as a search does. Other names are ignored. */
  readonly revealTools: (names: readonly string[]) => void;
  /** Keeps the result's `content`, as `post-tool-use` leaves it, before the model through compaction, unless it is an error or a quote. */
  readonly keepResult: () => void;
  /** Makes the result's `content` a quote, unless it is an error: `source` is stored in its place. See `restore-quotes`. */
  readonly quoteResult: (source: JsonObject) => void;
}

/** What gates know of a tool. */
export interface ToolInfo {
  readonly name: string;
  /** The plugin that provides it, or null if the embedder does. */
  readonly plugin: string | null;
  readonly riskLevel: RiskLevel;
  /** Its label, if it has one. */
  readonly category: string | null;
  /** True if it declares that it changes nothing. */
  readonly readOnly: boolean;
  /** The defaults that its schema states. Those of a JSON Schema are not filled in, but the tool may assume them. */
  readonly defaults?: Readonly<Record<string, unknown>>;
}

/** A tool as a model sees it. */
export interface ToolSpec {
  /** Legal for every vendor, and unique in the request. */
  readonly name: string;
  /** When to use it. */
  readonly description: string;
  /** Always JSON Schema, and always of an object. */
  readonly input_schema: JsonSchema;
}

/** One call of a tool. */
export interface ToolCall {
  /** Fixed: a gate that changes it ends the run. */
  id: string;
  name: string;
  input: Record<string, unknown>;
}

/** How a call ended. `not_executed` means that the tool never started, and that no result stood in for it. */
export type ToolOutcome = "success" | "error" | "not_executed";

/** One gate's verdict. The strongest wins: `forbid`, `defer`, `consent`, `reject`, then `approve`. */
export type ToolDecision =
  /** No objection. */
  | { type: "approve" }
  /** Do not run it, unless a person agrees. */
  | { type: "reject"; reason: string }
  /** A person agreed already, which overrides rejections. `scope` labels what they agreed to. */
  | { type: "consent"; scope: string }
  /** Wait for an answer, from `approver` if one is named. `canRemember` says that this gate honours `remember`. */
  | { type: "defer"; reason: string; scope?: string; approver?: string; canRemember?: boolean }
  /** Do not run it, whatever anyone says. */
  | { type: "forbid"; reason: string };

/** The yes that a call is resuming with. */
export interface ApprovalGrant {
  /** Who answered, if the embedder said. */
  readonly by: string | null;
  /** The `scope` that this gate deferred with; if it gave none, the approval's. */
  readonly scope: string | null;
  /** True if they asked not to be asked again. */
  readonly remember: boolean;
}

/** A call that waits for a person. */
export interface Approval {
  /** Minted by the runtime; it can be answered once. */
  readonly id: string;
  /** The conversation that waits. For a subagent's call, the root conversation. */
  readonly conversationId: string;
  /** That conversation's turn. */
  readonly turnId: string;
  /** That conversation's owner. */
  readonly userId: string | null;
  /** The subagent's conversation, if a subagent made the call. */
  readonly subagentId: string | null;
  /** Exactly what a yes will run. */
  readonly call: Readonly<ToolCall>;
  /** The reasons of the gates that deferred, joined by `"; "`. */
  readonly reason: string;
  /** The deferring gates' labels for what is being agreed to, joined by `"; "`. */
  readonly scope: string | null;
  /** Who must answer, or null if the user may. */
  readonly approver: string | null;
  /** The rejections that a yes would override. */
  readonly rejections: readonly string[];
  /** True if every gate that asked honours `remember`. Offer "always allow" only then. */
  readonly canRemember?: boolean;
  /** When it was asked, in epoch milliseconds. */
  readonly requestedAt: number;
  /** When it can no longer be answered, if ever. */
  readonly expiresAt?: number;
}
