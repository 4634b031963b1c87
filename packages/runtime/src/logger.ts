import type { PluginLogMethod } from "@vellumai/plugin-api";
import { configure } from "safe-stable-stringify";
import type { Logger } from "./api/options.js";

const stringify = configure({ deterministic: false });
const ignore: PluginLogMethod = () => {};

/** Warnings and errors as pino would write them. Unlike pino, it works in any bundle and on any platform. */
function stderrLogger(bindings: Record<string, unknown>): Logger {
  const at =
    (level: number): PluginLogMethod =>
    (first, message) => {
      const fields =
        typeof first === "string"
          ? { msg: first }
          : { ...(first instanceof Error ? { err: first } : first), msg: message };
      console.error(stringify({ level, time: Date.now(), ...bindings, ...fields }, withErrors));
    };
  return {
    debug: ignore,
    info: ignore,
    warn: at(40),
    error: at(50),
    child: (more) => stderrLogger({ ...bindings, ...more }),
  };
}

function withErrors(_: string, value: unknown): unknown {
  return value instanceof Error ? { type: value.name, message: value.message, stack: value.stack } : value;
}

/** Makes children only when something is written, and never lets a logger's failure reach a run. */
function lazy(resolve: () => Logger): Logger {
  let target: Logger | undefined;
  const get = (): Logger => {
    target ??= resolve();
    return target;
  };
  const method =
    (level: "debug" | "info" | "warn" | "error"): PluginLogMethod =>
    (...line) => {
      try {
        get()[level](...line);
      } catch {
        // There is nowhere left to report this.
      }
    };
  return Object.freeze({
    debug: method("debug"),
    info: method("info"),
    warn: method("warn"),
    error: method("error"),
    child: (bindings: Record<string, unknown>) => lazy(() => get().child(bindings)),
  });
}

export function createLogger(given: Logger | undefined): Logger {
  return lazy(() => given ?? stderrLogger({}));
}
