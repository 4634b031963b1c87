import type { AiSdkModel } from "@vellumai/provider-ai-sdk";
import { AgentError } from "@vellumai/runtime";

/** Where a model that is named by a string is reached. */
export interface Connection {
  /** Replaces the vendor's address. The vendor's key variable is then not read. */
  baseUrl?: string;
  /** Replaces the vendor's key variable. */
  apiKey?: string;
}

export class MissingKeyError extends AgentError {
  constructor(model: string, variable: string) {
    super("invalid_config", `${model} needs a key: set ${variable}.`);
  }
}

interface Endpoint {
  baseURL: string;
  /** Always given, since the AI SDK would otherwise read the vendor's variable for any address. */
  apiKey: string;
}

interface Vendor {
  /** Starts the names of its `_API_KEY` and `_BASE_URL` variables. */
  env: string;
  /** Its own address. A vendor that has one needs a key there. */
  url?: string;
  /** A window that its current models all have. */
  maxInputTokens: number;
  open(id: string, endpoint: Endpoint): Promise<AiSdkModel>;
}

function compatible(name: string): Vendor["open"] {
  return async (id, endpoint) => {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return createOpenAICompatible({ name, includeUsage: true, ...endpoint })(id);
  };
}

const VENDORS: Readonly<Record<string, Vendor>> = {
  anthropic: {
    env: "ANTHROPIC",
    url: "https://api.anthropic.com/v1",
    maxInputTokens: 200_000,
    open: async (id, { baseURL, apiKey }) => {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      // Anthropic's own clients take the address without its version, and the AI SDK with it.
      return createAnthropic({ baseURL: baseURL.replace(/(\/v1)?\/*$/, "/v1"), apiKey })(id);
    },
  },
  openai: {
    env: "OPENAI",
    url: "https://api.openai.com/v1",
    maxInputTokens: 128_000,
    open: async (id, endpoint) => (await import("@ai-sdk/openai")).createOpenAI(endpoint).chat(id),
  },
  google: {
    env: "GEMINI",
    url: "https://generativelanguage.googleapis.com/v1beta/openai",
    maxInputTokens: 1_000_000,
    open: compatible("google"),
  },
  openrouter: {
    env: "OPENROUTER",
    url: "https://openrouter.ai/api/v1",
    maxInputTokens: 128_000,
    open: compatible("openrouter"),
  },
  "openai-compatible": {
    env: "OPENAI_COMPATIBLE",
    maxInputTokens: 128_000,
    open: compatible("openai-compatible"),
  },
};

/** Opens `vendor/id`. A vendor's key variable goes only to that vendor, or to its own `_BASE_URL` variable. */
export async function openNamedModel(
  name: string,
  connection: Connection,
): Promise<{ model: AiSdkModel; maxInputTokens: number }> {
  const [, vendorName = "", id = ""] = /^([^/]+)\/(.+)$/.exec(name.trim()) ?? [];
  const key = vendorName.toLowerCase();
  const vendor = Object.hasOwn(VENDORS, key) ? VENDORS[key] : undefined;
  if (!vendor) {
    const known = Object.keys(VENDORS).join(", ");
    throw invalid(`Write the model "${name}" as provider/id, where the provider is one of: ${known}.`);
  }
  const model = await vendor.open(id, endpointOf(name, vendor, connection));
  return { model, maxInputTokens: vendor.maxInputTokens };
}

function endpointOf(name: string, vendor: Vendor, connection: Connection): Endpoint {
  const [urlVariable, keyVariable] = [`${vendor.env}_BASE_URL`, `${vendor.env}_API_KEY`];
  const home = process.env[urlVariable]?.trim() || vendor.url;
  const baseURL = connection.baseUrl ?? home;
  if (baseURL === undefined) throw invalid(`${name} needs a base URL, such as http://localhost:11434/v1.`);

  const url = URL.parse(baseURL);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw invalid(`The base URL of ${name} must start with http:// or https://, and hold no password.`);
  }
  const isAt = (address?: string): boolean => URL.parse(address ?? "")?.origin === url.origin;
  const apiKey = (connection.apiKey ?? (isAt(home) ? process.env[keyVariable] : undefined) ?? "").trim();
  if (apiKey === "" && isAt(vendor.url)) throw new MissingKeyError(name, keyVariable);
  // fetch would refuse such a header with an error that quotes it.
  if (/[^ -~]/.test(apiKey)) throw invalid(`The key for ${name} has a line break or a non-ASCII character.`);
  return { baseURL, apiKey };
}

function invalid(message: string): AgentError {
  return new AgentError("invalid_config", message);
}
