import type { PluginLogMethod } from "@vellumai/plugin-api";
import type { pino } from "pino";
import { configure } from "safe-stable-stringify";
import type { Logger } from "./api/options.js";
// @ts-expect-error It is plain JavaScript.
import loadPino from "./load-pino.cjs";

/** Warnings and errors as lines of JSON, written at once so that none is lost at an exit. */
function stderrLogger(): Logger {
  const create: typeof pino = loadPino();
  const stringify = configure({ deterministic: false });
  const browser = { serialize: true, write: (line: object) => console.error(stringify(line)) };
  return create({ level: "warn", browser, serializers: { err: create.stdSerializers.err } });
}

export function createLogger(given: Logger | undefined): Logger {
  return lazy(() => given ?? stderrLogger());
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
