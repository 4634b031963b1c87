import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { inheritMarks, type Mark, type MarkOf, type PlacedMark, placeMarks } from "./lineage.js";
import { factsOf, isSealedList, listFactsOf, mapBlocks, reseal, tokensOf, withBlocks } from "./message.js";
import { inheritQuote, isQuote } from "./quotes.js";
import { commonEnds } from "./seal.js";

/** The model history as all but the reducer have it. */
export type HistoryView = Readonly<Omit<ModelHistory, Mutator>>;
type Mutator = "mark" | "forgetRequest" | "append" | "replace" | "splice" | "fill";

/** What the model is sent, with totals that are kept up as it changes. */
export class ModelHistory {
  /** Stands for the conversation while it is in memory, and gives away nothing of it. */
  readonly key: object = Object.freeze({});
  tokens = 0;
  #list: Message[] = [];
  #view: readonly Message[] | undefined;
  /** Shared with the list that they came from, so never added to. */
  #olderCallIds: ReadonlySet<string> | undefined;
  readonly #newerCallIds = new Set<string>();
  readonly #marks = new WeakMap<ContentBlock, Mark>();
  /** The blocks whose mark lasts only for the turn. */
  readonly #request = new Set<ContentBlock>();

  /** A frozen snapshot, the same one until the next change. */
  get messages(): readonly Message[] {
    this.#view ??= Object.freeze(this.#list.slice());
    return this.#view;
  }

  get length(): number {
    return this.#list.length;
  }

  get last(): Message | undefined {
    return this.#list.at(-1);
  }

  /** Whether this id has been used since the history was last replaced, even by a call since removed. */
  hasCall(id: string): boolean {
    return this.#olderCallIds?.has(id) || this.#newerCallIds.has(id);
  }

  readonly markOf: MarkOf = (block) => (this.#request.has(block) ? "request" : this.#marks.get(block));

  mark(block: ContentBlock, mark: Mark): void {
    if (mark === "request") this.#request.add(block);
    else this.#marks.set(block, mark);
  }

  /** Whether the turn's message is still here. */
  get hasRequest(): boolean {
    return this.#list.some(({ content }) => content.some((block) => this.#request.has(block)));
  }

  forgetRequest(): void {
    this.#request.clear();
  }

  append(message: Message): void {
    this.#list.push(message);
    this.#view = undefined;
    const { tokens, callIds } = factsOf(message);
    this.tokens += tokens;
    for (const id of callIds) this.#newerCallIds.add(id);
  }

  replace(messages: readonly Message[], marks: readonly PlacedMark[]): void {
    const sealed = isSealedList(messages) ? messages : Object.freeze([...messages].map(reseal));
    const { tokens, callIds } = listFactsOf(sealed);
    this.#list = [...sealed];
    this.#view = sealed;
    this.#olderCallIds = callIds;
    this.#newerCallIds.clear();
    this.tokens = tokens;
    this.#applyMarks(this.#list, marks);
  }

  splice({ start, deleteCount, insert, marks }: Splice): void {
    const added = insert.map((item) =>
      typeof item === "number" ? (this.#list[item] as Message) : reseal(item),
    );
    const rest = this.#list.splice(start);
    this.tokens -= tokensOf(rest);
    this.#view = undefined;
    for (const message of added.concat(rest.slice(deleteCount))) this.append(message);
    this.#applyMarks(added, marks);
  }

  /** Gives stored quotes their text. This is not logged as an edit, since the model has always seen that text. */
  fill(wholes: ReadonlyMap<ContentBlock, ContentBlock>): void {
    this.#list = mapBlocks(this.#list, (block) => wholes.get(block) ?? block);
    this.#view = undefined;
    for (const [stored, whole] of wholes) {
      const mark = this.markOf(stored);
      if (mark) this.mark(whole, mark);
    }
  }

  #applyMarks(messages: readonly Message[], marks: readonly PlacedMark[]): void {
    for (const [at, position, mark] of marks) {
      this.mark(messages[at]?.content[position] as ContentBlock, mark);
    }
  }
}

/** One edit of a list of messages. */
export interface Splice {
  readonly start: number;
  readonly deleteCount: number;
  /** A number stands for the message that was at that index. */
  readonly insert: readonly (Message | number)[];
  /** By position in `insert`. */
  readonly marks: readonly PlacedMark[];
}

/** The smallest record of how the history became `after`, or null if it did not change. */
export function spliceBetween(
  { messages: before, markOf }: HistoryView,
  after: readonly Message[],
): Splice | null {
  const { head, tail } = commonEnds(after, before);
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  if (removed.length === 0 && added.length === 0) return null;

  const indexes = new Map(removed.map((message, offset) => [message, head + offset]));
  const kept = new Set(added);
  const replaced = removed.filter((message) => !kept.has(message));
  const changed = added.map((message) => indexes.get(message) ?? message);
  const fresh = changed.filter((message) => typeof message !== "number");
  const inherited = inheritMarks(replaced, fresh, markOf);

  // Marks go by identity, and a new block may be one that also stands elsewhere in the history.
  const known = new Set(replaced.flatMap(({ content }) => content));
  const quotes = [...known].filter(isQuote);
  const own = (block: ContentBlock): ContentBlock =>
    known.has(block) ? block : Object.freeze({ ...inheritQuote(block, quotes) });
  const insert = changed.map((message) =>
    typeof message === "number" ? message : (withBlocks(message, message.content.map(own))[0] ?? message),
  );
  // A quote names its own source, so it is never taken for an ordinary block of the conversation.
  const marks = placeMarks(changed, (block) =>
    block.type === "text" && isQuote(inheritQuote(block, quotes)) ? "injected" : inherited(block),
  );
  return { start: head, deleteCount: removed.length, insert, marks };
}
