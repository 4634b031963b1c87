import type { PluginLogMethod } from "@vellumai/plugin-api";
import type { Logger } from "@vellumai/runtime";
import { note, warn } from "./output.js";

const OVERDUE_MS = 5_000;

/** Shows progress, warnings and errors as sentences on stderr; with `VELLUM_DEBUG`, the lower levels too. */
export function terminalLogger(bindings: Record<string, unknown> = {}): Logger {
  const at =
    (level: string, isShown: boolean): PluginLogMethod =>
    (first, second) => {
      if (Object(first).code === "progress") return note(String(second));
      if (!isShown) return;
      const given = first instanceof Error ? { error: first } : first;
      const [fields, message] = typeof given === "string" ? [{}, given] : [given, second];
      const { code, dueAt = Infinity } = fields as { code?: unknown; dueAt?: number };
      if (code === "work_waits") return warnIfOverdue(dueAt);
      const details = Object.entries({ ...bindings, ...fields })
        .map(([key, value]) => [key, value instanceof Error ? value.message : value])
        .filter(([key, value]) => !/Id$/.test(String(key)) && ["string", "number"].includes(typeof value))
        .filter(([, value]) => typeof value === "number" || !message?.includes(String(value)))
        .map(([key, value]) => `${key}: ${value}`);
      note(`${level}: ${message ?? ""}${details.length > 0 ? ` (${details.join(", ")})` : ""}`, "yellow");
    };
  const isVerbose = Boolean(process.env.VELLUM_DEBUG);
  return {
    debug: at("debug", isVerbose),
    info: at("info", isVerbose),
    warn: at("warning", true),
    error: at("error", true),
    child: (more) => terminalLogger({ ...bindings, ...more }),
  };
}

/** Timed work that is not yet late may well have a server waiting for it. */
function warnIfOverdue(dueAt: number): void {
  if (dueAt > Date.now() - OVERDUE_MS) return;
  warn("A notice, schedule or expiry is overdue. Keep `vellum-agent serve` or a worker running to start it.");
}
