import type { PrefixChangedEvent } from "@vellumai/plugin-api";

/** One party's part in a system prompt or tool list: who, and the digest of the result so far. */
export type Contribution = readonly [plugin: string | null, digest: string];

/** The part of a request that hooks changed for that call alone. */
export interface Overlay {
  readonly plugin: string | null;
  /** The index of the first message that differs from the model history. */
  readonly at: number;
  /** Of every message from there on. */
  readonly digests: readonly string[];
}

/** Why a request does not extend the one before it. */
export interface PrefixChange extends Pick<PrefixChangedEvent, "plugin" | "cause"> {
  /** The first message that the cache no longer covers. */
  readonly at: number;
}

/** Enough of the previous main request to tell, even after a restart, whether the next one extends it. */
export interface SentRequest {
  readonly system: readonly Contribution[];
  readonly tools: readonly Contribution[];
  /** The estimated tokens that were not model history. */
  readonly overhead: number;
  /** The estimated tokens of the whole request. */
  readonly tokens: number;
  /** The length of the model history at the time. */
  readonly length: number;
  readonly overlay: Overlay | null;
  /** The first edit of the model history that touched what was sent. */
  readonly broken: PrefixChange | null;
}
