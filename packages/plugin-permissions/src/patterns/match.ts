/** Whether a call falls under an ask or deny rule. `maybe` means that only running it would tell. */
export type Match = "yes" | "maybe" | "no";

export function anyOf(matches: readonly Match[]): Match {
  if (matches.includes("yes")) return "yes";
  return matches.includes("maybe") ? "maybe" : "no";
}

export function allOf(matches: readonly Match[]): Match {
  if (matches.includes("no")) return "no";
  return matches.includes("maybe") ? "maybe" : "yes";
}
