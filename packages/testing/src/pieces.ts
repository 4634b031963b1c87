import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import type { Plugin } from "@vellumai/plugin-api";

// The runtime joins text that arrives while a hook is busy, so a made-up stream that is sent all at once reaches
// hooks whole. A real one does not, and a redactor that holds nothing back would pass its tests and then leak.

export type Split = (text: string) => string[];

const NAME = "stream-pacer";
const MAX_PIECES = 1000;

/** The model call or tool that is streaming. */
const streams = new AsyncLocalStorage<{ split: Split; hooks: Set<Promise<unknown>> }>();

/** Cuts without regard to words. */
export function every(size: number): Split {
  return (text) =>
    text.match(new RegExp(`.{1,${Math.max(size, Math.ceil(text.length / MAX_PIECES))}}`, "gsu")) ?? [];
}

export function readsStreams(plugin: Plugin): boolean {
  return Boolean(plugin?.hooks?.["model-text"] ?? plugin?.hooks?.["tool-output"]);
}

/** Adds the plugin that `sendInPieces` needs, if any of these has a hook that gets a stream. */
export function withPacer(plugins: readonly Plugin[], split: Split = every(3)): Plugin[] {
  if (!plugins.some(readsStreams) || plugins.some(({ name }) => name === NAME)) return [...plugins];
  const instrument: Plugin["instrument"] = (operation, next) => {
    if (operation.type === "model" || operation.type === "tool")
      return streams.run({ split, hooks: new Set() }, next);
    const isStreaming = operation.type === "hook" && /^(model-text|tool-output)$/.test(operation.hook);
    if (isStreaming) streams.getStore()?.hooks.add(next());
    return next();
  };
  return [...plugins, { name: NAME, instrument }];
}

/** Sends each piece once the hooks are done with the one before. Undefined, with nothing sent, if no hook reads it. */
export function sendInPieces(text: string, send: (piece: string) => void): Promise<void> | undefined {
  const stream = streams.getStore();
  return stream && pace(stream.split(text), send, stream.hooks);
}

async function pace(
  pieces: string[],
  send: (piece: string) => void,
  hooks: Set<Promise<unknown>>,
): Promise<void> {
  for (const piece of pieces) {
    send(piece);
    do {
      const running = [...hooks];
      hooks.clear();
      await Promise.all(running);
      await setImmediate();
    } while (hooks.size > 0);
  }
}
