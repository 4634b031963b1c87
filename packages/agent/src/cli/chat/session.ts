import { randomUUID } from "node:crypto";
import type { Runtime } from "@vellumai/runtime";
import type { GlobalFlags, Invocation } from "../invocation.js";
import { type LocalAgent, startAgentFor } from "../local-agent.js";
import { configuredModels, toProfiles } from "../workspace/models.js";
import { openStore } from "../workspace/workspace.js";

/** What a chat is attached to. Another model or conversation starts the agent anew, as the flags would. */
export class Session {
  #agent: LocalAgent | undefined;
  #stop: () => Promise<void> = async () => {};

  constructor(
    public invocation: Invocation,
    public conversationId: string,
  ) {}

  get agent(): LocalAgent {
    if (!this.#agent) throw new Error("The agent is not running. Choose a model with /model, or leave.");
    return this.#agent;
  }

  get runtime(): Runtime {
    return this.agent.runtime;
  }

  /** If the agent cannot start with the changes, it goes on as it was. */
  async start(changes: { flags?: GlobalFlags; conversationId?: string } = {}): Promise<void> {
    const { flags = this.invocation.flags, conversationId = this.conversationId } = changes;
    const invocation = { ...this.invocation, flags };
    const wasRunning = this.#agent !== undefined;
    if (wasRunning) await toProfiles(configuredModels(invocation));
    try {
      await this.#restart(invocation, conversationId);
    } catch (error) {
      if (wasRunning) await this.#restart(this.invocation, this.conversationId);
      throw error;
    }
  }

  /** A new conversation runs here, even if the last one ran on workers. */
  async beginAnother(): Promise<void> {
    if (this.#agent?.usesWorkers) await this.start({ conversationId: randomUUID() });
    else this.conversationId = randomUUID();
  }

  async #restart(invocation: Invocation, conversationId: string): Promise<void> {
    this.#agent = undefined;
    await this.#stop();
    this.#stop = invocation.lifetime.mark();
    this.#agent = await startAgentFor(invocation, await openStore(invocation), conversationId);
    this.invocation = invocation;
    this.conversationId = conversationId;
  }
}
