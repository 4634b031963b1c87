import type { PluginLogMethod } from "@vellumai/plugin-api";
import type { Logger } from "@vellumai/runtime";

/** One line that a plugin or the runtime logged. */
export interface LogLine {
  readonly level: "debug" | "info" | "warn" | "error";
  readonly message: string;
  /** The line's own fields, over the logger's tags. */
  readonly fields: Readonly<Record<string, unknown>>;
}

export function capturingLogger(lines: LogLine[], tags: Record<string, unknown> = {}): Logger {
  const at =
    (level: LogLine["level"]): PluginLogMethod =>
    (fields, message = "") => {
      const isText = typeof fields === "string";
      lines.push({
        level,
        message: isText ? fields : message,
        fields: { ...tags, ...(isText ? {} : fields) },
      });
    };
  const child = (more: Record<string, unknown>): Logger => capturingLogger(lines, { ...tags, ...more });
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error"), child };
}
