import type { Logger } from "@vellumai/runtime";

export type Warn = (message: string, cause: unknown) => void;

/** While the database is away, everything fails the same way. */
const REPEAT_AFTER_MS = 10_000;

/** Logs a cause's message alone: a driver's error object can hold the connection's settings. */
export function warnTo(logger: Pick<Logger, "warn"> | undefined): Warn {
  const warnedAt = new Map<string, number>();
  return (message, cause) => {
    if (Date.now() - (warnedAt.get(message) ?? 0) < REPEAT_AFTER_MS) return;
    warnedAt.set(message, Date.now());
    const reason = cause instanceof Error ? cause.message : String(cause);
    if (logger) logger.warn({ reason }, message);
    else process.stderr.write(`${message} Cause: ${reason}\n`);
  };
}
