import type { PluginStore, StoreWrite } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Engine } from "../engine.js";
import { checkInput, countShape, idShape, optionalFields } from "../errors/shape.js";
import { instrumented } from "../hooks/instrument.js";
import { deepFreeze } from "../log/plain.js";
import { copyInput } from "../log/seal.js";

const MAX_KEY_BYTES = 1_024;

const keyShape = z.string().check(
  z.refine((key) => Buffer.byteLength(key) <= MAX_KEY_BYTES, `expected at most ${MAX_KEY_BYTES} bytes`),
  z.refine((key) => key.isWellFormed() && !key.includes("\0"), "expected no NUL or half character"),
);

const scanShape = optionalFields({
  prefix: keyShape,
  after: keyShape,
  limit: countShape,
  reverse: z.boolean(),
});

const writeShape = z.strictObject({
  key: keyShape,
  value: z.optional(z.unknown()),
  ifVersion: z.optional(z.nullable(z.string())),
  conversationId: z.optional(idShape),
  userId: z.optional(idShape),
  isSecret: z.optional(z.boolean()),
});

function hasUniqueKeys(batch: readonly { key: string }[]): boolean {
  return new Set(batch.map(({ key }) => key)).size === batch.length;
}

const batchShape = z.array(writeShape).check(z.refine(hasUniqueKeys, "a batch has one key twice"));

/** One plugin's keys. Values are copied on the way in and frozen on the way out, in every store alike. */
export function pluginStore(engine: () => Engine, plugin: string): PluginStore {
  const subject = `Plugin "${plugin}" misused host.store`;
  return {
    get: async (key) =>
      deepFreeze(await engine().store.values.get(plugin, checkInput(subject, keyShape, key))),
    scan: async (query = {}) =>
      (await engine().store.values.scan(plugin, checkInput(subject, scanShape, query))).map(deepFreeze),
    async write(batch) {
      const writes = copyInput(subject, batchShape, batch as readonly StoreWrite[]);
      if (writes.length === 0) return true;
      const { store, plugins, tenantId } = engine();
      const { pipeline } = plugins.current;
      const write = (): Promise<boolean> => store.values.write(plugin, writes);
      const shown = Object.freeze(writes.filter(({ isSecret }) => !isSecret));
      if (shown.length === 0) return write();
      // An instrument that stores what it sees would otherwise trigger itself endlessly.
      if (pipeline.instruments.some((instrument) => instrument.plugin === plugin)) return write();
      const operation = { type: "store", scope: null, tenantId, plugin, writes: shown } as const;
      return instrumented(pipeline, operation, write, (isDone) => ({ status: isDone ? "ok" : "cancelled" }));
    },
  };
}
