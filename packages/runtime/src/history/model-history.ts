import type { ContentBlock, Message } from "@vellumai/plugin-api";
import type { Mark, PlacedMark } from "./entries.js";
import { factsOf, reseal, tokensOf } from "./message.js";
import type { Splice } from "./splice.js";

/** What the model is sent, with totals that are kept up as it changes. */
export class ModelHistory {
  tokens = 0;
  #list: Message[] = [];
  #view: readonly Message[] | undefined;
  #callIds: Set<string> | undefined;
  readonly #injected = new WeakSet<ContentBlock>();
  #request = new Set<ContentBlock>();

  /** A frozen snapshot, the same one until the next change. */
  get messages(): readonly Message[] {
    this.#view ??= Object.freeze(this.#list.slice());
    return this.#view;
  }

  get length(): number {
    return this.#list.length;
  }

  get last(): Message | undefined {
    return this.#list[this.#list.length - 1];
  }

  /** Every call id in use. */
  get callIds(): ReadonlySet<string> {
    if (!this.#callIds) {
      this.#callIds = new Set();
      for (const message of this.#list) this.#noteCalls(message);
    }
    return this.#callIds;
  }

  readonly markOf = (block: ContentBlock): Mark | undefined => {
    if (this.#request.has(block)) return "request";
    return this.#injected.has(block) ? "injected" : undefined;
  };

  mark(block: ContentBlock, mark: Mark): void {
    (mark === "request" ? this.#request : this.#injected).add(block);
  }

  forgetRequest(): void {
    this.#request = new Set();
  }

  append(message: Message): void {
    this.#list.push(message);
    this.#view = undefined;
    this.tokens += factsOf(message).tokens;
    this.#noteCalls(message);
  }

  replace(messages: readonly Message[], marks: readonly PlacedMark[]): void {
    this.#list = [...messages];
    for (let index = 0; index < messages.length; index++)
      this.#list[index] = reseal(this.#list[index] as Message);
    this.#view = undefined;
    this.#callIds = undefined;
    this.tokens = tokensOf(this.#list);
    this.#applyMarks(this.#list, marks);
  }

  splice({ start, deleteCount, insert, marks }: Splice): void {
    const added = insert.map((item) =>
      typeof item === "number" ? (this.#list[item] as Message) : reseal(item),
    );
    const rest = this.#list.splice(start);
    this.tokens -= tokensOf(rest);
    this.#view = undefined;
    if (rest.some((message) => factsOf(message).callIds.length > 0)) this.#callIds = undefined;
    for (const message of added.concat(rest.slice(deleteCount))) this.append(message);
    this.#applyMarks(added, marks);
  }

  #noteCalls(message: Message): void {
    const { callIds } = factsOf(message);
    for (let index = 0; index < callIds.length; index++) this.#callIds?.add(callIds[index] as string);
  }

  #applyMarks(messages: readonly Message[], marks: readonly PlacedMark[]): void {
    for (const [at, position, mark] of marks)
      this.mark(messages[at]?.content[position] as ContentBlock, mark);
  }
}
