import type { BaseContent } from "@vellumai/plugin-api";

/** Vendor data by vendor name. */
export type Metadata = BaseContent["providerMetadata"];

/** `base`, with `over` laid on it vendor by vendor. */
export function merge(base: Metadata, over?: Metadata): Metadata {
  if (!base || !over) return base ?? over;
  const vendors = Object.entries(over).map(([vendor, data]) => [vendor, { ...base[vendor], ...data }]);
  return { ...base, ...Object.fromEntries(vendors) };
}

/** The text under that key, whichever vendor put it there. */
export function findText(metadata: Metadata, key: string): string | undefined {
  return Object.values(metadata ?? {})
    .map((data) => data?.[key])
    .find((value) => typeof value === "string");
}
