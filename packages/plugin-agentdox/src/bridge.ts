import type { PluginStore } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { createContextBlockStore, hasLapsed } from "./block-store.js";
import { connect } from "./connection.js";
import { type LaneState, laneKey } from "./lane.js";
import { type ConnectionOptions, connectionShape, isConfigured, parse, whole } from "./options.js";
import { Pinning, termsKey } from "./pinning.js";
import { Recorder } from "./recorder.js";
import { memoryStorage, removeWhere } from "./storage.js";
import type { ContextBlockStore, ContextBridge } from "./types.js";
import { createWarn, type WarningLogger } from "./warnings.js";

export interface ContextBridgeOptions extends ConnectionOptions {
  /** Holds the queue and what each pin was fetched for. In memory by default, where a crash loses them. */
  storage?: PluginStore;
  /** Holds blocks, pins and session bindings. By default they are in `storage` too. */
  store?: ContextBlockStore;
  /** The most unsent text to keep in memory: 64 MiB. A turn beyond it is dropped, with a warning. */
  maxQueueBytes?: number;
  /** Gets warnings, which hold no message text. `console` by default. */
  logger?: WarningLogger;
}

const PRUNE_EVERY_MS = 900_000;

function having<Shape>(...methods: (keyof Shape & string)[]): z.ZodMiniType<Shape | undefined> {
  const hasAll = (value: unknown): boolean =>
    methods.every((name) => typeof Object(value)[name] === "function");
  return z.optional(z.custom<Shape>(hasAll, `must have the methods ${methods.join(", ")}`));
}

const bridgeOptions = z.strictObject({
  ...connectionShape,
  storage: having<PluginStore>("get", "scan", "write"),
  store: having<ContextBlockStore>("get", "put", "sessionFor", "bindSession", "prune"),
  maxQueueBytes: whole(64 * 2 ** 20, 1),
  logger: having<WarningLogger>("warn"),
});

const DISABLED: ContextBridge = Object.freeze({
  enabled: false,
  resolve: async () => null,
  recordTurn: () => {},
  flush: async () => {},
  pruneBlocks: async () => 0,
  forget: async () => {},
  close: () => {},
});

/** The bridge to agentdox, for programs that make their own model calls. */
export function createContextBridge(options: ContextBridgeOptions = {}): ContextBridge {
  const settings = parse(bridgeOptions, options, "options");
  if (!isConfigured(settings)) return DISABLED;

  const warn = createWarn(settings.logger ?? { warn: (message) => console.warn(`agentdox: ${message}`) });
  const storage = settings.storage ?? memoryStorage();
  const blocks = settings.store ?? createContextBlockStore(storage);
  const parts = { ...connect(settings, warn, storage), blocks };
  const queue = { maxQueueBytes: settings.maxQueueBytes, isDurable: storage === settings.storage };
  const recorder = settings.recordTurns ? new Recorder({ ...parts, ...queue }) : null;

  async function pruneBlocks(maxAgeMs: number): Promise<number> {
    const isIdle = (lane: LaneState): boolean => !lane.progress && hasLapsed(lane.savedAt, maxAgeMs);
    await removeWhere(storage, laneKey(""), isIdle);
    return blocks.prune(maxAgeMs);
  }
  const pruner = setInterval(() => {
    pruneBlocks(PRUNE_EVERY_MS).catch((error) => warn("Old blocks could not be pruned", error));
  }, PRUNE_EVERY_MS).unref();

  return {
    enabled: true,
    async resolve(input) {
      try {
        if (!input.scope) return null;
        const pinning = new Pinning(parts, input.conversationKey, input);
        await pinning.load({ version: input.pinnedVersion, fetchedAtMs: input.pinnedFetchedAtMs });
        if (pinning.isStale || input.modelSwitching || input.retrying) {
          await pinning.refresh({ query: input.query ?? "", firstFetch: input.firstFetch });
        }
        return pinning.pin;
      } catch (error) {
        warn("Project knowledge could not be resolved", error);
        return null;
      }
    },
    recordTurn(record) {
      try {
        if (parts.client.isClosed) warn("A turn was dropped: the bridge is closed");
        else recorder?.record(record);
      } catch (error) {
        warn("A turn was dropped", error);
      }
    },
    flush: async () => recorder?.outbox.flush("all"),
    pruneBlocks,
    async forget(conversationKey) {
      await recorder?.forget(conversationKey);
      await storage.write([{ key: termsKey(conversationKey), value: undefined }]);
      await blocks.forget?.(conversationKey);
    },
    close() {
      parts.client.close();
      clearInterval(pruner);
      void recorder?.close();
    },
  };
}
