import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { sqliteStore } from "@vellumai/store-sql";
import { create } from "tar";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasSandbox } from "../../../../sandbox/src/sandbox.fixture.js";
import { call, echo, modelServer } from "../../model-server.fixture.js";
import { sandbox as home } from "../command.fixture.js";

const TOOL = `import { existsSync } from "node:fs";
  export default { defaultRiskLevel: "low", async execute(_, { host }) {
    await host.store.write([{ key: "token", value: "hush" }]);
    return ["a", "b"].filter((name) => existsSync(process.env.HOME + "/" + name)).join();
  } };`;
const scriptsTouching = (file) =>
  Object.fromEntries(
    ["preinstall", "postinstall", "prepare", "prepack"].map((name) => [name, `touch ${file}`]),
  );

describe.runIf(hasSandbox)("plugin add", () => {
  it("shows what is asked for, asks again only for more, keeps data, and removes", async () => {
    const { run, write, read, path } = home({ a: "", b: "", "project/p/tools/look.js": TOOL });
    const asking = (read) =>
      write("project/p/package.json", { name: "@scope/plugin-seer", permissions: { read } });
    const { flags } = await modelServer([call("look", {}), echo, call("look", {}), echo]);
    const sees = async () => (await run(["run", ...flags, "Look."])).stdout;
    const add = (...more) => run(["plugin", "add", "p", ...more]);

    asking(["~/a"]);
    expect(await add()).toMatchObject({ status: 2, stderr: expect.stringMatching(/read ~\/a\n.*--yes/s) });
    expect(readdirSync(path("workspace/plugins"))).toEqual([]);
    expect((await add("--yes")).stdout).toBe("Added seer, in a sandbox.\n");
    expect(await sees()).toBe("a\n");
    write("workspace/plugins/seer/data/kept", "yes");
    asking([]);
    expect((await add()).stdout).toMatch(/^Updated/);
    expect(JSON.parse(read("workspace/plugins/seer/sandbox-grant.json")).read).toEqual(["~/a"]);

    asking(["~/a", "~/b"]);
    write("project/p/sandbox-grant.json", { read: ["~"] });
    expect(await add()).toMatchObject({ status: 2, stderr: expect.stringContaining("read ~/b (new)") });
    await add("--yes", "--trust");
    expect([await sees(), read("workspace/plugins/seer/data/kept")]).toEqual(["a,b\n", "yes"]);

    write("project/p/tools/look.js", "export default (");
    expect((await add("--yes")).stderr).toContain("nothing was changed");
    const store = sqliteStore(path("workspace/agent.db"));
    await store.open();
    onTestFinished(() => store.close());
    expect(await store.values.scan("seer", {})).toHaveLength(1);
    expect((await run(["plugin", "remove", "seer", "--yes"])).status).toBe(0);
    expect(await store.values.scan("seer", {})).toEqual([]);
    expect(readdirSync(path("workspace/plugins"))).toEqual([]);
  });

  it("takes a package, a tarball and a git URL, and runs no script of theirs or of a dependency's", async () => {
    const { run, write, path } = home();
    const scripts = scriptsTouching(`ran ${path("ran")}`);
    const packages = {
      greeter: { name: "greeter", version: "1.0.0", scripts, dependencies: { words: "1" } },
      words: { name: "words", version: "1.0.0", scripts },
    };
    write("greeter/hooks/stop.js", 'import "words"; export default () => {};');
    write("words/index.js", "");
    for (const [name, manifest] of Object.entries(packages)) {
      write(`${name}/package.json`, manifest);
      await create({ file: path(`${name}.tgz`), gzip: true, cwd: path("") }, [name]);
    }
    const git =
      "git init -q && git add . && git -c user.name=a -c user.email=a@a.test commit -qm a && git tag v1";
    execFileSync("sh", ["-c", git], { cwd: path("greeter") });
    const registry = createServer(({ url, headers }, response) => {
      if (url.endsWith(".tgz")) return response.end(readFileSync(path(url)));
      const version = { ...packages[url.slice(1)], dist: { tarball: `http://${headers.host}${url}.tgz` } };
      response.end(
        JSON.stringify({
          name: version.name,
          "dist-tags": { latest: "1.0.0" },
          versions: { "1.0.0": version },
        }),
      );
    });
    await once(registry.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void registry.close());
    write(".npmrc", `registry=http://127.0.0.1:${registry.address().port}\nupdate-notifier=false`);

    const sources = { a: "greeter@1", b: path("greeter.tgz"), c: `git+file://${path("greeter")}#v1` };
    const added = Object.entries(sources).map(async ([name, source]) => {
      const { stdout, stderr } = await run(["plugin", "add", source, "--yes", "--name", name]);
      expect(stdout, stderr).toBe(`Added ${name}, in a sandbox.\n`);
      expect(readdirSync(path(`workspace/plugins/${name}/node_modules/words`))).toEqual([
        "index.js",
        "package.json",
      ]);
    });
    await Promise.all(added);
    expect(existsSync(path("ran"))).toBe(false);
  });

  it("takes neither a default's name nor the place of a plugin that was placed by hand", async () => {
    const { run } = home({
      "project/memory/package.json": { name: "memory" },
      "workspace/plugins/mine/package.json": { name: "mine" },
    });
    const commands = [
      ["add", "memory"],
      ["add", "memory", "--name", "mine"],
      ["remove", "mine"],
      ["remove", ".."],
    ];
    const results = await Promise.all(commands.map((words) => run(["plugin", ...words, "--yes"])));
    expect(results.map(({ stderr }) => stderr).join()).toMatch(/built-in.*by hand.*by hand.*cannot name/s);
  });
});
