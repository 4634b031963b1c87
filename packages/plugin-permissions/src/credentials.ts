import { existsSync } from "node:fs";
import { resolve } from "node:path";
import picomatch from "picomatch";
import { MAX_PATH_CHARS, readings, slashed } from "./patterns/paths.js";
import { pathsIn, pathsOf, type Subject, scriptOf } from "./rules.js";

const TEMPLATE = "*example|*sample|*template|*dist|*defaults";
/** What editors and people add to the name of a copy. */
const BACKUP = "?(~|.bak|.old|.orig)";

/** Files that hold secrets by convention, at any depth. */
export const CREDENTIAL_GLOBS = [
  `**/.{env,envrc,dev.vars,npmrc,yarnrc,yarnrc.yml,pypirc,netrc,pgpass,my.cnf,htpasswd,git-credentials,vault-token,s3cfg}${BACKUP}`,
  `**/.env[._-]!(${TEMPLATE})`,
  `**/!(${TEMPLATE}).env`,
  `**/*.{pem,key,p12,pfx,ppk,jks,keystore,tfstate,tfstate.backup}${BACKUP}`,
  `**/{id_rsa,id_dsa,id_ecdsa,id_ed25519,credentials.json,.credentials.json,credentials.toml}${BACKUP}`,
  "**/{.ssh,.gnupg,.aws,.azure,.config/gcloud}/**",
  "**/{.git/config,.git/modules/**/config,.kube/config,.docker/config.json,.config/gh/hosts.yml}",
];

const matches = picomatch(CREDENTIAL_GLOBS, { dot: true, nocase: true, flags: "is" });

export function isCredential(place: string): boolean {
  return matches(slashed(place).replace(/^[^/]*\//, ""));
}

/** The first existing credential file that a call names, by its own name or through a link. */
export async function credentialIn(call: Subject): Promise<string | undefined> {
  const script = await scriptOf(call.input.command);
  const paths = [...pathsOf(call), ...(script ? pathsIn(script) : [])].filter((path) => path !== null);
  return paths.find(
    (path) =>
      path.length <= MAX_PATH_CHARS &&
      [resolve(call.root, path), ...readings(path, call.root)].some(
        (one) => isCredential(one) && existsSync(one),
      ),
  );
}
