import type { Host } from "./host.js";
import type { ContentBlock } from "./messages.js";
import type { RunScope } from "./runs.js";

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
  /** Where the author expects it to run. A label only: every tool runs in the embedder's process. */
  executionTarget?: "sandbox" | "host";
  /** If true, no other call of the same reply runs at the same time. */
  exclusive?: boolean;
  /** If true, a call that a crash interrupted runs again. Otherwise no call ever starts twice. */
  idempotent?: boolean;
  /** Declares that it changes nothing, for gates with a read-only mode. */
  readOnly?: boolean;
  /** Replaces the runtime's tool deadline for this tool. */
  timeoutMs?: number;
  /** Runs one call, on its own copy of the input. A throw becomes an error result. */
  execute?(input: Input, context: ToolContext): ToolOutput | Promise<ToolOutput>;
}

/** What a tool gives back. A string is a successful result. */
export type ToolOutput = string | ToolExecutionResult | ToolSpawn;

/** A tool's result. */
export interface ToolExecutionResult {
  /** What the model reads. Anything but a string is sent as JSON. */
  content: string | object;
  /** Marks the result as a failure. False by default. */
  isError?: boolean;
  /** A label for the tool's own use; neither stored nor sent. */
  status?: string;
  /** A code for the tool's own use; neither stored nor sent. */
  errorCode?: string;
  /** Ends the turn after this batch, without another model call. */
  yieldToUser?: boolean;
  /** Images, files or more text. */
  contentBlocks?: ContentBlock[];
}

/** Hands the call to a subagent, whose final text becomes the result. */
export interface ToolSpawn {
  /** The subagent's task. */
  spawn: {
    /** Its first message. It sees nothing else of the parent's conversation. */
    prompt: string;
    /** Its tools by name, of those offered to the parent. By default, all of those. */
    tools?: readonly string[];
  };
}

/** What a tool knows of its call. */
export interface ToolContext {
  /** The host of the tool's plugin. The embedder's own tools share one of their own. */
  readonly host: Host;
  /** The conversation that made the call. */
  readonly conversationId: string;
  /** The runtime's working directory. */
  readonly workingDir: string;
  /** As the caller of `send` gave it; `unknown` by default. */
  readonly trustClass: TrustClass;
  /** The turn's id. */
  readonly requestId: string;
  /** The call's id. */
  readonly toolUseId: string;
  /** Aborts at the deadline or on cancellation. The runtime does not wait for the tool after that. */
  readonly signal: AbortSignal;
  /** Streams progress as a `tool_output` event, unless a critical plugin vets results. Never stored. */
  readonly onOutput: (chunk: string) => void;
  /** False when nobody is there to answer. */
  readonly isInteractive: boolean;
  /** Whether the client can draw `ui_surface` blocks. */
  readonly supportsDynamicUi: boolean;
  /** Never supplied by this runtime; declared so that tools which test for it compile. */
  readonly requestSecret?: (request: Record<string, unknown>) => Promise<unknown>;
  /** Who is calling, and in which run. */
  readonly scope: RunScope;
  /** The same on every attempt at this call, and on no other call. */
  readonly idempotencyKey: string;
}

/** What gates know of a tool. */
export interface ToolInfo {
  /** Its name. */
  readonly name: string;
  /** The plugin that provides it, or null if the embedder does. */
  readonly plugin: string | null;
  /** Its stated risk. */
  readonly riskLevel: RiskLevel;
  /** Its label, if it has one. */
  readonly category: string | null;
  /** True if it declares that it changes nothing. */
  readonly readOnly: boolean;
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
  /** The tool to run. */
  name: string;
  /** Its arguments. */
  input: Record<string, unknown>;
}

/** How a call ended. `not_executed` means that the tool never started. */
export type ToolOutcome = "success" | "error" | "not_executed";

/** One gate's verdict. The strongest wins: `forbid`, `defer`, `consent`, `reject`, then `approve`. */
export type ToolDecision =
  /** No objection. */
  | { type: "approve" }
  /** Do not run it, unless a person agrees. */
  | { type: "reject"; reason: string }
  /** A person agreed already, which overrides rejections. `scope` labels what they agreed to. */
  | { type: "consent"; scope: string }
  /** Wait for an answer, from `approver` if one is named. */
  | { type: "defer"; reason: string; scope?: string; approver?: string }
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
  /** When it was asked, in epoch milliseconds. */
  readonly requestedAt: number;
}
