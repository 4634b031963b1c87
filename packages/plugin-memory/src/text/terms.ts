// A term is a stem's 29-bit FNV-1a hash, so there is no dictionary to store or to erase.

export const HASH_SEED: number = 0x811c9dc5 | 0;

export function hashStep(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function hashOn(start: number, text: string, from = 0): number {
  let hash = start;
  for (let i = from; i < text.length; i++) hash = hashStep(hash, text.charCodeAt(i));
  return hash;
}

/** A term's lowest bit marks it as vague. */
export function finishTerm(hash: number, vague = false): number {
  return ((hash >>> 3) << 1) | Number(vague);
}

export function termOf(stem: string, vague = false): number {
  return finishTerm(hashOn(HASH_SEED, stem), vague);
}

export function isVague(term: number): boolean {
  return (term & 1) === 1;
}

const MAX_MEMOIZED = 50_000;

/** Keeps what `read` made of recent words. The keys are hashes, so no erased word stays. */
export function memoize<Result>(
  read: (word: string, languages: number) => Result,
): (word: string, languages?: number) => Result {
  const recent = new Map<number, Result>();
  return (word, languages = 0) => {
    const key = hashOn(hashStep(HASH_SEED, languages), word);
    let result = recent.get(key);
    if (result !== undefined) return result;
    if (recent.size >= MAX_MEMOIZED) recent.clear();
    result = read(word, languages);
    recent.set(key, result);
    return result;
  };
}
