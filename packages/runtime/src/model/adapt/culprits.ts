import type { ContentBlock, Message, ToolSpec } from "@vellumai/plugin-api";
import { digest } from "../../log/ids.js";
import type { Transmission } from "../caller.js";
import { isMedia, mediaInWords } from "./messages.js";
import { mapDeep, once, withMessages, withRequest } from "./outgoing.js";
import { isUnusual, withBasicSchema, withSchemaInWords } from "./schemas.js";

// A server often refuses one block or one tool, and would take others like it. These are remembered by their
// digests, so that a lesson holds after a conversation is read again from the store.

/** A change to try, and the lessons that are learned if it works. */
export interface Candidate {
  readonly name: string;
  readonly lessons: readonly string[];
  /** True if the refusal points to it. */
  readonly isHinted: boolean;
}

const MEDIA = /image|media|\bfiles?\b|document|\bpdf\b|base64|audio|video/i;
const TOO_MANY = /too many|many-image|at most|(maximum|more than|up to) (of )?\d+ (image|pdf|page|document)/i;
const VENDOR_DATA =
  /encrypted|\b(rs|msg|fc|srvtoolu)_|thought.?signature|reasoning_details|extra_content|citation|server_tool/i;
const SCHEMA = /schema|parameters|function_?declarations|\btools[.[]|grammar|invalid argument/i;
const MAX_SINGLE_MEDIA = 3;

const digestOf = once((value: ContentBlock | ToolSpec) => digest(JSON.stringify(value)));
const basic = once(withBasicSchema);
const inWords = once(withSchemaInWords);

/** The blocks that could be left out, those inside results included. */
const suspectsIn = once(({ content }: Message) =>
  content
    .flatMap((block) => (block.type === "tool_result" ? (block.contentBlocks ?? []) : block))
    .filter((block) => isMedia(block) || block.providerMetadata),
);

function lessonFor(block: ContentBlock, conversationId: string): string {
  return `block ${conversationId} ${digestOf(block)}`;
}

/** The request without the blocks, and with plainer forms of the tools, that have been refused. */
export function withoutCulprits(
  transmission: Transmission,
  conversationId: string,
  knows: (lesson: string) => boolean,
): Transmission {
  const { messages, tools } = transmission.request;
  const isRefused = (block: ContentBlock): boolean =>
    (isMedia(block) || block.providerMetadata !== undefined) && knows(lessonFor(block, conversationId));
  const kept = messages.flatMap((message) =>
    suspectsIn(message).some(isRefused)
      ? mapDeep(message, (block) => (isRefused(block) ? plainer(block) : block))
      : message,
  );
  const plain = tools.map((tool) =>
    knows(`words ${digestOf(tool)}`) ? inWords(tool) : knows(`basic ${digestOf(tool)}`) ? basic(tool) : tool,
  );
  const result = withMessages(transmission, kept);
  return plain.every((tool, index) => tool === tools[index])
    ? result
    : withRequest(result, { tools: Object.freeze(plain) });
}

function plainer(block: ContentBlock): ContentBlock | null {
  if (isMedia(block)) return mediaInWords(block);
  const { providerMetadata: _, ...rest } = block;
  return block.type === "text" || block.type === "tool_use" ? Object.freeze(rest as ContentBlock) : null;
}

/** From the narrowest to the widest. */
export function culpritCandidates(
  { request }: Transmission,
  conversationId: string,
  refusal: string,
): Candidate[] {
  const ofBlocks = (name: string, hint: RegExp, blocks: ContentBlock[]): Candidate => ({
    name,
    lessons: blocks.map((block) => lessonFor(block, conversationId)),
    isHinted: hint.test(refusal),
  });
  const suspects = request.messages.flatMap(suspectsIn);
  const media = suspects.filter(isMedia);
  const newest = request.messages
    .map((message) => suspectsIn(message).filter(isMedia))
    .findLast(({ length }) => length > 0);
  const singles = TOO_MANY.test(refusal)
    ? []
    : media
        .slice(-MAX_SINGLE_MEDIA)
        .reverse()
        .map((block) => [block]);
  const groups = [...singles, media.slice(0, media.length - (newest?.length ?? 0)), media];

  const ofTools = (level: string, tools: readonly ToolSpec[]): Candidate => ({
    name: "tool_schema",
    lessons: tools.map((tool) => `${level} ${digestOf(tool)}`),
    isHinted: SCHEMA.test(refusal),
  });
  const named = toolsNamedIn(refusal, request.tools);
  const hasExtras = (tool: ToolSpec): boolean => basic(tool) !== tool;

  return [
    ofBlocks(
      "vendor_data",
      VENDOR_DATA,
      suspects.filter((block) => !isMedia(block)),
    ),
    ofTools("basic", named.filter(hasExtras)),
    ofTools("words", named),
    ...groups.map((blocks) => ofBlocks("media", MEDIA, blocks)),
    ofTools("basic", request.tools.filter(isUnusual)),
    ofTools("basic", SCHEMA.test(refusal) ? request.tools.filter(hasExtras) : []),
  ];
}

/** By name, or by position among the tools as providers send them, which is in order of name. */
function toolsNamedIn(refusal: string, tools: readonly ToolSpec[]): ToolSpec[] {
  if (!SCHEMA.test(refusal)) return [];
  const words = new Set(refusal.match(/(?<=['"`]|(?:function|tool):? )[\w-]+/gi));
  const named = tools.filter(({ name }) => words.has(name));
  if (named.length > 0) return named;
  const positions = [
    ...refusal.matchAll(/(?:function_?declarations|tools(?!\[0\]\.function_?decl))[.[",]+(\d+)/gi),
  ].map(([, at]) => Number(at));
  return tools
    .toSorted((left, right) => (left.name < right.name ? -1 : 1))
    .filter((_, index) => positions.includes(index));
}
