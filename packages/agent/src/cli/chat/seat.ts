import type { Runtime } from "@vellumai/runtime";
import type { GlobalFlags, Invocation } from "../invocation.js";
import { startAgentFor } from "../local-agent.js";
import { configuredModels, toProfiles } from "../workspace/models.js";
import { openStore, type Workspace } from "../workspace/workspace.js";

/** What a chat is attached to. Another model or conversation starts the agent anew, as the flags would. */
export class Seat {
  #runtime: Runtime | undefined;
  #stop: () => Promise<void> = async () => {};

  constructor(
    private invocation: Invocation,
    readonly workspace: Workspace,
    public conversationId: string,
  ) {}

  get runtime(): Runtime {
    if (!this.#runtime) throw new Error("The agent is not running. Choose a model with /model, or leave.");
    return this.#runtime;
  }

  get flags(): GlobalFlags {
    return this.invocation.flags;
  }

  /** If the agent cannot start with the changes, it goes on as it was. */
  async start(changes: { flags?: GlobalFlags; conversationId?: string } = {}): Promise<void> {
    const { flags = this.flags, conversationId = this.conversationId } = changes;
    const wasRunning = this.#runtime !== undefined;
    if (wasRunning) await toProfiles(configuredModels(flags, this.workspace));
    try {
      await this.#restart({ ...this.invocation, flags }, conversationId);
    } catch (error) {
      if (wasRunning) await this.#restart(this.invocation, this.conversationId);
      throw error;
    }
  }

  async #restart(invocation: Invocation, conversationId: string): Promise<void> {
    this.#runtime = undefined;
    await this.#stop();
    this.#stop = invocation.lifetime.mark();
    const store = await openStore(invocation, this.workspace);
    this.#runtime = await startAgentFor(invocation, this.workspace, store, conversationId);
    this.invocation = invocation;
    this.conversationId = conversationId;
  }
}
