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
