import type { JsonObject, Plugin } from "@vellumai/plugin-api";

/** One thing that was said, noted or imported. */
export interface Memory {
  readonly id: string;
  /** Where it was said; null for an import that named no conversation. */
  readonly conversationId: string | null;
  /** `user`, `assistant`, `note` for what the model chose to remember, or the name that an import gave. */
  readonly speaker: string;
  readonly text: string;
  /** Epoch milliseconds. */
  readonly at: number;
}

export interface ScoredMemory extends Memory {
  /** Higher is better. Comparable only within one search. */
  readonly score: number;
  /** With `explain`: whether the plugin would offer it unasked. */
  readonly isRelevant?: boolean;
  /** With `explain`: what the score is a weighted sum of. */
  readonly signals?: Record<string, number>;
}

export interface ImportItem {
  text: string;
  /** `user` by default. */
  speaker?: string;
  /** Epoch milliseconds, or an ISO 8601 date. The time of the import by default. */
  at?: number | string;
  /** Groups items into a dialogue. If the runtime has this conversation, deleting it removes them. */
  conversationId?: string;
}

export interface ImportProgress {
  /** New memories, stored durably. */
  readonly imported: number;
  /** Items that were blank, known already, or forgotten earlier. */
  readonly skipped: number;
  /** Once all are stored: how many memories have no vector yet. In the result only if the embedder failed. */
  readonly unembedded?: number;
}

/** The part of an AI SDK embedding model that memory uses. */
export interface Embedder {
  readonly provider: string;
  readonly modelId: string;
  readonly maxEmbeddingsPerCall?: PromiseLike<number | undefined> | number | undefined;
  doEmbed(options: { values: string[]; abortSignal?: AbortSignal }): PromiseLike<{ embeddings: number[][] }>;
}

/** A model that runs on this machine's CPU. It needs the optional peer `@huggingface/transformers`. */
export interface LocalModel {
  /** A folder that starts with `.` or is absolute, or a model on Hugging Face. It has onnx/model_quantized.onnx. */
  local: string;
  /** Where downloads are kept: vellum-agent/models in the user's cache folder. */
  cacheDir?: string;
  /** What the model wants before a query, such as "query: ". */
  queryPrefix?: string;
  /** What it wants before a memory. */
  textPrefix?: string;
}

/** Names the part of a user's memories that a conversation uses. The same input must always give the same name. */
export type NamespaceOf = (conversation: {
  readonly userId: string;
  readonly metadata: JsonObject;
}) => string;

export interface MemoryScope {
  /** The user's tenant; none by default. */
  tenantId?: string | null;
  /** What `namespace` is given, in place of a conversation's metadata. */
  metadata?: JsonObject;
}

export interface MemoryOptions {
  /** Keeps apart the memories of one `userId`, such as by project. Nothing crosses between two names. */
  namespace?: NamespaceOf;
  /** The most that one message gains, in estimated tokens: 1,000. With 0, only the tools recall. */
  maxTokens?: number;
  /** The most memories that one message gains: 10. */
  maxMemories?: number;
  /** Whether the model gets the remember, search and forget tools: true. */
  tools?: boolean;
  /** Adds ranking by meaning. `"local"` downloads a small English model. An `Embedder` is sent every memory and query. */
  embedder?: "local" | LocalModel | Embedder;
  /** How long a search waits for the embedder before it answers without: 500, or 5,000 for a local one. */
  embedTimeoutMs?: number;
  /** Roughly how much of the process's memory the indexes of idle users may hold: 128 MiB. */
  cacheBytes?: number;
  /** Roughly how much one user's index may hold, past which their oldest memories are left out: 1 GiB. */
  maxUserBytes?: number;
}

/** The methods work while exactly one open runtime has the plugin. */
export interface MemoryPlugin extends Plugin {
  /** The best matches, best first; 10 by default. */
  search(
    userId: string,
    query: string,
    options?: MemoryScope & { limit?: number; explain?: boolean },
  ): Promise<ScoredMemory[]>;
  /** Newest first; all by default. */
  list(userId: string, options?: MemoryScope & { limit?: number }): Promise<Memory[]>;
  /** Forgets for good, in every process. Gives how many of the ids were this user's memories. */
  forget(userId: string, ids: readonly string[], options?: MemoryScope): Promise<number>;
  /** Stores items in batches, reporting after each. Importing an item again adds nothing. It waits for their vectors. */
  import(
    userId: string,
    items: Iterable<ImportItem> | AsyncIterable<ImportItem>,
    options?: MemoryScope & { onProgress?: (progress: ImportProgress) => void },
  ): Promise<ImportProgress>;
}
