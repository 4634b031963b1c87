import type { ContentBlock } from "@vellumai/plugin-api";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { clip, moment } from "../format.js";
import type { Row } from "../rows.js";
import { Markdown } from "./markdown.js";

const ROLES = {
  user: "User",
  assistant: "Assistant",
  tool: "Tool result",
  progress: "Tool running",
  compaction: "Compacted",
  ending: "Ended early",
  failure: "Turn failed",
  refusal: "Refused",
};
const LENGTHS = { prose: 20_000, data: 300, open: 200_000 };

interface Props {
  row: Row;
  /** Shows long blocks in full. */
  isOpen: boolean;
  isInTurn: boolean;
}

interface BlocksProps {
  blocks: readonly ContentBlock[] | undefined;
  isOpen?: boolean;
  isMarkdown?: boolean;
}

export const MessageRow = memo(
  ({ row, isOpen, isInTurn }: Props): ReactNode => (
    <article className={`message ${row.role}${isInTurn ? " in-turn" : ""}`}>
      <header>
        <strong>{ROLES[row.role]}</strong>
        {row.isHidden && <span className="badge">hidden prompt</span>}
        <span className="muted">{row.at === undefined ? "streaming" : moment(row.at)}</span>
      </header>
      <Blocks blocks={row.content} isOpen={isOpen} isMarkdown={row.role === "assistant"} />
    </article>
  ),
);

export function Blocks({ blocks = [], isOpen = false, isMarkdown = false }: BlocksProps): ReactNode {
  return createElement(Fragment, null, ...blocks.map((block) => draw(block, isOpen, isMarkdown)));
}

function draw(block: ContentBlock, isOpen: boolean, isMarkdown: boolean): ReactNode {
  const cut = (text: string, kind: keyof typeof LENGTHS): string =>
    clip(text, LENGTHS[isOpen ? "open" : kind]);
  switch (block.type) {
    case "text":
      return isMarkdown ? <Markdown text={cut(block.text, "prose")} /> : <p>{cut(block.text, "prose")}</p>;
    case "thinking":
      return <p className="thinking">{cut(block.thinking, "data")}</p>;
    case "tool_use":
      return (
        <pre className="call">
          <b>{block.name}</b> {cut(block.unparsedInput ?? JSON.stringify(block.input), "data")}
        </pre>
      );
    case "tool_result":
      return (
        <>
          {block.content && (
            <pre className={block.is_error ? "call failed" : "call"}>{cut(block.content, "data")}</pre>
          )}
          <Blocks blocks={block.contentBlocks} isOpen={isOpen} />
        </>
      );
    case "image":
    case "file": {
      const { source } = block;
      const name = source.filename ?? source.media_type;
      const isPicture = source.type === "base64" && /^image\/(png|jpeg|gif|webp)$/.test(source.media_type);
      if (isPicture) return <img alt={name} src={`data:${source.media_type};base64,${source.data}`} />;
      return <span className="badge">{name}</span>;
    }
    default:
      return <pre className="call">{cut(JSON.stringify(block), "data")}</pre>;
  }
}
