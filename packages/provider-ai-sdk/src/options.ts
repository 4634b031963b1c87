import { type CommonOptions, checkOptions, commonOptions } from "@vellumai/provider-kit";
import { AgentError } from "@vellumai/runtime";
import * as z from "zod/mini";

/** A V3 or V4 language model of the AI SDK, such as `anthropic("claude-sonnet-4-6")`. */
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

export interface AiSdkOptions extends CommonOptions {
  /** Offered in every request, after the runtime's tools. */
  serverTools?: readonly ServerTool[];
}

const TOOLS = "a list of { id, name, args? }";
const serverTools = z.array(z.object({ id: z.string(TOOLS), name: z.string(TOOLS) }, TOOLS), TOOLS);

export function checkArguments(model: AiSdkModel, options: AiSdkOptions): void {
  if (typeof model?.doStream !== "function") {
    refuse('the model must be an AI SDK language model, such as anthropic("claude-sonnet-4-6")');
  }
  const version: string = model.specificationVersion;
  if (version !== "v3" && version !== "v4") {
    refuse(`the model follows specification ${version}; install a provider package for v3 or v4`);
  }
  checkOptions("fromAiSdk", { ...commonOptions, serverTools }, options);
}

function refuse(problem: string): never {
  throw new AgentError("invalid_config", `fromAiSdk: ${problem}.`);
}
