import type { PluginStore, StoreWrite } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import type { Engine } from "../engine.js";
import { assertShape, checked, countShape, idShape, Malformed, optionalFields } from "../errors/shape.js";
import { instrumented } from "../hooks/instrument.js";
import { deepFreeze, frozenCopy } from "../log/plain.js";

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

const batchShape = z.array(
  z.strictObject({
    key: keyShape,
    value: z.optional(z.unknown()),
    ifVersion: z.optional(z.nullable(z.string())),
    conversationId: z.optional(idShape),
    userId: z.optional(idShape),
    isSecret: z.optional(z.boolean()),
  }),
);

/** One plugin's keys. Values are copied on the way in and frozen on the way out, in every store alike. */
export function pluginStore(engine: () => Engine, plugin: string): PluginStore {
  const check = <T>(work: () => T): T =>
    checked("invalid_input", `Plugin "${plugin}" misused host.store`, work);
  return {
    async get(key) {
      check(() => assertShape(keyShape, key));
      return deepFreeze(await engine().store.values.get(plugin, key));
    },
    async scan(query = {}) {
      check(() => assertShape(scanShape, query));
      return (await engine().store.values.scan(plugin, query)).map(deepFreeze);
    },
    async write(batch) {
      const writes = check(() => {
        assertShape(batchShape, batch);
        if (new Set(batch.map(({ key }) => key)).size < batch.length) {
          throw new Malformed("a batch has one key twice");
        }
        return frozenCopy(batch) as readonly StoreWrite[];
      });
      if (writes.length === 0) return true;
      const { store, plugins, tenantId } = engine();
      const { pipeline } = plugins.current;
      const write = (): Promise<boolean> => store.values.write(plugin, writes);
      const shown = Object.freeze(writes.filter(({ isSecret }) => !isSecret));
      if (shown.length === 0) return write();
      // An instrument that stores what it sees would otherwise trigger itself endlessly.
      if (pipeline.instruments.some((instrument) => instrument.plugin === plugin)) return write();
      return instrumented(
        pipeline,
        { type: "store", scope: null, tenantId, plugin, writes: shown },
        write,
        (isWritten) => ({
          status: isWritten ? "ok" : "cancelled",
        }),
      );
    },
  };
}
