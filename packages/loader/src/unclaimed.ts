/** The process that imported a plugin waits this long for a runtime to start it. */
export const UNCLAIMED_MS = 60_000;

type Named = { readonly name: string; readonly dir: string };

const releases = new Map<string, () => Promise<void>>();

const keyOf = ({ name, dir }: Named): string => JSON.stringify([name, dir]);

export function noteLoad(source: Named, release: () => Promise<void>): void {
  const key = keyOf(source);
  releases.set(key, release);
  setTimeout(() => releases.get(key) === release && releases.delete(key), UNCLAIMED_MS).unref();
}

/** Ends the last load's process unless a runtime took it, so that a load that fails at every turn piles none up. */
export async function releaseLastLoad(source: Named): Promise<void> {
  await releases.get(keyOf(source))?.();
}
