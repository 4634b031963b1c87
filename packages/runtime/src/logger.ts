import type { PluginLogMethod } from "@vellumai/plugin-api";
import type pino from "pino";
import type { Logger } from "./api/options.js";

const ignore: PluginLogMethod = () => {};

let stderrLogger: Logger | undefined;

/** pino takes longer to import than the whole runtime, so it is loaded by the first warning. */
function loadPino(): Logger {
  const load: typeof pino = process.getBuiltinModule("node:module").createRequire(import.meta.url)("pino");
  stderrLogger ??= load({ level: "warn", base: undefined }, load.destination({ fd: 2, sync: true }));
  return stderrLogger;
}

/** Makes children only when something is written, and never lets a logger's failure reach a run. */
function lazy(resolve: () => Logger, isQuiet: boolean): Logger {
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
    debug: isQuiet ? ignore : method("debug"),
    info: isQuiet ? ignore : method("info"),
    warn: method("warn"),
    error: method("error"),
    child: (bindings: Record<string, unknown>) => lazy(() => get().child(bindings), isQuiet),
  });
}

export function createLogger(given: Logger | undefined): Logger {
  return given ? lazy(() => given, false) : lazy(loadPino, true);
}
