import { memo, type ReactNode } from "react";
import toElements, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Past these, parsing is slow and the page deep, so the text is shown as it is. */
const MAX_LENGTH = 30_000;
const DEEP_NESTING = /(?:> *|[*+-] +|\d+[.)] +){40}|[*_[]{200}/;

/** An image would tell its server that it was seen, and could carry data off in its address. */
const components: Components = {
  img: ({ alt, src }) => <code>{`[image${alt ? `: ${alt}` : ""}] ${src ?? ""}`}</code>,
  a: ({ href, children }) =>
    /^(https?|mailto):/i.test(href ?? "") ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" tabIndex={-1}>
        {children}
      </a>
    ) : (
      children
    ),
};

/** HTML in the text stays text. */
export const Markdown = memo(({ text }: { text: string }): ReactNode => {
  if (text.length > MAX_LENGTH || DEEP_NESTING.test(text)) return <p>{text}</p>;
  return (
    <div className="markdown">{toElements({ children: text, components, remarkPlugins: [remarkGfm] })}</div>
  );
});
