import { note, table } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { localUser } from "../workspace/workspace.js";
import type { Ask } from "./mcp-questions.js";
import type { Session } from "./session.js";

async function promptsOf({ agent }: Session) {
  const servers = (await agent.mcp?.servers({ userId: localUser() })) ?? [];
  return servers.flatMap(({ name: server, prompts }) =>
    prompts.map((prompt) => ({ ...prompt, server, command: `/${server}:${prompt.name}` })),
  );
}

export async function showPrompts(session: Session): Promise<void> {
  const rows = (await promptsOf(session)).map(({ command, arguments: wanted = [], description = "" }) => [
    excerpt([command, ...wanted.map(({ name, required }) => (required ? name : `[${name}]`))].join(" "), 100),
    excerpt(description, 100),
  ]);
  note(rows.length > 0 ? table(rows) : "(no MCP server has prompts)", null);
}

/** The text for `/server:prompt words`, if there is one. Each word is one argument, and the last takes the rest. */
export async function promptFor(entry: string, session: Session, ask: Ask): Promise<string | undefined> {
  if (!/^\/\S+:/.test(entry)) return undefined;
  const prompt = (await promptsOf(session)).find(({ command }) => `${entry} `.startsWith(`${command} `));
  if (!prompt) return undefined;
  const words = entry.slice(prompt.command.length).trim().split(/ +/);
  const values: Record<string, string> = {};
  for (const [at, { name, required }] of (prompt.arguments ?? []).entries()) {
    const given = at + 1 === prompt.arguments?.length ? words.slice(at).join(" ") : words[at];
    const value = given || (required && (await ask(`${name}:`)));
    if (value) values[name] = value;
    else if (required) throw new Error(`The prompt needs ${name}.`);
  }
  return session.agent.mcp?.prompt(prompt.server, prompt.name, values, { userId: localUser() });
}
