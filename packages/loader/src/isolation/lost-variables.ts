import type { RunScope } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Loss } from "./protocol.js";

const MAX_NAMES = 10;

/** The variables in which a plugin keeps state that is not copied, and which process has each conversation's. */
export class LostVariables {
  readonly #losses = new Map<string, Loss>();
  readonly #served = new LRUCache<string, { process: symbol; runId: string }>({
    maxSize: 100_000,
    sizeCalculation: () => 1,
  });
  readonly #told = new WeakSet<RunScope>();

  add(name: string, loss: Loss): void {
    const key = String(name).slice(0, 100);
    if (this.#losses.get(key) !== "always" && this.#losses.size < MAX_NAMES) this.#losses.set(key, loss);
  }

  noteServed(scope: RunScope, process: symbol): void {
    if (this.#losses.size > 0)
      for (const key of keysOf(scope)) this.#served.set(key, { process, runId: scope.runId });
  }

  /** What the run misses in this process, if its conversation or user was last served by another. Given once. */
  missedBy(scope: RunScope, process: symbol): string[] {
    if (this.#losses.size === 0 || this.#told.has(scope)) return [];
    const [conversation, user] = keysOf(scope).map((key) => this.#served.get(key));
    const hasMoved = (last = conversation): boolean => last !== undefined && last.process !== process;
    if (!hasMoved() && !hasMoved(user)) return [];
    this.#told.add(scope);
    const isNewRun = hasMoved() && conversation?.runId !== scope.runId;
    return [...this.#losses].flatMap(([name, loss]) => (isNewRun || loss === "always" ? name : []));
  }
}

function keysOf({ tenantId, conversationId, userId }: RunScope): string[] {
  const conversation = `${tenantId}\0${conversationId}`;
  return userId ? [conversation, `${tenantId}\0\0${userId}`] : [conversation];
}
