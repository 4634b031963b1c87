import { withTitles } from "../records.js";
import type { Keyboard } from "../terminal/keyboard.js";
import { localTime, note, table } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { textOf } from "../terminal/turn-view.js";
import { configuredModels } from "../workspace/models.js";
import { localUser } from "../workspace/workspace.js";
import { showPrompts } from "./mcp-prompts.js";
import type { Session } from "./session.js";

const RECENT_MESSAGES = 6;
const RECENT_CONVERSATIONS = 10;

interface CommandContext {
  readonly session: Session;
  readonly keyboard: Keyboard;
  readonly signal: AbortSignal;
}

interface ChatCommand {
  readonly name: string;
  readonly argumentHint?: string;
  readonly description: string;
  run(context: CommandContext, argument: string): Promise<void> | void;
}

export const COMMANDS: readonly ChatCommand[] = [
  {
    name: "model",
    argumentHint: "[profile or provider/id]",
    description: "show or change the model",
    run: model,
  },
  { name: "resume", argumentHint: "[id]", description: "go back to an earlier conversation", run: resume },
  {
    name: "new",
    description: "begin another conversation",
    run({ session }) {
      note(`(left conversation ${session.conversationId})`);
      return session.beginAnother();
    },
  },
  {
    name: "compact",
    argumentHint: "[instructions]",
    description: "summarise what the model is sent",
    async run({ session: { runtime, conversationId }, signal }, instructions) {
      const options = { instructions: instructions || undefined, signal };
      const exists = await runtime.conversations.get(conversationId);
      const didCompact = exists && (await runtime.conversations.compact(conversationId, options));
      note(didCompact ? "(compacted)" : "(nothing to compact yet)");
    },
  },
  {
    name: "skills",
    description: "list the skills, which /NAME loads",
    run: async ({ session }) => (await import("../workspace/skill-list.js")).showSkills(session.invocation),
  },
  {
    name: "prompts",
    description: "list MCP servers' prompts, to send as /server:prompt",
    run: ({ session }) => showPrompts(session),
  },
  { name: "help", description: "list these commands", run: () => note(help(), null) },
  { name: "exit", description: "leave, as Ctrl-D does", run: ({ keyboard }) => keyboard.close() },
];

export function help(): string {
  return `${table(COMMANDS.map(({ name, argumentHint = "", description }) => [`/${name} ${argumentHint}`, description]))}
@path attaches a file, and Tab completes it. Shift-Enter, Ctrl-J, or \\ and Enter, begins a new line.
Ctrl-C cancels the turn. To send text that looks like a command, start it with a space.`;
}

export async function showRecent({ runtime, conversationId }: Session, keyboard: Keyboard): Promise<void> {
  if (!keyboard.isTerminal || !(await runtime.conversations.get(conversationId))) return;
  const said: { role: string; text: string }[] = [];
  // Tool calls and results have no text, so a page may hold few messages to show.
  for (
    let limit = 4 * RECENT_MESSAGES, before: string | undefined;
    said.length <= RECENT_MESSAGES;
    limit *= 2
  ) {
    const page = await runtime.conversations.transcript(conversationId, { limit, before });
    const texts = page.map(({ message }) => ({ role: message.role, text: textOf(message.content) }));
    said.unshift(...texts.filter(({ text }) => text.trim() !== ""));
    if (page.length < limit) break;
    before = page[0]?.id;
  }
  if (said.length > RECENT_MESSAGES) note("(earlier messages are in `vellum-agent conversations show`)");
  const replies = keyboard.replyView();
  for (const { role, text } of said.slice(-RECENT_MESSAGES)) {
    replies.pause?.();
    if (role === "user") note(`\n> ${excerpt(text, 500)}`, "bold");
    else replies.settle(text, true);
  }
  replies.pause?.();
}

async function model({ session }: CommandContext, name: string): Promise<void> {
  const models = configuredModels(session.invocation);
  const [activeKey, active] = [...models][0] ?? [];
  const rows = [...models].map(([key, { model }]) => [key === activeKey ? "*" : " ", key, model]);
  if (name === "") return note(table(rows), null);
  if (name === activeKey) return note(`(the model is ${active?.model})`);
  const { model: _, baseUrl, apiKeyEnv, maxInputTokens, profile, ...others } = session.invocation.flags;
  // An address and a key belong to a provider, so only another of its models inherits them.
  const isSameProvider = name.split("/")[0] === active?.model.split("/")[0];
  const server = isSameProvider ? { baseUrl: active?.baseUrl, apiKeyEnv: active?.apiKeyEnv } : {};
  const isProfile = models.has(name) || !name.includes("/");
  await session.start({
    flags: { ...others, ...(isProfile ? { profile: name } : { model: name, ...server }) },
  });
  note(`(the model is now ${isProfile ? models.get(name)?.model : name})`);
}

async function resume(context: CommandContext, given: string): Promise<void> {
  const { session, keyboard } = context;
  const conversationId = given || (await choose(context));
  if (!conversationId) return;
  const found = await session.runtime.conversations.get(conversationId);
  if (found?.userId !== localUser()) throw new Error(`You have no conversation "${conversationId}".`);
  await session.start({ conversationId });
  note(`(conversation ${conversationId})`);
  await showRecent(session, keyboard);
}

async function choose({ session, keyboard, signal }: CommandContext): Promise<string | void> {
  const { conversations } = session.runtime;
  const recent = await conversations.list({ userId: localUser(), limit: RECENT_CONVERSATIONS + 1 });
  const others = recent.filter(({ id }) => id !== session.conversationId).slice(0, RECENT_CONVERSATIONS);
  if (others.length === 0) return note("(there is no other conversation)");
  const titled = await withTitles(conversations, others);
  const rows = titled.map(({ updatedAt, title }, index) => [`${index + 1}`, localTime(updatedAt), title]);
  note(table(rows), null);
  const answer = await keyboard.ask("Which number? ", signal);
  return others[Number(answer) - 1]?.id ?? note("(staying in this conversation)");
}
