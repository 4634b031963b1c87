import type { ReactNode, Ref } from "react";

interface Props {
  label: string;
  heading: ReactNode;
  onClose(): void;
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}

/** The pane under the waterfall, which shows one step or one replay. */
export function Detail({ label, heading, onClose, ref, children }: Props): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
    <section ref={ref} className="detail" aria-label={label} tabIndex={0}>
      <header>
        {heading}
        <button type="button" onClick={onClose}>
          Close
        </button>
      </header>
      {children}
    </section>
  );
}
