/** The exit statuses. A signal gives 128 plus its number, as a shell would report. */
export const Status = { ok: 0, failed: 1, usage: 2, waiting: 3 } as const;

/** The command was given something that it cannot use. */
export class UsageError extends Error {}

const USAGE_CODES = new Set(["invalid_config", "invalid_input", "invalid_plugin", "invalid_tool"]);

export function statusOf(error: unknown): number {
  const isUsage = error instanceof UsageError || USAGE_CODES.has(String((error as { code?: unknown })?.code));
  return isUsage ? Status.usage : Status.failed;
}
