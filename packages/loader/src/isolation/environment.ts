const SECRET_NAME =
  /(^|_)(API_?)?KEYS?(_|$)|TOKEN(_|$)|SECRET|PASSW(OR)?D|CREDENTIAL|DATABASE_URL|^PG(PASS|HOST|USER)/i;
const DATABASE_URL = /^\s*(postgres(ql)?|mysql|libsql|rediss?|mongodb(\+srv)?):\/\//i;

/** This process's variables, less those that hold keys or lead to a database, unless `wanted` names them. */
export function environmentFor(
  wanted: readonly string[],
  secret: readonly string[],
): { env: NodeJS.ProcessEnv; withheld: string[] } {
  const env = { ...process.env };
  const isSecret = (name: string): boolean =>
    secret.includes(name) || SECRET_NAME.test(name) || DATABASE_URL.test(env[name] ?? "");
  const withheld = Object.keys(env).filter((name) => isSecret(name) && !wanted.includes(name));
  for (const name of withheld) delete env[name];
  return { env, withheld };
}
