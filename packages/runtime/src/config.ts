import * as z from "zod/mini";
import type { Limits, RuntimeOptions } from "./api/options.js";
import { assertShape, checked, countShape, functionShape, positiveShape } from "./errors/shape.js";
import { settingsShape } from "./hooks/fields.js";
import { durationShape } from "./plugins/tool.js";

export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  hookTimeoutMs: 30_000,
  textJoinMs: 40,
  toolTimeoutMs: 120_000,
  approvalTimeoutMs: Number.POSITIVE_INFINITY,
  modelIdleTimeoutMs: 120_000,
  leaseMs: 15_000,
  frozenMs: 30_000,
  maxSteps: 200,
  maxTurnCostUsd: Number.POSITIVE_INFINITY,
  maxRetries: 2,
  retryDelayMs: 500,
  maxPromptBytes: 32 * 1024 * 1024,
  maxQueuedMessages: 1_000,
  maxSubagentDepth: 3,
  maxTenantTurns: 200,
  tenantIdleMs: 60_000,
});

const limitsShape = z.strictObject({
  hookTimeoutMs: durationShape,
  textJoinMs: countShape,
  toolTimeoutMs: durationShape,
  approvalTimeoutMs: z.custom(
    (value) => typeof value === "number" && value > 0,
    "expected milliseconds above 0",
  ),
  modelIdleTimeoutMs: durationShape,
  leaseMs: durationShape,
  frozenMs: durationShape,
  maxSteps: positiveShape,
  maxTurnCostUsd: z.custom((value) => typeof value === "number" && value > 0, "expected dollars above 0"),
  maxRetries: countShape,
  retryDelayMs: countShape,
  maxPromptBytes: positiveShape,
  maxQueuedMessages: positiveShape,
  maxSubagentDepth: countShape,
  maxTenantTurns: z.union(
    [z.int().check(z.positive(), z.maximum(10_000)), z.custom((value) => value === Infinity)],
    "expected 1 to 10,000, or Infinity",
  ),
  tenantIdleMs: durationShape,
} satisfies Record<keyof Limits, unknown>);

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
  limits: z.optional(z.partial(limitsShape)),
  workingDir: z.optional(z.union([z.string(), functionShape], "expected a path or a function")),
  pluginDataDir: z.optional(z.string()),
  containStrayErrors: z.optional(z.boolean()),
  dispatch: z.optional(functionShape),
} satisfies Record<keyof RuntimeOptions, unknown>);

/** Checks the options, and gives the limits with their defaults. */
export function checkOptions(options: RuntimeOptions): Limits {
  checked("invalid_config", "The runtime's options are invalid", () =>
    assertShape(optionsShape, options as unknown),
  );
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}
