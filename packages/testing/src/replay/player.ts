import type {
  ContentBlock,
  HookName,
  JsonObject,
  ToolCall,
  ToolContext,
  ToolOutput,
} from "@vellumai/plugin-api";
import type { Patch, Position, TapeEntry } from "@vellumai/plugin-tape";
import { ProviderError, type ProviderReply, type Store } from "@vellumai/runtime";
import { type Mask, maskedJson } from "./mask.js";
import { type EntryOf, ofType, type TapedTurn } from "./turns.js";

/** Gives out one turn's recorded inputs, each once. */
export class Player {
  /** Why the run could not go on, once it has asked for something that the tape lacks. */
  departure: string | null = null;
  readonly #used = new Set<TapeEntry>();
  /** For each thread, its last model call that has been given out. */
  readonly #reached = new Map<string, number>();

  constructor(
    readonly turn: TapedTurn,
    private readonly mask: Mask,
    private readonly stop: () => void,
  ) {}

  reply({ thread, callSite }: Position): ProviderReply {
    const entry = this.#take("model", thread, (call) => call.callSite === callSite);
    if (!entry) this.#leave(`it calls the model (${callSite}) more often than the tape did`);
    const index = this.turn.entries.indexOf(entry);
    this.#reached.set(thread, index);
    const { reply, error } = entry;
    if (!reply)
      throw error?.kind ? new ProviderError(error.message, { kind: error.kind }) : new Error(error?.message);
    const [settled] = ofType(this.#after(thread, index), "reply");
    return { ...reply, content: withIdsOf(settled?.content ?? [], reply.content ?? []) } as ProviderReply;
  }

  /** Gives the tool's result, and repeats what it stored. */
  async result(
    { thread }: Position,
    call: ToolCall,
    context: ToolContext,
    store: Store,
  ): Promise<ToolOutput> {
    const describe = ({ name, input }: ToolCall): string => maskedJson([name, input], this.mask);
    const entry = this.#take("tool", thread, (taped) => describe(taped.call) === describe(call));
    if (!entry)
      this.#leave(
        `it would run ${call.name} ${JSON.stringify(call.input)}, and the tape has no result for that`,
      );
    for (const { plugin, writes } of entry.stored ?? []) {
      // Versions and ties are those of another store, and the turn has a new id.
      const batch = JSON.stringify(writes.map(({ key, value }) => ({ key, value })));
      await store.values.write(
        plugin,
        JSON.parse(thread ? batch : batch.replaceAll(entry.turnId, context.scope.turnId)),
      );
    }
    if ("spawn" in entry.output) return context.spawn(entry.output.spawn);
    const { result, reveals, isKept } = entry.output;
    context.revealTools(reveals);
    if (isKept) context.keepResult();
    const source = entry.output.quoteOf ?? this.#quoteSource(entry.call.id);
    if (source) context.quoteResult(source);
    return result;
  }

  /** An older tape has it only in the requests that follow the call. */
  #quoteSource(toolUseId: string): JsonObject | undefined {
    return ofType(this.turn.entries, "model")
      .flatMap(({ request }) => request.messages.at(-1)?.content ?? [])
      .filter((block) => block.type === "tool_result")
      .find((block) => block.tool_use_id === toolUseId)?.quoteOf;
  }

  /** What a plugin that is played from the tape did at this point. */
  edit({ thread }: Position, plugin: string, hook: HookName, toolUseId: string | undefined): Patch {
    const near = this.#after(thread, this.#reached.get(thread) ?? -1);
    const isHere = (edit: EntryOf<"edit">): boolean =>
      toolUseId ? edit.toolUseId === toolUseId : near.includes(edit);
    return (
      this.#take("edit", thread, (edit) => edit.plugin === plugin && edit.hook === hook && isHere(edit))
        ?.patch ?? []
    );
  }

  /** The answer that this call's approval got. Undefined if it was left waiting. */
  answer(call: ToolCall): EntryOf<"answer">["answer"] | undefined {
    const asked = ofType(this.turn.entries, "verdict").filter(
      (entry) => entry.approval && entry.call.id === call.id,
    );
    if (asked.length === 0)
      this.departure ??= `it waits for an approval of ${call.name} that the tape did not ask for`;
    return this.#take("answer", "", ({ approvalId }) =>
      asked.some(({ approval }) => approval?.id === approvalId),
    )?.answer;
  }

  /** Whether the tool's own `needsApproval` said yes. */
  neededApproval(toolUseId: string): boolean {
    return ofType(this.turn.entries, "verdict").some(
      ({ call, approval }) =>
        call.id === toolUseId && approval?.reason.includes(`${call.name} needs approval.`),
    );
  }

  /** The thread's entries between that one and its next model call. */
  #after(thread: string, index: number): TapeEntry[] {
    const rest = this.turn.entries.slice(index + 1).filter((entry) => entry.thread === thread);
    const end = rest.findIndex(({ type }) => type === "model");
    return end === -1 ? rest : rest.slice(0, end);
  }

  #take<Type extends TapeEntry["type"]>(
    type: Type,
    thread: string,
    fits: (entry: EntryOf<Type>) => boolean,
  ): EntryOf<Type> | undefined {
    const entry = ofType(this.turn.entries, type, thread).find(
      (found) => !this.#used.has(found) && fits(found),
    );
    if (entry) this.#used.add(entry);
    return entry;
  }

  #leave(reason: string): never {
    this.departure ??= reason;
    this.stop();
    throw new Error(`The run left the tape: ${reason}.`);
  }
}

/** The runtime gives a random id to a call whose own is repeated or illegal. The tape knows it by that one. */
function withIdsOf(settled: readonly ContentBlock[], raw: readonly ContentBlock[]): readonly ContentBlock[] {
  const ids = settled.flatMap((block) => (block.type === "tool_use" ? block.id : []));
  if (ids.length !== raw.filter(({ type }) => type === "tool_use").length) return raw;
  return raw.map((block) => (block.type === "tool_use" ? { ...block, id: ids.shift() as string } : block));
}
