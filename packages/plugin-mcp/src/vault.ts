import { createHash } from "node:crypto";
import type { PluginStore, StoreEntry } from "@vellumai/plugin-api";

/** What a key is erased with, besides its tenant. */
export interface Tie {
  readonly userId?: string;
  readonly conversationId?: string;
}

/** The keys of one owner for one server. Every write is secret, and is erased with the owner. */
export class Vault {
  readonly #prefix: string;

  constructor(
    private readonly store: PluginStore,
    identity: unknown,
    private readonly tie: Tie,
  ) {
    this.#prefix = `${digestOf([identity, tie])}/`;
  }

  async get<Value>(key: string): Promise<{ value?: Value; version?: string }> {
    return ((await this.store.get(this.#prefix + key)) ?? {}) as never;
  }

  /** Undefined deletes the key. */
  put(key: string, value: object | undefined, ifVersion?: string): Promise<boolean> {
    const plain = value && JSON.parse(JSON.stringify(value));
    return this.store.write([
      { key: this.#prefix + key, value: plain, ifVersion, isSecret: true, ...this.tie },
    ]);
  }

  async clear(prefix = "", isStale: (entry: StoreEntry) => boolean = () => true): Promise<void> {
    const entries = await this.store.scan({ prefix: this.#prefix + prefix });
    await this.store.write(
      entries.filter(isStale).map(({ key }) => ({ key, value: undefined, isSecret: true })),
    );
  }
}

export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url");
}
