import type { IndexedMemory } from "./records.js";
import type { StringTable } from "./string-table.js";

/** What the memories of one batch share. */
interface Shared extends Pick<IndexedMemory, "conversationId" | "journalKey" | "tiedTo" | "bytes"> {
  readonly strings: StringTable;
}

/** Makes its strings only when they are read, which for most memories is never. */
export class LazyMemory implements IndexedMemory {
  /** Kept, since it is a key in maps. */
  #id: string | undefined;

  constructor(
    private readonly shared: Shared,
    /** Where its three strings start. */
    private readonly first: number,
    readonly speaker: string,
    readonly at: number,
  ) {}

  get conversationId(): string | null {
    return this.shared.conversationId;
  }
  get journalKey(): string | null {
    return this.shared.journalKey;
  }
  get tiedTo(): string | null {
    return this.shared.tiedTo;
  }
  get id(): string {
    this.#id ??= this.shared.strings.at(this.first);
    return this.#id;
  }
  get turnId(): string | null {
    return this.shared.strings.at(this.first + 1) || null;
  }
  get text(): string {
    return this.shared.strings.at(this.first + 2);
  }
  get bytes(): number {
    return this.shared.bytes;
  }
}
