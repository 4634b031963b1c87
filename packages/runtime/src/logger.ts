import type { PluginLogMethod } from "@vellumai/plugin-api";
import type { pino } from "pino";
// Pino's portable build. Its Node build takes 40 ms to import, and cannot run inside an ES module bundle.
// @ts-expect-error It has no declarations of its own.
import portablePino from "pino/browser.js";
import { configure } from "safe-stable-stringify";
import type { Logger } from "./api/options.js";

const stringify = configure({ deterministic: false });

/** Warnings and errors as lines of JSON, written at once so that none is lost at an exit. */
function stderrLogger(): Logger {
  const write = (line: object): void => console.error(stringify(line));
  const create: typeof pino = portablePino;
  return create({
    level: "warn",
    browser: { serialize: true, write },
    serializers: { err: create.stdSerializers.err },
  });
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
  return lazy(() => given ?? stderrLogger());
}
