import { randomUUID } from "node:crypto";
import type { Approval } from "@vellumai/plugin-api";
import type { ResolveOptions, Runtime, Turn } from "@vellumai/runtime";
import { followTurn, statusAfter } from "./follow-turn.js";
import { Status } from "./status.js";
import { showApproval } from "./terminal/approval-view.js";
import type { LineReader } from "./terminal/line-reader.js";
import { note, reportError } from "./terminal/output.js";
import { revealed } from "./terminal/printable.js";
import { localUser } from "./workspace/workspace.js";

const EXIT = /^\/(exit|quit)\s*$/i;
const HELP = `/compact [instructions]  summarise what the model is sent; the transcript stays whole
/new                     begin another conversation
/exit                    leave, as Ctrl-D does
Ctrl-C cancels the turn. To send text that looks like a command, start it with a space.`;

/** Reads entries and answers them, one at a time. */
export class Chat {
  #hadFailure = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly reader: LineReader,
    private readonly stop: AbortSignal,
    public conversationId: string = randomUUID(),
  ) {}

  /** Goes on until the input ends, and tells whether anything failed. */
  async run(): Promise<boolean> {
    await this.#cancellable((signal) => this.#askAboutPending(signal));
    while (true) {
      const entry = await this.reader.read("> ");
      if (entry === null || EXIT.test(entry)) return this.#hadFailure;
      if (entry.trim() !== "") await this.#cancellable((signal) => this.#handle(entry, signal));
    }
  }

  async #handle(entry: string, signal: AbortSignal): Promise<void> {
    const { runtime, conversationId } = this;
    const [, command, rest] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(entry) ?? [];
    switch (command?.toLowerCase()) {
      case undefined:
        await this.#follow(runtime.send({ conversationId, prompt: entry, whenBusy: "wait", signal }));
        return this.#askAboutPending(signal);
      case "compact": {
        const options = { instructions: rest?.trim() || undefined, signal };
        const exists = await runtime.conversations.get(conversationId);
        const didCompact = exists && (await runtime.conversations.compact(conversationId, options));
        return note(didCompact ? "(compacted)" : "(nothing to compact yet)");
      }
      case "new":
        this.conversationId = randomUUID();
        return note(`(left conversation ${conversationId})`);
      case "help":
        return note(HELP, null);
      default:
        throw new Error(`There is no command /${command}.\n${HELP}`);
    }
  }

  /** Approvals that name someone else are left waiting for them. */
  async #askAboutPending(signal: AbortSignal): Promise<void> {
    const { runtime, conversationId } = this;
    while (!signal.aborted) {
      const pending = await runtime.approvals.list({ conversationId });
      const approval = pending.find(({ approver }) => approver === null || approver === localUser());
      if (!approval) {
        for (const { id, approver } of pending) note(`(${id} waits for ${approver})`);
        return;
      }

      const answer = await this.#ask(approval, signal);
      if (!answer) {
        if (!signal.aborted || this.stop.aborted) return;
        await runtime.cancel(approval.turnId);
        return note("\n(cancelled)");
      }
      await this.#follow(runtime.approvals.resolve(approval.id, { ...answer, by: localUser(), signal }));
    }
  }

  async #ask(approval: Approval, signal: AbortSignal): Promise<ResolveOptions | null> {
    await showApproval(approval, process.cwd(), (line, style) => note(line, style ?? null));
    if (approval.scope) note(`("always" allows ${revealed(approval.scope)} in this conversation)`);
    while (true) {
      const entry = await this.reader.ask("Run it? [y]es, [n]o, [a]lways, or what to do instead: ", signal);
      const answer = entry?.trim();
      if (answer === undefined) return null;
      if (EXIT.test(answer)) {
        this.reader.close();
        return null;
      }
      if (/^y(es)?$/i.test(answer)) return { approve: true };
      if (/^a(lways)?$/i.test(answer)) return { approve: true, remember: true };
      if (/^no?$/i.test(answer)) return { approve: false };
      if (answer !== "") return { approve: false, message: answer };
    }
  }

  async #follow(turn: Turn): Promise<void> {
    if (statusAfter(await followTurn(turn)) === Status.failed) this.#hadFailure = true;
  }

  /** Ctrl-C cancels the work, and neither that nor its failure ends the chat. */
  async #cancellable(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, this.stop]);
    const whenIdle = this.reader.onInterrupt;
    this.reader.onInterrupt = (): void => controller.abort();
    try {
      await work(signal);
    } catch (error) {
      this.#hadFailure = true;
      if (signal.aborted) note("(cancelled)");
      else reportError(error);
    } finally {
      this.reader.onInterrupt = whenIdle;
    }
  }
}
