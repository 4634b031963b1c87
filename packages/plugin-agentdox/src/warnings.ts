import type { PluginLogger } from "@vellumai/plugin-api";

export type WarningLogger = Pick<PluginLogger, "warn">;

/** Reports trouble that was contained. It never throws. */
export type Warn = (what: string, cause?: unknown) => void;

const QUIET_MS = 60_000;
const MAX_REMEMBERED = 100;

/** Logs each warning once a minute at most, so that an outage does not flood the log. */
export function createWarn(logger: WarningLogger): Warn {
  const loggedAt = new Map<string, number>();
  return (what, cause) => {
    const message = cause instanceof Error ? `${what}: ${cause.message}` : what;
    if (Date.now() - (loggedAt.get(message) ?? 0) < QUIET_MS) return;
    if (loggedAt.size >= MAX_REMEMBERED) loggedAt.clear();
    loggedAt.set(message, Date.now());
    try {
      logger.warn(message);
    } catch {
      // A broken logger has nowhere to be reported.
    }
  };
}
