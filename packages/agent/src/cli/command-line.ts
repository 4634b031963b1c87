import type { Invocation } from "./invocation.js";

/** A command for the person to paste into a shell. */
export function commandLine(words: readonly string[], invocation: Invocation): string {
  return `  vellum-agent ${[...words, ...flagsToRepeat(invocation)].map(quoted).join(" ")}`;
}

/** What the answering process needs to be the same agent. A database URL may hold a password, and is left out. */
function flagsToRepeat({ flags, workspace: { dir, sources } }: Invocation): string[] {
  const values = {
    "--workspace": flags.workspace && dir,
    "--database": flags.database && "DATABASE_URL",
    "--model": flags.model,
    "--base-url": flags.baseUrl,
    "--api-key-env": flags.apiKeyEnv,
    "--max-input-tokens": flags.maxInputTokens?.toString(),
    "--profile": flags.profile,
    "--plugin": sources.paths,
    "--skills": sources.skills.slice(0, flags.skills?.length ?? 0),
    "--record": flags.record,
    "--allow": flags.allow,
    "--deny": flags.deny,
    "--read-only": flags.readOnly,
    "--sandbox": flags.sandbox,
  };
  return Object.entries(values).flatMap(([flag, value]) =>
    value === true ? flag : [value || []].flat().flatMap((one) => [flag, one]),
  );
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
