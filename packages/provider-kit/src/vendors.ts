import type { ModelSettings } from "@vellumai/plugin-api";
import type { AdaptationName } from "./changes/changes.js";
import { type Effort, thinkingBudget } from "./effort.js";

/** All that differs between vendors and their models. */
export interface VendorRules {
  /** Starts the names of its `_API_KEY`, `_BASE_URL` and `_CUSTOM_HEADERS` variables, if not its name in capitals. */
  readonly env?: string;
  /** Other variables that its SDK reads: the key under another name, a bearer token, and headers' values. */
  readonly otherKeyVariable?: string;
  readonly tokenVariable?: string;
  readonly headerVariables?: Readonly<Record<string, string>>;
  /** Names its address as a host, with or without a scheme and a port. */
  readonly hostVariable?: string;
  /** Its own address, where it needs a key unless `isLocal`. */
  readonly url?: string;
  readonly isLocal?: true;
  /** Chat Completions by default. */
  readonly protocol?: "messages" | "responses";
  /** The protocol at its own address, if that differs. */
  readonly ownProtocol?: "responses";
  /** Who bills for it, and its key in `providerOptions`, if not the row's name. */
  readonly alias?: string;
  /** A window that its current models all have. */
  readonly maxInputTokens?: number;
  /** True if it has Ollama's API for asking the real one. */
  readonly reportsWindow?: true;
  readonly mediaTypes?: readonly string[];
  /** How it holds a reply to a schema: by words in the cached prompt, or by a grammar that rules out calls. */
  readonly outputSchema?: "prompt" | "grammar";
  /** Chat Completions: the fields that set reasoning, if not `reasoning_effort`. */
  readonly thinking?: (effort: Effort) => object;
  /** Chat Completions: the field for reasoning that another server wrote. Without one it is left out. */
  readonly reasoningField?: "reasoning_content" | "reasoning";
  /** Chat Completions: true if it reports usage unasked, and refuses `stream_options`. */
  readonly volunteersUsage?: true;
  /** Chat Completions: true if it passes `cache_control` on to Claude. */
  readonly relaysCacheControl?: true;
  /** What every request needs, or its server would refuse it. */
  readonly changes?: readonly AdaptationName[];
  /** What a request needs because of its settings. */
  readonly changesFor?: (settings: ModelSettings) => AdaptationName[];
  /** The most that the model can write at once. */
  readonly maxOutputTokens?: number;
  /** True if Claude takes an effort in place of a budget. */
  readonly thinksAdaptively?: true;
  /** Whether it is one of OpenAI's reasoning models, which have limits and fields of their own. */
  readonly isReasoner?: boolean;
  /** Gemini: whether a call must go back with a thought signature, or only may. */
  readonly callSignatures?: "required" | "optional";
}

/** A row holds for a model that meets all of its conditions. */
interface Row extends VendorRules {
  /** What stands before the slash in a model's name. */
  readonly vendor?: string;
  /** Matches the vendor's name and the host's. */
  readonly server?: RegExp;
  /** Matches the model's id, after any path. */
  readonly model?: RegExp;
  /** The first version of Claude that it holds for. */
  readonly fromClaude?: number;
}

const IMAGES = ["image/jpeg", "image/png", "image/gif", "image/webp"];
const OPENAI = {
  env: "OPENAI",
  headerVariables: { "openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID" },
  url: "https://api.openai.com/v1",
  outputSchema: "prompt",
} as const;

/** Claude takes no temperature above 1. With a budget for thinking it takes none, and no forced tool. */
function forClaude({
  thinking = false,
  temperature = 0,
  toolChoice = "auto",
}: ModelSettings): AdaptationName[] {
  if (thinkingBudget(thinking) <= 0) return temperature > 1 ? ["temperature"] : [];
  return toolChoice === "auto" ? ["temperature"] : ["temperature", "tool_choice"];
}

/** OpenAI's reasoning models take a temperature only while their reasoning is off. */
function forReasoner({ thinking, providerOptions }: ModelSettings): AdaptationName[] {
  return thinking === false || providerOptions?.openai?.reasoningEffort === "none" ? [] : ["temperature"];
}

/** A later row wins over an earlier one, except that their `changes` add up. */
const TABLE: readonly Row[] = [
  // Anthropic and OpenAI both refuse a union at a schema's root.
  { changes: ["schema_unions"], maxInputTokens: 128_000 },

  {
    vendor: "anthropic",
    tokenVariable: "ANTHROPIC_AUTH_TOKEN",
    url: "https://api.anthropic.com/v1",
    protocol: "messages",
    maxInputTokens: 200_000,
    changesFor: forClaude,
    outputSchema: "prompt",
  },
  { vendor: "openai", ...OPENAI, ownProtocol: "responses" },
  { vendor: "openai-responses", ...OPENAI, protocol: "responses", alias: "openai" },
  {
    vendor: "google",
    env: "GEMINI",
    otherKeyVariable: "GOOGLE_API_KEY",
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    maxInputTokens: 1_000_000,
    outputSchema: "grammar",
  },
  {
    vendor: "openrouter",
    url: "https://openrouter.ai/api/v1",
    thinking: (effort) => ({ reasoning: { effort } }),
    reasoningField: "reasoning",
    relaysCacheControl: true,
  },
  { vendor: "groq", url: "https://api.groq.com/openai/v1", mediaTypes: IMAGES, outputSchema: "grammar" },
  {
    vendor: "mistral",
    url: "https://api.mistral.ai/v1",
    mediaTypes: IMAGES,
    outputSchema: "grammar",
    thinking: (effort) => ({ reasoning_effort: effort === "none" ? effort : "high" }),
    volunteersUsage: true,
  },
  {
    vendor: "deepseek",
    url: "https://api.deepseek.com",
    mediaTypes: IMAGES,
    thinking: (effort) => ({ thinking: { type: effort === "none" ? "disabled" : "enabled" } }),
    reasoningField: "reasoning_content",
  },
  {
    vendor: "xai",
    url: "https://api.x.ai/v1",
    mediaTypes: ["image/jpeg", "image/png"],
    outputSchema: "grammar",
  },
  {
    vendor: "ollama",
    hostVariable: "OLLAMA_HOST",
    url: "http://localhost:11434/v1",
    isLocal: true,
    reportsWindow: true,
    mediaTypes: ["image/jpeg", "image/png", "image/webp"],
    outputSchema: "grammar",
    reasoningField: "reasoning",
  },
  { vendor: "openai-compatible", reasoningField: "reasoning_content" },

  { server: /mistral/, changes: ["role_order", "call_ids"] },
  { server: /groq|cerebras/, changes: ["replayed_reasoning"] },
  // Local servers compile schemas to grammars.
  { server: /compatible|ollama|llama\.?cpp|lm-?studio/, changes: ["schema_limits"] },
  // llama.cpp takes the choice of a tool by name for `auto`, without a word. Only an address tells it apart.
  {
    server: /compatible|llama\.?cpp|^openai.* (localhost|127\.0\.0\.1)$/,
    model: /^(?!gpt-\d|o\d|claude)/,
    changes: ["named_tool"],
  },

  // Mistral's rules are in its tokeniser, so they follow its models to any server.
  { model: /^(\w*([mn]i|code|dev|magi)s|mix|pix)tral/, changes: ["role_order", "call_ids"] },
  { server: /deepseek|moonshot/, changes: ["missing_reasoning"] },
  {
    server: /^(?!.*(groq|cerebras|mistral))/,
    model: /deepseek|kimi|moonshot/,
    changes: ["missing_reasoning"],
  },
  { server: /deepseek/, model: /^(?!.*(deepseek-flash|vision|vl|ocr))/, changes: ["images"] },
  { model: /deepseek(?!.*(vision|vl|ocr)).*-(chat|reasoner|r1|v3)/, changes: ["images"] },
  { model: /^(gpt-[34]|chatgpt-4)/, isReasoner: false, changes: ["thinking_on", "thinking_off"] },
  { model: /^(o\d|gpt-(?!5-chat)([5-9]|\d\d(?!-turbo)))/, isReasoner: true, changesFor: forReasoner },
  { model: /^(o\d|gpt-5(-|$)|gpt-[\d.]+-(pro|astra)|gpt-6\.\d+-sol|gpt-oss)/, changes: ["thinking_off"] },
  { model: /gemini/, callSignatures: "required" },
  { model: /gemini-[12]\./, callSignatures: "optional" },
  { model: /gemini-(2\.5-pro|[3-9]|pro-latest|flash(-lite)?-latest)/, changes: ["thinking_off"] },
  { model: /grok-4\.[5-9]|claude-(fable|mythos)/, changes: ["thinking_off"] },

  { fromClaude: 2, maxOutputTokens: 4_096, changesFor: forClaude },
  { fromClaude: 3.5, maxOutputTokens: 8_192 },
  { fromClaude: 3.7, maxOutputTokens: 64_000 },
  { fromClaude: 4, model: /opus/, maxOutputTokens: 32_000 },
  { fromClaude: 4.5, maxOutputTokens: 64_000 },
  { fromClaude: 4.6, maxOutputTokens: 128_000 },
  { fromClaude: 4.7, thinksAdaptively: true, changesFor: () => ["temperature"] },
  { fromClaude: 5.1, model: /fable|mythos/, changes: ["tool_choice"] },
  { fromClaude: 5.5, model: /^(?!.*haiku)/, changes: ["thinking_off", "tool_choice"] },
];

/** What may stand before the slash in a model's name. */
export const VENDOR_NAMES: readonly string[] = TABLE.flatMap(({ vendor }) => vendor ?? []);

export function rulesFor(vendorName: string, modelId: string, host = ""): VendorRules {
  const where = `${vendorName} ${host}`.toLowerCase();
  const id = modelId.toLowerCase().replace(/.*\//, "");
  const [, major = "0", minor = "0"] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  const claude = Number(`${major}.${minor}`);
  const rows = TABLE.flatMap(({ vendor = vendorName, server, model, fromClaude = 0, ...rules }) => {
    const holds = vendor === vendorName && (server?.test(where) ?? true) && (model?.test(id) ?? true);
    return holds && claude >= fromClaude ? rules : [];
  });
  return Object.assign({}, ...rows, { changes: rows.flatMap(({ changes = [] }) => changes) });
}
