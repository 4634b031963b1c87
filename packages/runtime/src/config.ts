import * as z from "zod/mini";
import type { Limits, RuntimeOptions } from "./api/options.js";
import {
  assertShape,
  checked,
  countShape,
  functionShape,
  optionalFields,
  positiveShape,
} from "./errors/shape.js";
import { settingsShape } from "./hooks/fields.js";
import { durationShape } from "./plugins/tool.js";

function aboveZero(unit: string): z.ZodMiniType {
  return z.custom((value) => typeof value === "number" && value > 0, `expected ${unit} above 0`);
}

const tenantTurnsShape = z.union(
  [z.int().check(z.positive(), z.maximum(10_000)), z.custom((value) => value === Infinity)],
  "expected 1 to 10,000, or Infinity",
);

/** Each limit's default, and what it may be. */
const LIMITS = Object.entries({
  hookTimeoutMs: [30_000, durationShape],
  textJoinMs: [40, countShape],
  toolTimeoutMs: [120_000, durationShape],
  approvalTimeoutMs: [Infinity, aboveZero("milliseconds")],
  modelIdleTimeoutMs: [120_000, durationShape],
  leaseMs: [15_000, durationShape],
  frozenMs: [30_000, durationShape],
  maxSteps: [200, positiveShape],
  maxTurnCostUsd: [Infinity, aboveZero("dollars")],
  maxRetries: [2, countShape],
  retryDelayMs: [500, countShape],
  maxPromptBytes: [32 * 1024 * 1024, positiveShape],
  maxQueuedMessages: [1_000, positiveShape],
  maxSubagentDepth: [3, countShape],
  maxTenantTurns: [200, tenantTurnsShape],
  tenantIdleMs: [60_000, durationShape],
} satisfies Record<keyof Limits, [number, z.ZodMiniType]>);

export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze(
  Object.fromEntries(LIMITS.map(([name, [value]]) => [name, value])) as Record<keyof Limits, number>,
);

const limitsShape = optionalFields(Object.fromEntries(LIMITS.map(([name, [, shape]]) => [name, shape])));

const dollars = z.number().check(z.nonnegative());

const priceShape = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: z.optional(dollars),
  cacheWrite: z.optional(dollars),
});

const profileShape = z.strictObject({
  provider: z.object({
    sendMessage: functionShape,
    name: z.string(),
    model: z.string(),
    adaptations: z.optional(z.never("pass these to withVendorRules, from @vellumai/provider-kit")),
  }),
  maxInputTokens: z.optional(positiveShape),
  price: z.optional(priceShape),
  settings: z.optional(settingsShape),
  fallback: z.optional(z.string()),
  label: z.optional(z.string()),
  description: z.optional(z.string()),
  supportsVision: z.optional(z.boolean()),
});

const optionsShape = z.strictObject({
  profiles: z.record(z.string(), profileShape),
  systemPrompt: z.optional(z.union([z.nullable(z.string()), functionShape], "expected text or a function")),
  tools: z.optional(z.array(z.unknown())),
  plugins: z.optional(z.array(z.unknown())),
  tenantPlugins: z.optional(functionShape),
  store: z.optional(
    z.object({
      open: functionShape,
      close: functionShape,
      // A store written for an earlier port would ignore filters that it does not know, and list everyone's data.
      conversations: z.object({ update: functionShape }),
      timers: z.object({ due: functionShape }),
    }),
  ),
  logger: z.optional(z.object({ warn: functionShape, child: functionShape })),
  limits: z.optional(limitsShape),
  workingDir: z.optional(z.union([z.string(), functionShape], "expected a path or a function")),
  pluginDataDir: z.optional(z.string()),
  containStrayErrors: z.optional(z.boolean()),
  dispatch: z.optional(functionShape),
} satisfies Record<keyof RuntimeOptions, unknown>);

/** Checks the options, and gives the limits with their defaults. */
export function checkOptions(options: RuntimeOptions): Limits {
  checked("invalid_config", "The runtime's options are invalid", () => assertShape(optionsShape, options));
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}
