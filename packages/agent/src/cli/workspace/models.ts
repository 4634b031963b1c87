import { MissingKeyError } from "@vellumai/provider-http";
import { ProviderError } from "@vellumai/runtime";
import { type AgentProfile, resolveProfile } from "../../models/profiles.js";
import type { Invocation } from "../invocation.js";
import { UsageError } from "../status.js";
import type { ProfileConfig } from "./config.js";
import type { Workspace } from "./workspace.js";

export function howToConfigure({ configFile }: Workspace): string {
  return `No model is configured. Name one:

  ANTHROPIC_API_KEY=... vellum-agent --model anthropic/claude-sonnet-4-6
  vellum-agent --model ollama/qwen3
  vellum-agent --model openai-compatible/qwen3 --base-url http://localhost:8080/v1

or write { "model": "anthropic/claude-sonnet-4-6" } in ${configFile}`;
}

/** The models that the flags and the config name, the active one first. */
export function configuredModels({ flags, workspace: { config } }: Invocation): Map<string, ProfileConfig> {
  const chosen = modelIn(flags, "--base-url, --api-key-env and --max-input-tokens go with --model.");
  const main = modelIn(
    config,
    'In config.json, "baseUrl", "apiKeyEnv" and "maxInputTokens" go with "model".',
  );
  if (main && config.profiles?.main) {
    throw new UsageError('config.json has both "model" and "profiles.main".');
  }

  const models = new Map(Object.entries({ ...(main && { main }), ...config.profiles }));
  if (chosen) return new Map([[models.has("main") ? "command-line" : "main", chosen], ...models]);
  if (flags.profile === undefined) return models;
  const active = models.get(flags.profile);
  if (!active) {
    const keys = [...models.keys()].join(", ") || "none";
    throw new UsageError(`There is no profile "${flags.profile}". config.json has: ${keys}.`);
  }
  return new Map([[flags.profile, active], ...models]);
}

/** Reads each model's key. A profile that is not active may lack its key until it is called. */
export async function toProfiles(models: Map<string, ProfileConfig>): Promise<Record<string, AgentProfile>> {
  const profiles = [...models].map(async ([key, { apiKeyEnv, ...profile }], position) => {
    try {
      const apiKey = apiKeyEnv && process.env[apiKeyEnv];
      if (apiKeyEnv && !apiKey) {
        // What is not a variable's name may be the key itself, which must not be shown.
        const variable = /^[A-Z][A-Z\d_]*$/.test(apiKeyEnv) ? apiKeyEnv : "the variable that was named";
        throw new MissingKeyError(profile.model, variable);
      }
      return [key, await resolveProfile({ ...profile, apiKey })];
    } catch (error) {
      if (position === 0 || !(error instanceof MissingKeyError)) throw error;
      const { model, baseUrl: _, ...rest } = profile;
      const failure = new ProviderError(`Profile "${key}": ${error.message}`, { kind: "auth" });
      return [key, { ...rest, provider: { name: key, model, sendMessage: () => Promise.reject(failure) } }];
    }
  });
  return Object.fromEntries(await Promise.all(profiles));
}

/** A key variable belongs to the model that it stands beside, so flags and config are never mixed. */
function modelIn(source: Partial<ProfileConfig>, complaint: string): ProfileConfig | undefined {
  const { model, baseUrl, apiKeyEnv, maxInputTokens } = source;
  if (model !== undefined) return { model, baseUrl, apiKeyEnv, maxInputTokens };
  if (baseUrl || apiKeyEnv || maxInputTokens) throw new UsageError(complaint);
  return undefined;
}
