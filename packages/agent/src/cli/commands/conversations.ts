import type { ContentBlock } from "@vellumai/plugin-api";
import { AgentError, type Runtime } from "@vellumai/runtime";
import type { Invocation } from "../invocation.js";
import { openRecords, withTitles } from "../records.js";
import { Status } from "../status.js";
import { confirmed } from "../terminal/confirm.js";
import { localTime, note, plural, print, printJson, printList } from "../terminal/output.js";
import { excerpt } from "../terminal/printable.js";
import { describeCall, describeResult } from "../terminal/turn-view.js";

export async function list(invocation: Invocation<{ limit: number }>): Promise<void> {
  const { limit, json } = invocation.flags;
  const { conversations } = await openRecords(invocation);
  const found = await conversations.list({ limit: limit + 1 });
  const titled = await withTitles(conversations, found.slice(0, limit));
  printList(titled, { json, empty: "There are no conversations." }, (conversation) => {
    const { id, updatedAt, status, title } = conversation;
    return [excerpt(id, Infinity), localTime(updatedAt), status, title];
  });
  if (found.length > limit) note("(there are more; raise --limit)");
}

export async function show(invocation: Invocation, id: string): Promise<void> {
  const { conversations } = await openRecords(invocation);
  for (const entry of await conversations.transcript(id)) {
    const { role, content } = entry.message;
    if (invocation.flags.json) printJson(entry);
    else {
      const isResults = content.every((block) => block.type === "tool_result");
      if (!isResults) print(`${role}, ${localTime(entry.at)}`, "bold");
      for (const text of content.flatMap(describeBlock)) print(text.replace(/^/gm, "  "));
    }
  }
}

export { remove as delete };

async function remove(invocation: Invocation, ids: readonly string[]): Promise<void> {
  const { conversations } = await openForDeleting(invocation);
  for (const id of ids) {
    const found = await conversations.get(id);
    if (!found) {
      throw new AgentError(
        "conversation_not_found",
        `There is no conversation "${id}". Nothing was deleted.`,
      );
    }
    if (found.parentId !== null) {
      const message = `"${id}" is a subagent's conversation, which goes only with its parent, "${found.parentId}".`;
      throw new AgentError("conversation_forbidden", `${message} Nothing was deleted.`);
    }
  }
  for (const id of new Set(ids)) await conversations.delete(id);
  print(`Deleted ${plural(new Set(ids).size, "conversation")}.`);
}

export async function clear(invocation: Invocation<{ yes?: boolean }>): Promise<number | void> {
  if (!(await confirmed(invocation, "Erase every conversation for good?"))) return Status.failed;
  const { conversations } = await openForDeleting(invocation);
  print(`Deleted ${plural(await conversations.clear(), "conversation")}.`);
}

/** The file tools and the workspace's plugins hear of deletions, so that they can erase their own copies. */
async function openForDeleting(invocation: Invocation): Promise<Runtime> {
  const { workspacePlugins } = await import("../workspace/plugins.js");
  const { default: files } = await import("@vellumai/plugin-workspace");
  const own = await workspacePlugins(invocation.workspace);
  const isReplaced = own.some(({ name }) => name === "workspace");
  return openRecords(invocation, isReplaced ? own : [{ ...files(), tools: [] }, ...own]);
}

function describeBlock(block: ContentBlock): string[] {
  if (block.type === "text") return [block.text];
  if (block.type === "tool_use") return [describeCall(block)];
  if (block.type === "tool_result") return [describeResult(block.content, Boolean(block.is_error))];
  return block.type.endsWith("thinking") ? [] : [`[${block.type}]`];
}
