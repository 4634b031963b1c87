import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useId, useLayoutEffect, useRef } from "react";

interface Props<Item> {
  label: string;
  className: string;
  items: readonly Item[];
  /** The key of the selected item. */
  selected: string | null;
  onSelect(item: Item): void;
  rowHeight: number;
  /** Starts at the end, and stays there as items arrive until the reader scrolls away. */
  followsEnd?: boolean;
  children(item: Item, isSelected: boolean): ReactNode;
}

const PAGE = 10;

/** A list of any length that is one tab stop, moves with the arrow keys and draws only what is in view. */
export function Listbox<Item extends { key: string }>(props: Props<Item>): ReactNode {
  const { label, className, items, selected, onSelect, rowHeight, followsEnd = false, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(followsEnd);
  const firstKey = useRef<string>(undefined);
  const lastTop = useRef(0);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    overscan: 8,
  });
  const index = selected === null ? -1 : items.findLastIndex(({ key }) => key === selected);
  const selectedIndex = useRef(index);
  selectedIndex.current = index;
  const height = virtualizer.getTotalSize();

  // An item that others merely push along is not followed.
  useLayoutEffect(() => {
    if (index < 0) return;
    isAtEnd.current = false;
    virtualizer.scrollToIndex(index);
  }, [selected, index < 0]);

  // Items that arrive above those in view leave them where they are.
  useLayoutEffect(() => {
    const list = scroller.current as HTMLDivElement;
    const added = items.findIndex(({ key }) => key === firstKey.current);
    if (added > 0 && list.scrollTop > 0) list.scrollTop += added * rowHeight;
    firstKey.current = items[0]?.key;
  }, [items, rowHeight]);

  useLayoutEffect(() => {
    if (followsEnd && selected === null) isAtEnd.current = true;
  }, [followsEnd, selected]);

  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo({ top: height });
  });

  useLayoutEffect(() => {
    const list = scroller.current as HTMLDivElement;
    // A pane that opens beside the list must not push its end, or the selected item, out of view.
    const observer = new ResizeObserver(() => {
      if (isAtEnd.current) list.scrollTo({ top: list.scrollHeight });
      else if (!followsEnd && selectedIndex.current >= 0) virtualizer.scrollToIndex(selectedIndex.current);
    });
    observer.observe(list);
    return () => observer.disconnect();
  }, [followsEnd, virtualizer]);

  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current as HTMLDivElement;
    if (scrollHeight - scrollTop - clientHeight < 4) isAtEnd.current = followsEnd;
    else if (scrollTop < lastTop.current) isAtEnd.current = false;
    lastTop.current = scrollTop;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const from = index < 0 && followsEnd ? items.length : index;
    const targets: Record<string, number> = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + PAGE,
      PageUp: from - PAGE,
      Home: 0,
      End: items.length,
    };
    const target = targets[event.key];
    const item = target === undefined ? undefined : items[Math.max(0, Math.min(items.length - 1, target))];
    if (!item) return;
    event.preventDefault();
    onSelect(item);
  }

  return (
    <div
      ref={scroller}
      className={`listbox ${className}`}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={index < 0 ? undefined : `${id}${index}`}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div style={{ height }}>
        {virtualizer.getVirtualItems().map((row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus
          <div
            key={row.key}
            ref={virtualizer.measureElement}
            id={`${id}${row.index}`}
            role="option"
            aria-selected={row.index === index}
            aria-posinset={row.index + 1}
            aria-setsize={items.length}
            data-index={row.index}
            style={{ transform: `translateY(${row.start}px)` }}
            onClick={() => onSelect(items[row.index] as Item)}
          >
            {children(items[row.index] as Item, row.index === index)}
          </div>
        ))}
      </div>
    </div>
  );
}
