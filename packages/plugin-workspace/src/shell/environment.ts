import type { ShellSettings } from "../options.js";

/** Locations and locale. A list of what may pass, because a secret can have any name. */
const INHERITED = new Set(
  `PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME CI
  XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME SSL_CERT_DIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS
  NVM_DIR PNPM_HOME VOLTA_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONPATH GOPATH GOROOT CARGO_HOME RUSTUP_HOME
  JAVA_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME LD_LIBRARY_PATH PKG_CONFIG_PATH`.split(/\s+/),
);
const PROXY = /^(https?|all|no)_proxy$/i;

/**
 * Nobody can answer a prompt, close an editor or page through output. Git's own variables outrank its
 * configuration; it keeps the message that it prepared, and any other program's editor fails.
 */
const UNATTENDED = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  EDITOR: "false",
  VISUAL: "false",
  GIT_PAGER: "cat",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_ASKPASS: "",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  GH_PROMPT_DISABLED: "1",
  HGEDITOR: "false",
  SVN_EDITOR: "false",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
  PIP_NO_INPUT: "1",
};

export function environmentFor({ inheritEnv = [], env, sandbox, grant }: ShellSettings): NodeJS.ProcessEnv {
  const named = [...inheritEnv, ...(grant?.env ?? [])];
  const inherited = Object.entries(process.env).filter(
    ([name, value = ""]) =>
      INHERITED.has(name) || named.includes(name) || (!sandbox && PROXY.test(name) && !value.includes("@")),
  );
  return { ...UNATTENDED, ...Object.fromEntries(inherited), ...env };
}
