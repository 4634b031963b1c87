import type { AiSdkModel } from "@vellumai/provider-ai-sdk";
import { type Connection, httpProvider } from "@vellumai/provider-http";
import { AgentError, type Profile, type Provider } from "@vellumai/runtime";

/** An AI SDK language model, a `Provider`, or a name such as `anthropic/claude-sonnet-4-6`. */
export type Model = AiSdkModel | Provider | string;

/** A runtime profile, or one that names a `model` in place of its `provider`. */
export type AgentProfile = Profile | (Omit<Profile, "provider"> & Connection & { model: Model });

export interface ModelOptions extends Connection, Pick<Profile, "maxInputTokens"> {
  /** Becomes the active profile, under the key `main`. */
  model?: Model;
  /** Models by key. Without `model`, the first is active. */
  profiles?: Readonly<Record<string, AgentProfile>>;
}

export async function resolveProfiles(options: ModelOptions): Promise<Record<string, Profile>> {
  const { profiles = {}, model, ...rest } = options;
  const entries = Object.entries(profiles);
  if (model !== undefined) {
    if (Object.hasOwn(profiles, "main")) throw invalid("Give `model` or `profiles.main`, not both.");
    entries.unshift(["main", { model, ...rest }]);
  } else if (entries.length === 0) {
    throw invalid('Give a model, as in createAgent({ model: "anthropic/claude-sonnet-4-6" }).');
  } else if (Object.values(rest).some((value) => value !== undefined)) {
    throw invalid("`baseUrl`, `apiKey` and `maxInputTokens` go with `model`, or inside a profile.");
  }
  const resolved = entries.map(async ([key, profile]) => [key, await resolveProfile(profile)] as const);
  return Object.fromEntries(await Promise.all(resolved));
}

export async function resolveProfile(profile: AgentProfile): Promise<Profile> {
  // The runtime reports whatever else is wrong with a profile.
  if (typeof profile !== "object" || profile === null || !("model" in profile)) return profile;
  const { model, baseUrl, apiKey, ...rest } = profile;
  if (typeof model === "string") return { ...rest, provider: httpProvider(model, { baseUrl, apiKey }) };
  if (baseUrl !== undefined || apiKey !== undefined) {
    throw invalid("`baseUrl` and `apiKey` apply only to a model that is named by a string.");
  }
  return { ...rest, provider: await toProvider(model) };
}

async function toProvider(model: AiSdkModel | Provider): Promise<Provider> {
  if (typeof model !== "object" || model === null) {
    throw invalid('`model` must be an AI SDK language model, a Provider or a "provider/id" string.');
  }
  return "sendMessage" in model ? model : (await import("@vellumai/provider-ai-sdk")).fromAiSdk(model);
}

function invalid(message: string): AgentError {
  return new AgentError("invalid_config", message);
}
