import type { ToolCall, ToolContext } from "@vellumai/plugin-api";
import { wrapped } from "../log/blocks.js";
import { isRecord } from "../log/plain.js";
import { compileTool, type Tool } from "./tool.js";
import type { ToolSearch } from "./tool-search.js";

/** The two tools that stand for all deferred ones, so that finding one never changes a request's tools. */
export const SEARCH_TOOL = "search_deferred_tools";
export const CALL_TOOL = "call_deferred_tool";

/** The call that the model meant: of the deferred tool itself, if it went through `CALL_TOOL`. */
export function meantCall({ id, name, input }: ToolCall): ToolCall {
  if (name !== CALL_TOOL || typeof input.name !== "string") return Object.freeze({ id, name, input });
  const { name: meant, input: nested, ...beside } = input;
  // Models also put the arguments beside the name.
  const given = isRecord(nested) ? { ...beside, ...nested } : beside;
  return Object.freeze({ id, name: meant, input: Object.freeze(given) });
}

const MAX_FOUND = 5;

/** The search and call tools, shown in place of deferred ones. Their specs never change, so the prompt cache holds. */
export function standInsFor(deferred: readonly Tool[], index: () => Promise<ToolSearch>): Tool[] {
  async function search({ query }: Record<string, unknown>, { revealTools }: ToolContext): Promise<string> {
    const offered = new Set(deferred.map(({ info }) => info.name));
    const words = (query as string).split(/[\s,]+/);
    const isNamed = (name: string): boolean =>
      words.includes(name) && (words.length === 1 || /[_-]/.test(name));
    const named = [...offered].filter(isNamed);
    const ranked = (await index())(query as string).filter((name) => offered.has(name));
    const found = [...new Set([...named, ...ranked])].slice(0, Math.max(MAX_FOUND, named.length));
    revealTools(found);
    return found.length > 0 ? `Found: ${found.join(", ")}.` : "No tool matches. Try other words.";
  }

  const searchTool = {
    name: SEARCH_TOOL,
    description:
      "Finds tools that you have but are not shown. Search before you say that you cannot do something. " +
      `Gives the definitions of the best matches, which you then call through ${CALL_TOOL}.`,
    input_schema: {
      properties: {
        query: {
          type: "string",
          description: "A few words for the action and its object, or a tool's exact name.",
        },
      },
      required: ["query"],
    },
    defaultRiskLevel: "low",
    readOnly: true,
    idempotent: true,
    execute: search,
  } as const;
  // It has no `execute`: a call that fits its schema is a call of the tool that it names.
  const callTool = {
    name: CALL_TOOL,
    description: `Calls a tool whose definition you were given in the conversation, as by ${SEARCH_TOOL}.`,
    input_schema: {
      properties: {
        name: { type: "string", description: "The tool's name." },
        input: {
          type: "object",
          additionalProperties: true,
          description: "Its arguments, as its input_schema asks.",
        },
      },
      required: ["name", "input"],
    },
    defaultRiskLevel: "low",
    readOnly: true,
  } as const;
  return [compileTool(searchTool, null), compileTool(callTool, null)];
}

/** Tells the model how to call these deferred tools. */
export function definitionsOf(tools: readonly Tool[]): string {
  const lines = tools.map(({ spec }) => JSON.stringify(spec));
  return wrapped("tool_definitions", `Call these through ${CALL_TOOL}:\n${lines.join("\n")}`);
}
