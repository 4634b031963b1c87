import type { ShellOptions } from "../options.js";

/** Locations and locale. A list of what may pass, because a secret can have any name. */
const INHERITED = new Set(
  `PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME CI
  XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME SSL_CERT_DIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS
  NVM_DIR PNPM_HOME VOLTA_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONPATH GOPATH GOROOT CARGO_HOME RUSTUP_HOME
  JAVA_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME LD_LIBRARY_PATH PKG_CONFIG_PATH`.split(/\s+/),
);
const PROXY = /^(https?|all|no)_proxy$/i;

/** Nobody can answer a prompt or page through output. */
const UNATTENDED = { TERM: "dumb", NO_COLOR: "1", PAGER: "cat", GIT_TERMINAL_PROMPT: "0" };

export function environmentFor({ inheritEnv = [], env }: ShellOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name, value = ""]) =>
      INHERITED.has(name) || inheritEnv.includes(name) || (PROXY.test(name) && !value.includes("@")),
  );
  return { ...UNATTENDED, ...Object.fromEntries(inherited), ...env };
}
