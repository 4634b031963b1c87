import * as z from "zod/mini";
import type { Limits, RuntimeOptions } from "./api/options.js";
import {
  assertShape,
  checked,
  countShape,
  durationShape,
  functionShape,
  positiveShape,
} from "./errors/shape.js";
import { settingsShape } from "./hooks/fields.js";

function aboveZero(unit: string): z.ZodMiniType<number> {
  return z.custom((value) => typeof value === "number" && value > 0, `expected ${unit} above 0`);
}

const tenantTurnsShape = z.union(
  [z.int().check(z.positive(), z.maximum(10_000)), z.custom<number>((value) => value === Infinity)],
  "expected 1 to 10,000, or Infinity",
);

/** What each limit may be, and its default. */
const limitsShape = z.strictObject({
  hookTimeoutMs: z._default(durationShape, 30_000),
  textJoinMs: z._default(countShape, 40),
  toolTimeoutMs: z._default(durationShape, 120_000),
  approvalTimeoutMs: z._default(aboveZero("milliseconds"), Infinity),
  modelIdleTimeoutMs: z._default(durationShape, 120_000),
  leaseMs: z._default(durationShape, 15_000),
  frozenMs: z._default(durationShape, 30_000),
  maxSteps: z._default(positiveShape, 200),
  maxTurnCostUsd: z._default(aboveZero("dollars"), Infinity),
  maxRetries: z._default(countShape, 2),
  retryDelayMs: z._default(countShape, 500),
  maxPromptBytes: z._default(positiveShape, 32 * 1024 * 1024),
  maxQueuedMessages: z._default(positiveShape, 1_000),
  maxSubagentDepth: z._default(countShape, 3),
  maxTenantTurns: z._default(tenantTurnsShape, 200),
  tenantIdleMs: z._default(durationShape, 60_000),
});

export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze(limitsShape.parse({}));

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

const storeShape = z.object({
  open: functionShape,
  close: functionShape,
  // A store written for an earlier port would ignore filters that it does not know, and list everyone's data.
  conversations: z.object({ update: functionShape }),
  timers: z.object({ due: functionShape }),
});

const optionsShape = z.strictObject({
  profiles: z.record(z.string(), profileShape),
  systemPrompt: z.optional(z.union([z.nullable(z.string()), functionShape], "expected text or a function")),
  tools: z.optional(z.array(z.unknown())),
  plugins: z.optional(z.array(z.unknown())),
  tenantPlugins: z.optional(functionShape),
  store: z.optional(storeShape),
  logger: z.optional(z.object({ warn: functionShape, child: functionShape })),
  limits: z.optional(limitsShape),
  workingDir: z.optional(z.union([z.string(), functionShape], "expected a path or a function")),
  pluginDataDir: z.optional(z.string()),
  containStrayErrors: z.optional(z.boolean()),
  dispatch: z.optional(functionShape),
} satisfies Record<keyof RuntimeOptions, unknown>);

/** Gives a checked copy, since the caller may go on to change its object, with the limits' defaults filled in. */
export function checkOptions(given: RuntimeOptions): RuntimeOptions & { limits: Limits } {
  checked("invalid_config", "The runtime's options are invalid", () => assertShape(optionsShape, given));
  // A spread would lose a class's getters and methods.
  const fields = Object.keys(optionsShape.shape).map((key) => [key, given[key as keyof RuntimeOptions]]);
  return { ...Object.fromEntries(fields), limits: Object.freeze(limitsShape.parse(given.limits ?? {})) };
}
