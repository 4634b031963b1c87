import type { ModelSettings } from "@vellumai/plugin-api";

type Fields = Record<string, unknown>;

/** A call's `providerOptions` for one vendor. */
export interface VendorOptions {
  /** To be laid on the body. */
  readonly fields: Fields;
  /** To be offered after the runtime's tools. */
  readonly tools: readonly object[];
  /** Anthropic's `anthropic-beta` header. */
  readonly betas: string;
  /** True if the caller has set `cache_control`, and so taken charge of caching. */
  readonly ownsCache: boolean;
}

export function vendorOptionsOf({ providerOptions: all }: ModelSettings, vendorName: string): VendorOptions {
  const isCompatible = vendorName !== "anthropic" && vendorName !== "openai";
  const given = { ...(isCompatible && all?.openaiCompatible), ...all?.[vendorName] };
  const { tools, anthropicBeta, betas = anthropicBeta, ...fields } = given;
  return {
    fields,
    tools: Array.isArray(tools) ? tools : [],
    betas: String(betas ?? ""),
    ownsCache: Boolean(fields.cache_control ?? fields.cacheControl),
  };
}

/** The AI SDK's names work beside the vendor's own, so that one set of settings serves either provider. */
export function withVendorOptions(
  body: object,
  fields: Fields,
  aliases: Readonly<Record<string, string>>,
): Fields {
  const result: Fields = { ...body };
  const rename = (key: string): string => (Object.hasOwn(aliases, key) ? (aliases[key] as string) : key);
  for (const [key, value] of Object.entries(fields)) {
    const [name = key, inner] = rename(key).split(".");
    if (inner) {
      result[name] = { ...(result[name] as Fields), [inner]: value };
    } else if (value instanceof Object && !Array.isArray(value)) {
      const entries = Object.entries(value).map(([part, item]) => [aliases[`${name}.${part}`] ?? part, item]);
      result[name] = Object.fromEntries(entries);
    } else {
      result[name] = value ?? undefined;
    }
  }
  return result;
}
