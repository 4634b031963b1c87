import { randomUUID } from "node:crypto";
import { Chat } from "../chat/chat.js";
import { COMMANDS } from "../chat/commands.js";
import { Session } from "../chat/session.js";
import type { Invocation } from "../invocation.js";
import { Status } from "../status.js";
import type { Keyboard } from "../terminal/keyboard.js";
import { LineReader } from "../terminal/line-reader.js";
import { note, print } from "../terminal/output.js";
import { explainWaiting } from "../waiting-calls.js";
import { configuredModels, howToConfigure } from "../workspace/models.js";

export async function chat(invocation: Invocation<{ conversation?: string }>): Promise<number | void> {
  const { flags, lifetime, workspace } = invocation;
  const [active] = configuredModels(invocation).values();
  if (!active) {
    print(`${howToConfigure(workspace)}\n`);
    return (await import("./tour.js")).tour(invocation);
  }

  const session = new Session(invocation, flags.conversation ?? randomUUID());
  await session.start();
  const keyboard = await openKeyboard();
  void lifetime.stopped.then(() => keyboard.close());
  if (keyboard.isTerminal) note(`${active.model}, in ${process.cwd()}. /help lists the commands.`);
  const hadFailure = await new Chat(session, keyboard, lifetime.signal).run().finally(() => keyboard.leave());

  const { runtime, conversationId } = session;
  const approvals = await runtime.approvals.list({ conversationId });
  const suspensions = await runtime.suspensions.list({ conversationId });
  await explainWaiting({ approvals, suspensions }, session.invocation);
  if (await runtime.conversations.get(conversationId)) note(`(conversation ${conversationId})`);

  if (lifetime.signal.aborted) return lifetime.stopped;
  if (approvals.length + suspensions.length > 0) return Status.waiting;
  return hadFailure && !keyboard.isTerminal ? Status.failed : Status.ok;
}

async function openKeyboard(): Promise<Keyboard> {
  const { stdin, stdout, stderr, env } = process;
  if (!(stdin.isTTY && stdout.isTTY && stderr.isTTY) || env.TERM === "dumb") return new LineReader();
  return new (await import("../terminal/screen.js")).Screen(COMMANDS);
}
