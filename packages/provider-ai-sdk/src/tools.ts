import type {
  ContentBlock,
  JsonSchema,
  RunScope,
  ToolContext,
  ToolDefinition,
  ToolExecutionResult,
  TypedSchema,
} from "@vellumai/plugin-api";
import { AgentError } from "@vellumai/runtime";

/** What `tool()` or `dynamicTool()` of `ai` 6 or 7 gives. */
export interface AiSdkTool {
  readonly inputSchema: unknown;
  readonly description?: unknown;
}

/** The parts of it that are used. */
interface KnownTool extends AiSdkTool {
  readonly contextSchema?: unknown;
  readonly deferLoading?: boolean;
  readonly needsApproval?: boolean | ((input: unknown, options: object) => boolean | Promise<boolean>);
  execute?(input: unknown, options: object): unknown;
  toModelOutput?(options: {
    toolCallId: string;
    input: unknown;
    output: unknown;
  }): ModelOutput | Promise<ModelOutput>;
}

interface ModelOutput {
  readonly type: string;
  readonly value?: unknown;
  readonly reason?: string;
}

interface OutputPart {
  readonly type: string;
  readonly text?: string;
  readonly data?: string | { readonly data?: string | Uint8Array };
  readonly mediaType?: string;
  readonly filename?: string;
}

/** The AI SDK's tools, by name, as the runtime's. Their `context` is what the caller gave to `send`. */
export function fromAiSdkTools(tools: Readonly<Record<string, AiSdkTool>>): Promise<ToolDefinition[]> {
  return Promise.all(Object.entries(tools).map(([name, tool]) => adapt(name, tool)));
}

async function adapt(name: string, tool: KnownTool): Promise<ToolDefinition> {
  const refuse = (problem: string): never => {
    throw new AgentError("invalid_tool", `The AI SDK tool "${name}" cannot be used: ${problem}.`);
  };
  if (typeof tool?.execute !== "function") refuse("it has no execute function");
  const { description, needsApproval, contextSchema, deferLoading } = tool;
  if (typeof description === "function") refuse("its description must be text, which the prompt cache keeps");
  const { validateTypes } = await import("@ai-sdk/provider-utils");

  async function optionsFor(scope: RunScope, toolCallId: string, abortSignal?: AbortSignal): Promise<object> {
    const value = structuredClone(scope.context);
    const context = contextSchema ? await validateTypes({ value, schema: contextSchema as never }) : value;
    const options = { toolCallId, abortSignal, context, experimental_context: context };
    // An empty list would pass for a conversation in which nothing was said.
    return Object.defineProperty(options, "messages", {
      get: () => refuse("tools are not given `messages`"),
    });
  }

  return {
    name,
    description: description as string | undefined,
    input_schema: await schemaOf(tool.inputSchema),
    deferred: deferLoading,
    needsApproval:
      typeof needsApproval === "function"
        ? async (input, scope, id) => Boolean(await needsApproval(input, await optionsFor(scope, id)))
        : needsApproval,
    async execute(input, context) {
      const { scope, toolUseId: toolCallId, signal } = context;
      const output = await lastOf(
        await tool.execute?.(input, await optionsFor(scope, toolCallId, signal)),
        context,
      );
      // Under `content`, no field of the output can be taken for one of a result's.
      if (!tool.toModelOutput) return output instanceof Error ? output : { content: output as object };
      return resultOf(await tool.toModelOutput({ toolCallId, input, output }));
    },
  };
}

/** Zod 4 is taken as it is. The AI SDK reads the rest: zod 3, `jsonSchema()` and `lazySchema()`. */
async function schemaOf(given: unknown): Promise<ToolDefinition["input_schema"]> {
  if ((given as { "~standard"?: { jsonSchema?: unknown } })?.["~standard"]?.jsonSchema)
    return given as JsonSchema;
  const { asSchema } = await import("@ai-sdk/provider-utils");
  const { jsonSchema, validate } = asSchema(given as never);
  const json = (await jsonSchema) as JsonSchema;
  if (!validate) return json;
  const standard = {
    jsonSchema: { input: () => json },
    async validate(input: unknown) {
      const result = await validate(input);
      return result.success ? { value: result.value } : { issues: [{ message: result.error.message }] };
    },
  };
  return { "~standard": standard } as TypedSchema<Record<string, unknown>>;
}

/** In the AI SDK each yield replaces the one before, and the last is the output. */
async function lastOf(output: unknown, { onOutput, signal }: ToolContext): Promise<unknown> {
  if (!(output as Partial<AsyncIterable<unknown>> | undefined)?.[Symbol.asyncIterator]) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>) {
    signal.throwIfAborted();
    onOutput(`${typeof last === "string" ? last : JSON.stringify(last)}\n`);
  }
  return last;
}

function resultOf({ type, value, reason }: ModelOutput): ToolExecutionResult {
  if (type === "execution-denied") return { content: reason ?? "The call was denied.", isError: true };
  if (type.startsWith("error"))
    return { content: typeof value === "string" ? value : JSON.stringify(value), isError: true };
  if (type !== "content") return { content: value as object };
  const parts = value as OutputPart[];
  return {
    content: parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
    contentBlocks: parts.filter((part) => part.type !== "text").map(mediaBlock),
  };
}

function mediaBlock({ type, data, mediaType, filename }: OutputPart): ContentBlock {
  const bytes = typeof data === "object" ? data.data : data;
  if (bytes === undefined || mediaType === undefined) {
    throw new Error(`toModelOutput gave a "${type}" part without its bytes, which cannot be sent.`);
  }
  const base64 = typeof bytes === "string" ? bytes : Buffer.from(bytes).toString("base64");
  const source = { type: "base64", media_type: mediaType, data: base64, filename } as const;
  return { type: mediaType.startsWith("image/") ? "image" : "file", source };
}
