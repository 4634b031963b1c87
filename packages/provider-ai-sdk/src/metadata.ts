import type { SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { BaseContent } from "@vellumai/plugin-api";

/** Vendor data by vendor name. */
export type Metadata = BaseContent["providerMetadata"];

/** The key under which a server tool's blocks remember where they came from. */
export const ORIGIN = "aiSdk";

export interface Origin {
  api?: string;
  toolName?: string;
  isError?: boolean;
}

/** Gives the AI SDK's `providerOptions`: `base`, with `over` laid on it vendor by vendor. */
export function merge(base: Metadata, over?: Metadata): SharedV3ProviderOptions | undefined {
  if (!base || !over) return (base ?? over) as SharedV3ProviderOptions | undefined;
  const vendors = Object.entries(over).map(([vendor, data]) => [vendor, { ...base[vendor], ...data }]);
  return { ...base, ...Object.fromEntries(vendors) };
}

/** The text under that key, whichever vendor put it there. */
export function findText(metadata: Metadata, key: string): string | undefined {
  return Object.values(metadata ?? {})
    .map((data) => data?.[key])
    .find((value) => typeof value === "string");
}
