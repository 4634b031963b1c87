import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ToolInfo } from "@vellumai/plugin-api";
import { isCredential } from "./credentials.js";
import { appliesTo, type FullRule, type Policy } from "./options.js";
import { fromHome, placeCatcher, readings } from "./patterns/paths.js";
import { Reach } from "./patterns/reach.js";
import { matchesWildcard } from "./patterns/wildcard.js";
import { covers, pathsOf, type Subject } from "./rules.js";

/** Whether an allow rule covers the call, and no argument reaches what the other rules keep from it. */
export async function isAllowed(policy: Policy, tool: ToolInfo, call: Subject): Promise<boolean> {
  const rules = rulesFor(policy, tool);
  if (rules.length === 0) return false;

  const kept = [...policy.deny, ...policy.ask].flatMap((rule) => {
    const binds = appliesTo(rule, tool.name) || appliesTo(rule, "read_file");
    return binds && !rule.command && !rule.input ? (rule.path ?? []) : [];
  });
  const isKept = placeCatcher(kept, call.root);
  // The file tools work on one file, or are told what to leave out. Any other may take a folder whole.
  if (kept.length > 0 && tool.plugin !== "workspace") {
    const reach = new Reach(call.root, isKept);
    const places = pathsOf(call).flatMap((path) => (path === null ? [] : readings(path, call.root)));
    if (places.some((place) => reach.holdsGuarded(place))) return false;
  }

  const isGuarded = (place: string): boolean =>
    isKept(place) || (policy.guardCredentials && isCredential(place) && existsSync(place));
  const reach = new Reach(call.root, isGuarded);
  return anyCovers(rules, call, (word) => reach.isHarmless(word));
}

/** Whether an allow rule names the call's very files, or its whole command, with no pattern. */
export function isSpelledOut(policy: Policy, tool: ToolInfo, call: Subject): Promise<boolean> {
  const place = (path: string): string => resolve(call.root, fromHome(path));
  const rules = rulesFor(policy, tool).filter(({ path, command }) =>
    path
      ? pathsOf(call).every((given) => given !== null && path.some((one) => place(one) === place(given)))
      : command,
  );
  const exact = rules.map((rule) => ({
    ...rule,
    command: rule.command?.filter((one) => !one.includes("*")),
  }));
  return anyCovers(exact, call, () => false);
}

function rulesFor({ allow }: Policy, { name }: ToolInfo): FullRule[] {
  return allow.filter(({ tool }) => tool?.some((pattern) => matchesWildcard(pattern, name)) ?? true);
}

async function anyCovers(
  rules: readonly FullRule[],
  call: Subject,
  mayPass: (word: string) => boolean,
): Promise<boolean> {
  for (const rule of rules) if (await covers(rule, call, mayPass)) return true;
  return false;
}
