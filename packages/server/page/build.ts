import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";

/** Writes the whole page as one module, so that it is found wherever this package is bundled. */
export async function buildPage(entry: string, target: string): Promise<void> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    outdir: "page",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    jsx: "automatic",
    // The Markdown parser's build for browsers decodes entities through innerHTML, which the policy forbids.
    conditions: ["worker"],
    metafile: true,
  });
  const [script, style] = [".js", ".css"].map(
    (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "",
  ) as [string, string];

  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Inspector</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body><div id="root"></div><script type="module">${script}</script></body>
</html>`;
  const contentSecurityPolicy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");

  const lines = Object.entries({ html, contentSecurityPolicy }).map(
    ([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`,
  );
  await writeFile(target, lines.join(""));
  await writeFile(target.replace(/js$/, "LICENSES.txt"), licencesOf(Object.keys(metafile.inputs)));
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
