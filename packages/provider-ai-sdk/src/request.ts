import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3ProviderTool,
} from "@ai-sdk/provider";
import type { Message, ModelSettings, ToolSpec } from "@vellumai/plugin-api";
import { type Metadata, merge, orderedTools } from "@vellumai/provider-kit";
import type { ProviderOptions } from "@vellumai/runtime";
import type { Dialect } from "./dialect.js";
import { asOptions, convertMessage } from "./messages.js";
import type { AiSdkOptions } from "./options.js";
import { thinkingOptions } from "./thinking.js";

type Tool = LanguageModelV3FunctionTool | LanguageModelV3ProviderTool;
type BuildRequest = (messages: readonly Message[], options: ProviderOptions) => LanguageModelV3CallOptions;

const RAW_CHUNK_INTERVAL_MS = 100;

/** Makes the arguments of `doStream`. */
export function requestBuilder(dialect: Dialect, options: AiSdkOptions): BuildRequest {
  const { cache = "5m", headers, serverTools = [] } = options;
  const cacheControl = { type: "ephemeral", ...(cache === "1h" && { ttl: cache }) };
  const breakpoint: Metadata = dialect.isConverse
    ? { bedrock: { cachePoint: { ...cacheControl, type: "default" } } }
    : { anthropic: { cacheControl } };
  const vendorTools = serverTools.map(
    ({ id, name, args = {} }): Tool => ({ type: "provider", id, name, args }),
  );
  const isAnthropic = dialect.family === "anthropic";
  const defaults = defaultOptions(dialect);
  const converted = new WeakMap<
    Message,
    { previous: Message | undefined; parts: LanguageModelV3Message[] }
  >();

  /** A frozen message is converted once, while it follows the same one, which holds its results' calls. */
  function convert(message: Message, previous: Message | undefined): LanguageModelV3Message[] {
    const known = converted.get(message);
    if (known && known.previous === previous) return known.parts;
    const parts = convertMessage(message, previous, dialect);
    if (Object.isFrozen(message) && Object.isFrozen(previous)) converted.set(message, { previous, parts });
    return parts;
  }

  return (messages, { systemPrompt, tools: specs, settings, signal }) => {
    const prompt: LanguageModelV3Message[] = systemPrompt?.trim()
      ? [{ role: "system", content: systemPrompt }]
      : [];
    for (const [i, message] of messages.entries()) prompt.push(...convert(message, messages[i - 1]));
    const ownTools = orderedTools(specs).map(toTool);
    // A caller who sets Anthropic's own `cacheControl` has taken charge of caching.
    if (cache && isAnthropic && !settings.providerOptions?.anthropic?.cacheControl) {
      setBreakpoints(prompt, ownTools, breakpoint);
    }
    const tools = [...ownTools, ...vendorTools];
    const { reasoning, providerOptions, maxOutputTokens } = thinkingOptions(settings, dialect);
    const merged = merge(merge(defaults, providerOptions), settings.providerOptions);
    let nextRawChunkAt = 0;
    return {
      prompt,
      ...(tools.length > 0 && { tools, toolChoice: toToolChoice(settings.toolChoice) }),
      ...(reasoning && { reasoning }),
      temperature: settings.temperature,
      maxOutputTokens: maxOutputTokens ?? settings.maxOutputTokens,
      providerOptions: asOptions(withCloudOptions(merged)),
      // V3 shows pings only as raw chunks. It reads this for each chunk, and a few a second prove life.
      get includeRawChunks(): boolean {
        if (!isAnthropic || dialect.isV4 || performance.now() < nextRawChunkAt) return false;
        nextRawChunkAt = performance.now() + RAW_CHUNK_INTERVAL_MS;
        return true;
      },
      headers,
      abortSignal: signal,
    };
  };
}

/** Options under a cloud's own name would hide those under the vendor's, ours among them. */
function withCloudOptions(options: Metadata): Metadata {
  const { azure, openai, vertex, google } = options ?? {};
  if (azure) return { ...options, azure: { ...openai, ...azure } };
  return vertex ? { ...options, vertex: { ...google, ...vertex } } : options;
}

function defaultOptions({ api, family, isV4 }: Dialect): Metadata {
  // Otherwise earlier replies go as references to OpenAI's copies, which no hook's edit reaches.
  if (api.endsWith(".responses")) return { openai: { store: false } };
  // Anthropic sends nothing but pings while it thinks unseen.
  return family === "anthropic" && isV4 ? { anthropic: { includePings: true } } : undefined;
}

/**
 * Marks the end of what conversations share, the end of this request, and the end of the one before it.
 * A breakpoint looks back only 20 blocks, so without the third a wide batch of calls would miss the cache.
 */
function setBreakpoints(
  prompt: LanguageModelV3Message[],
  tools: LanguageModelV3FunctionTool[],
  breakpoint: Metadata,
): void {
  function mark(list: { providerOptions?: Metadata }[], index: number): void {
    if (list[index]) list[index] = { ...list[index], providerOptions: breakpoint };
  }
  if (prompt[0]?.role === "system") mark(prompt, 0);
  else mark(tools, tools.length - 1);

  const lastReply = prompt.findLastIndex(({ role }) => role === "assistant");
  mark(prompt, lastReply - 1);
  if (lastReply < prompt.length - 1) mark(prompt, prompt.length - 1);
}

function toTool({ name, description, input_schema }: ToolSpec): LanguageModelV3FunctionTool {
  return { type: "function", name, description, inputSchema: input_schema };
}

function toToolChoice(choice: ModelSettings["toolChoice"]): LanguageModelV3CallOptions["toolChoice"] {
  if (typeof choice === "object") return { type: "tool", toolName: choice.name };
  return choice && { type: choice };
}
