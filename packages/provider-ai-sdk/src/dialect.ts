import { mediaTypesOf, type Reader, rulesFor } from "@vellumai/provider-kit";
import type { AiSdkModel, AiSdkOptions } from "./options.js";

/** What differs between the models that share the AI SDK's interface. */
export interface Dialect extends Reader {
  /** The model's `provider`, such as `anthropic.messages`. */
  readonly api: string;
  readonly isV4: boolean;
  /** True for Bedrock's Converse API, which has its own names for Claude's options. */
  readonly isConverse: boolean;
}

/** Who serves the model, under one name for all of that cloud's packages. */
export function hostOf({ api, origin }: Dialect): string {
  if (/^(amazon-)?bedrock/.test(api)) return "amazon-bedrock";
  return /^(google\.?)?vertex/i.test(api) ? "google-vertex" : origin;
}

/** The key under which a server tool's blocks remember where they came from. */
export const SERVER_TOOL = "aiSdk";

export function dialectOf(model: AiSdkModel, options: AiSdkOptions): Dialect {
  const family = familyOf(model);
  const origin = model.provider.replace(/\..*/, "");
  return {
    api: model.provider,
    isV4: model.specificationVersion === "v4",
    isConverse: model.provider === "amazon-bedrock",
    family,
    mediaTypes: options.mediaTypes ?? mediaTypesOf(family),
    origin,
    rules: rulesFor(origin, model.modelId),
  };
}

function familyOf({ provider, modelId }: AiSdkModel): Dialect["family"] {
  // A compatible server is named by its user, and may serve anyone's model.
  if (provider.startsWith("google.vertex")) return "google";
  if (provider.endsWith(".chat")) return "openai";
  const name = `${provider} ${modelId}`;
  if (/anthropic|claude|\.messages /i.test(name)) return "anthropic";
  return /google|gemini/i.test(name) ? "google" : "openai";
}
