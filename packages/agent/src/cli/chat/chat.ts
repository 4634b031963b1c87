import type { Turn } from "@vellumai/runtime";
import { followTurn, statusAfter } from "../follow-turn.js";
import { Status } from "../status.js";
import { YES } from "../terminal/confirm.js";
import type { Keyboard } from "../terminal/keyboard.js";
import { note, reportError } from "../terminal/output.js";
import { localUser } from "../workspace/workspace.js";
import { askAbout } from "./approvals.js";
import { withAttachments } from "./attachments.js";
import { COMMANDS, help, showRecent } from "./commands.js";
import { promptFor } from "./mcp-prompts.js";
import { answerTo, asker, isQuestion } from "./mcp-questions.js";
import type { Session } from "./session.js";

/** Reads entries and answers them, one at a time. */
export class Chat {
  #hadFailure = false;

  constructor(
    private readonly session: Session,
    private readonly keyboard: Keyboard,
    private readonly stop: AbortSignal,
  ) {}

  /** Goes on until the input ends, and tells whether anything failed. */
  async run(): Promise<boolean> {
    await showRecent(this.session, this.keyboard);
    await this.#cancellable((signal) => this.#askAboutPending(signal));
    while (true) {
      const entry = await this.keyboard.read();
      if (entry === null) return this.#hadFailure;
      if (entry.trim() !== "") await this.#cancellable((signal) => this.#handle(entry, signal));
    }
  }

  async #handle(entry: string, signal: AbortSignal): Promise<void> {
    const { session, keyboard } = this;
    const [, word, argument = ""] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(entry) ?? [];
    if (word === undefined) return this.#send(entry, signal);
    const name = word.toLowerCase().replace(/^quit$/, "exit");
    const command = COMMANDS.find((known) => known.name === name);
    if (!command) {
      const found = await (await import("../workspace/skill-list.js")).skillsIn(session.invocation);
      if (found?.skills.some((skill) => skill.isUserInvocable && skill.name.toLowerCase() === name))
        return this.#send(entry, signal);
      throw new Error(`There is no command /${word}.\n${help()}`);
    }
    const before = session.conversationId;
    await command.run({ session, keyboard, signal }, argument.trim());
    if (session.conversationId !== before) await this.#askAboutPending(signal);
  }

  async #send(entry: string, signal: AbortSignal): Promise<void> {
    const { keyboard } = this;
    const { runtime, conversationId } = this.session;
    const confirm = async (question: string): Promise<boolean> => {
      if (!keyboard.isTerminal) note(`${question}(no, since nobody is at a terminal)`);
      return keyboard.isTerminal && YES.test((await keyboard.ask(question, signal))?.trim() ?? "");
    };
    // A server's text attaches no file.
    const fromServer = await promptFor(entry, this.session, asker(keyboard, signal));
    const prompt = fromServer ?? (await withAttachments(entry, this.session, confirm));
    signal.throwIfAborted();
    await this.#follow(runtime.send({ conversationId, prompt, whenBusy: "wait", signal }));
    await this.#askAboutPending(signal);
  }

  /** Approvals that name someone else are left waiting for them. */
  async #askAboutPending(signal: AbortSignal): Promise<void> {
    const { runtime, conversationId } = this.session;
    while (!signal.aborted) {
      const question = (await runtime.suspensions.list({ conversationId })).find(isQuestion);
      if (question) {
        const result = await answerTo(question, asker(this.keyboard, signal));
        if (signal.aborted) return void (await runtime.cancel(question.turnId));
        await this.#follow(runtime.suspensions.resolve(question.id, { result, by: localUser(), signal }));
        continue;
      }
      const pending = await runtime.approvals.list({ conversationId });
      const approval = pending.find(({ approver }) => approver === null || approver === localUser());
      if (!approval) {
        for (const { id, approver } of pending) note(`(${id} waits for ${approver})`);
        return;
      }

      const answer = await askAbout(approval, this.keyboard, signal);
      if (!answer) {
        if (!signal.aborted || this.stop.aborted) return;
        await runtime.cancel(approval.turnId);
        return note("\n(cancelled)");
      }
      await this.#follow(runtime.approvals.resolve(approval.id, { ...answer, by: localUser(), signal }));
    }
  }

  async #follow(turn: Turn): Promise<void> {
    const result = await followTurn(turn, this.keyboard.replyView());
    if (statusAfter(result) === Status.failed) this.#hadFailure = true;
  }

  /** Ctrl-C cancels the work, and neither that nor its failure ends the chat. */
  async #cancellable(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, this.stop]);
    const whenIdle = this.keyboard.onInterrupt;
    this.keyboard.onInterrupt = (): void => controller.abort();
    try {
      await work(signal);
    } catch (error) {
      this.#hadFailure = true;
      if (signal.aborted) note("(cancelled)");
      else reportError(error);
    } finally {
      this.keyboard.onInterrupt = whenIdle;
    }
  }
}
