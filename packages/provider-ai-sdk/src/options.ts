import { AgentError } from "@vellumai/runtime";

/** A V3 or V4 language model of the AI SDK, such as `anthropic("claude-sonnet-4-5")`. */
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: unknown }>;
}

/** A tool that the vendor runs on its own side, such as web search. No gate sees its calls. */
export interface ServerTool {
  /** The provider package's id for it, such as `anthropic.web_search_20250305`. */
  id: `${string}.${string}`;
  /** What the model calls it. */
  name: string;
  args?: Record<string, unknown>;
}

export interface AiSdkOptions {
  /** Names the provider in errors and traces. By default the vendor's name. */
  name?: string;
  /** How long Anthropic keeps a prompt cached: `5m` by default. False sets no breakpoints. */
  cache?: "5m" | "1h" | false;
  /** Offered in every request, after the runtime's tools. */
  serverTools?: readonly ServerTool[];
  /** Added to every request. */
  headers?: Readonly<Record<string, string>>;
  /** What the model can read besides text, such as `image/png` or `audio/*`. The rest is described in words. */
  mediaTypes?: readonly string[];
}

const RULES: Record<string, [expected: string, fits: (value: unknown) => boolean]> = {
  name: ["a string", isText],
  cache: ['"5m", "1h" or false', (value) => value === "5m" || value === "1h" || value === false],
  serverTools: [
    "a list of { id, name, args? }",
    (value) => Array.isArray(value) && value.every((tool) => isText(tool?.id) && isText(tool.name)),
  ],
  headers: ["an object of strings", (value) => value instanceof Object && Object.values(value).every(isText)],
  mediaTypes: ["a list of MIME types", (value) => Array.isArray(value) && value.every(isText)],
};

export function checkArguments(model: AiSdkModel, options: AiSdkOptions): void {
  if (typeof model?.doStream !== "function") {
    refuse('the model must be an AI SDK language model, such as anthropic("claude-sonnet-4-5")');
  }
  const version: string = model.specificationVersion;
  if (version !== "v3" && version !== "v4") {
    refuse(`the model follows specification ${version}; install a provider package for v3 or v4`);
  }
  for (const [name, value] of Object.entries(options)) {
    const [expected, fits] = RULES[name] ?? refuse(`"${name}" is not an option`);
    if (value !== undefined && !fits(value)) refuse(`"${name}" must be ${expected}`);
  }
}

function isText(value: unknown): boolean {
  return typeof value === "string" && value !== "";
}

function refuse(problem: string): never {
  throw new AgentError("invalid_config", `fromAiSdk: ${problem}.`);
}
