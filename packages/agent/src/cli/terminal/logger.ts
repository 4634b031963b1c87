import type { PluginLogMethod } from "@vellumai/plugin-api";
import type { Logger } from "@vellumai/runtime";
import { note } from "./output.js";

/** Shows warnings and errors as sentences on stderr; with `VELLUM_DEBUG`, the lower levels too. */
export function terminalLogger(bindings: Record<string, unknown> = {}): Logger {
  const at =
    (level: string, isShown: boolean): PluginLogMethod =>
    (first, second) => {
      if (!isShown) return;
      const given = first instanceof Error ? { error: first } : first;
      const [fields, message] = typeof given === "string" ? [{}, given] : [given, second];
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
