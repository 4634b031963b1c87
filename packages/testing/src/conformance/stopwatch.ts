const TICK_MS = 5;

/** Gives a function that stops it, and tells the time taken and the longest that the event loop stood still. */
export function stopwatch(): () => { ms: number; blockedMs: number } {
  const startedAt = performance.now();
  let tickedAt = startedAt;
  let blockedMs = 0;
  const tick = (): void => {
    const now = performance.now();
    blockedMs = Math.max(blockedMs, now - tickedAt);
    tickedAt = now;
  };
  const timer = setInterval(tick, TICK_MS);
  return () => {
    clearInterval(timer);
    tick();
    return { ms: tickedAt - startedAt, blockedMs };
  };
}
