import type { AiSdkModel, AiSdkOptions } from "./options.js";

/** What differs between the models that share the AI SDK's interface. */
export interface Dialect {
  /** The model's `provider`, such as `anthropic.messages`. */
  readonly api: string;
  readonly isV4: boolean;
  /** Whose rules the request must keep. Anything unknown is treated as OpenAI's chat protocol. */
  readonly family: "anthropic" | "google" | "openai";
  readonly mediaTypes: readonly string[];
}

const COMMON_MEDIA = ["image/jpeg", "image/png", "image/gif", "image/webp", "application/pdf"];

export function dialectOf(model: AiSdkModel, options: AiSdkOptions): Dialect {
  const family = familyOf(model);
  const usualMedia = family === "google" ? [...COMMON_MEDIA, "audio/*", "video/*"] : COMMON_MEDIA;
  return {
    api: model.provider,
    isV4: model.specificationVersion === "v4",
    family,
    mediaTypes: options.mediaTypes ?? usualMedia,
  };
}

function familyOf({ provider, modelId }: AiSdkModel): Dialect["family"] {
  // A compatible server is named by its user, and may serve anyone's model.
  if (provider.endsWith(".chat")) return "openai";
  const name = `${provider} ${modelId}`;
  if (/anthropic|claude|\.messages /i.test(name)) return "anthropic";
  return /google|gemini/i.test(name) ? "google" : "openai";
}
