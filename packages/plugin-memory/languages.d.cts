type Language =
  | "german"
  | "french"
  | "spanish"
  | "portuguese"
  | "italian"
  | "dutch"
  | "swedish"
  | "norwegian"
  | "danish"
  | "finnish"
  | "turkish"
  | "russian"
  | "greek"
  | "arabic";

export const stemmers: Record<Language, () => (word: string) => string>;
export const stopWords: Record<Language, () => string[]>;
