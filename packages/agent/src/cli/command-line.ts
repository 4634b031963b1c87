import type { GlobalFlags } from "./invocation.js";
import type { Workspace } from "./workspace/workspace.js";

/** A command for the person to paste into a shell. */
export function commandLine(words: readonly string[], flags: GlobalFlags, workspace: Workspace): string {
  return `  vellum-agent ${[...words, ...flagsToRepeat(flags, workspace)].map(quoted).join(" ")}`;
}

/** What the answering process needs to be the same agent. A database URL may hold a password, and is left out. */
function flagsToRepeat(flags: GlobalFlags, { dir, sources }: Workspace): string[] {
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
  };
  const pairs = Object.entries(values).flatMap(([flag, value = []]) =>
    [value].flat().map((one) => [flag, one]),
  );
  return [
    ...pairs.flat(),
    ...(flags.readOnly ? ["--read-only"] : []),
    ...(flags.sandbox ? ["--sandbox"] : []),
  ];
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
