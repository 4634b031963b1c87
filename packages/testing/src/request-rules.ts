import type { ContentBlock, Message, ToolSpec } from "@vellumai/plugin-api";

const CALL_ID = /^[a-zA-Z0-9_-]{1,40}$/;
const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

/**
 * Why Anthropic or OpenAI would refuse this request; empty if neither would. It shares no code with the
 * runtime's repair, so that it can check it.
 */
export function requestProblems(messages: readonly Message[], tools: readonly ToolSpec[] = []): string[] {
  const problems: string[] = [];
  const seenIds = new Set<string>();
  let open: string[] = [];

  for (const [index, { role, content }] of messages.entries()) {
    const report = (problem: string): number => problems.push(`message ${index}: ${problem}`);
    const answered = content.flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : []));
    const calls = content.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));

    if (content.length === 0) report("it is empty");
    if (role === "assistant" && answered.length > 0) report("an assistant message holds a result");
    if (role === "user" && calls.length > 0) report("a user message holds a call");
    if (String(answered.toSorted()) !== String(open.toSorted())) {
      report(`the results [${answered}] do not match the calls [${open}]`);
    }
    if (content.slice(answered.length).some((block) => block.type === "tool_result")) {
      report("a result follows other content");
    }
    for (const id of calls) {
      if (!CALL_ID.test(id) || seenIds.has(id)) report(`the call id "${id}" is illegal or repeated`);
      seenIds.add(id);
    }
    content.flatMap(blockProblems).forEach(report);
    if (hasLoneSurrogate(content)) report("it holds half a character");
    open = calls;
  }

  if (messages.at(-1)?.role !== "user") problems.push("the request does not end with a user message");
  const names = tools.map((tool) => tool.name);
  if (new Set(names).size < names.length || !names.every((name) => TOOL_NAME.test(name))) {
    problems.push("a tool name is illegal or repeated");
  }
  return problems;
}

function blockProblems(block: ContentBlock): string[] {
  if (block.type === "text") return block.text.trim() === "" ? ["a text block is blank"] : [];
  if (block.type === "tool_use") {
    const isObject = typeof block.input === "object" && block.input !== null && !Array.isArray(block.input);
    return isObject && TOOL_NAME.test(block.name) ? [] : ["a call has an illegal name or arguments"];
  }
  if (block.type !== "tool_result") return [];
  const extra = block.contentBlocks ?? [];
  const isText = block.content.trim() !== "" && extra.every(({ type }) => type === "text");
  const own = block.is_error && !isText ? ["an error result is empty or holds media"] : [];
  return [...own, ...extra.flatMap(blockProblems)];
}

function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === "string") return !value.isWellFormed();
  return typeof value === "object" && value !== null && Object.entries(value).flat().some(hasLoneSurrogate);
}
