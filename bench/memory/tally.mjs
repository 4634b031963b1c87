export const percent = (shares) =>
  `${((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1)}%`;

/** As `map`, but each call waits for the one before. */
export async function inTurn(items, map) {
  const results = [];
  for (const [place, item] of items.entries()) results.push(await map(item, place, items));
  return results;
}
