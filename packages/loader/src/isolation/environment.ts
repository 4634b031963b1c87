/** Locations, locale and certificates. A list of what may pass, because a secret can have any name. */
const INHERITED = new RegExp(
  `^(${`PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_[A-Z]+ CI TERM NO_COLOR XDG_[A-Z]+_HOME
  NODE_ENV NODE_EXTRA_CA_CERTS NODE_USE_ENV_PROXY SSL_CERT_DIR SSL_CERT_FILE LD_LIBRARY_PATH VELLUM_WORKSPACE_DIR
  SYSTEMROOT COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA TEMP TMP`.replace(/\s+/g, "|")})$`,
  "i",
);
const PROXY = /^(https?|all|no)_proxy$/i;

/** The variables that any program needs, and those that are `wanted`. A `secret` one never passes. */
export function environmentFor(
  wanted: readonly string[],
  secret: readonly string[],
): { env: NodeJS.ProcessEnv; withheld: string[] } {
  const env: NodeJS.ProcessEnv = {};
  const withheld: string[] = [];
  for (const [name, value = ""] of Object.entries(process.env)) {
    const isHarmless = INHERITED.test(name) || (PROXY.test(name) && !value.includes("@"));
    if (secret.includes(name)) continue;
    if (isHarmless || wanted.includes(name)) env[name] = value;
    else withheld.push(name);
  }
  return { env, withheld };
}
