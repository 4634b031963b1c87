import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:https";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bubblewrap } from "./index.js";
import { folder, hasSandbox, listening, outputOf } from "./sandbox.fixture.js";

// Every name leads to the tests' own loopback servers, and no query leaves the machine.
vi.mock("node:dns/promises", () => ({ lookup: async () => [{ address: "127.0.0.1", family: 4 }] }));

const NOBODY = 65534;
const users = process.getuid?.() === 0 ? [0, NOBODY] : [undefined];
const shell = (script, cwd) => ({
  command: "/bin/sh",
  args: ["-c", script],
  cwd,
  env: { PATH: process.env.PATH },
});
const node = (code) => `${process.execPath} -e '${code}'`;
const fetching = (url) =>
  node(
    `${url.split(":")[0]}.get("${url}", (r) => r.on("data", (d) => console.log("%s", d))).on("error", (e) => console.log(e.message))`,
  );

test.runIf(process.platform === "linux")("says what to install, and never falls back", async () => {
  const missing = bubblewrap({ program: folder()("bwrap") });
  await expect(missing.wrap(shell("true", "/"))).rejects.toThrow(/apt install bubblewrap/);
  const refused = bubblewrap({ program: "/bin/false" });
  await expect(refused.wrap(shell("true", "/"))).rejects.toThrow(/user namespaces/);
});

describe.runIf(hasSandbox).each(users)("as user %s", (uid) => {
  function setUp() {
    const at = folder(
      { "work/a/b/key": "hush", "work/db/x": "hush", "notes/n": "note", secret: "hush" },
      uid,
    );
    const as = { uid, gid: uid };
    const wrap = async (script, more = {}) => {
      const wrapped = await bubblewrap().wrap({ ...shell(script, at("work")), write: [at("work")], ...more });
      onTestFinished(() => wrapped.close?.());
      // The proxy's socket belongs to the user who runs the tests.
      const proxy = wrapped.args.find((arg) => arg.includes("vellum-sandbox-"));
      if (proxy && uid) execFileSync("chown", ["-R", String(uid), proxy]);
      return wrapped;
    };
    const inside = async (script, more?) => outputOf(await wrap(script, more), as);
    return { at, as, wrap, inside, outside: (script) => outputOf(shell(script, at("work")), as) };
  }

  test("reaches only the files that it was granted", async () => {
    const { at, inside, outside } = setUp();
    const probe =
      "cat ../secret; ln -sf ../secret link; cat link; cat ../notes/n; echo x > ../notes/new; echo y > own";
    expect(await inside(probe, { read: [at("notes")] })).toMatch(/^note.*No such.*No such.*Read-only/s);
    expect([existsSync(at("notes/new")), existsSync(at("work/own"))]).toEqual([false, true]);
    expect(await inside("cat link", { read: [at("work/link")] })).toMatch(/No such file/);
    expect(await outside(probe)).toBe("hushhushnote");
    expect(await inside("grep CapEff /proc/self/status")).toMatch(/\s0+\n$/);
  });

  test("a hidden path cannot be read, replaced, linked or moved from under its rule", async () => {
    const { at, inside, outside } = setUp();
    const hide = [at("work/a/b/key"), at("work/db")];
    const probe = "cat a/b/key db/x; ln a/b/key hard; mv a/b a/c; mv a z; mv db dc; rm -f db/x";
    expect(await inside(probe, { hide })).not.toContain("hush");
    expect(await inside("grep -rs hush .", { hide })).toBe("");
    expect(readFileSync(at("work/db/x"), "utf8")).toBe("hush");
    await inside("chmod 0 a", { hide });
    expect(await inside("chmod 700 a; cat a/b/key; echo ran", { hide })).toMatch(/^(?!.*hush).*ran/s);
    expect(await outside(`chmod 700 a; ${probe}`)).toBe("hushhush");
  });

  test("git does not take a hidden folder's files for deleted", async () => {
    const { at, inside, outside } = setUp();
    const commit = "git -c user.name=a -c user.email=a@a.test commit -qam a";
    await outside(`git init -q; git add .; ${commit}`);
    await inside(`echo new > a/b/key; git add -A; ${commit}`, { hide: [at("work/db")] });
    expect(await outside("git show --format= --name-status")).toBe("M\ta/b/key\n");
  });

  test("a granted link keeps its spelling", async () => {
    const { at, inside } = setUp();
    symlinkSync("notes", at("alias"));
    expect(await inside("cat ../alias/n", { read: [at("alias")] })).toBe("note");
  });

  test("sees no other process, and its variables act only inside", async () => {
    const { as, wrap, inside, outside } = setUp();
    const other = spawn("sleep", ["60"], { ...as, env: { PATH: process.env.PATH, TOKEN: "hush" } });
    onTestFinished(() => void other.kill());
    const probe = `grep -ao hush /proc/${other.pid}/environ; kill -0 ${other.pid} && echo signalled`;
    expect(await outside(probe)).toBe("hush\nsignalled\n");
    expect(await inside(probe)).not.toMatch(/hush|signalled/);

    const wrapped = await wrap('printf %s "$LD_BIND_NOW"', { env: { LD_BIND_NOW: "it's $(odd)\n" } });
    expect(await outputOf(wrapped, as)).toBe("it's $(odd)\n");
    expect([...wrapped.args, ...Object.keys(wrapped.env)].join()).not.toMatch(/odd|,LD_/);
  });

  test.each(["exit", "sleep 60"])("nothing outlives `%s`, even in a session of its own", async (last) => {
    const { as, wrap } = setUp();
    const { command, args, env } = await wrap(`setsid sleep 60 & echo started; ${last}`);
    const child = spawn(command, args, { env, ...as });
    const closed = once(child, "close");
    await once(child.stdout, "data");
    if (last !== "exit") child.kill("SIGKILL");
    expect(await closed).toEqual(last === "exit" ? [0, null] : [null, "SIGKILL"]);
  });

  test("reaches no port or socket by default", async () => {
    const { at, inside, outside } = setUp();
    const abstract = at("abstract");
    const [host] = await Promise.all([listening(), listening(at("socket")), listening(`\0${abstract}`)]);
    chmodSync(at("socket"), 0o777);
    const targets = `[{ host: "127.0.0.1", port: ${host.split(":")[1]} }, { path: "${at("socket")}" }, { path: "\\0${abstract}" }]`;
    const probe = node(
      `for (const to of ${targets}) net.connect(to, function () { console.log("in"); this.destroy() }).on("error", () => console.log("out"))`,
    );
    expect([await outside(probe), await inside(probe)]).toEqual(["in\nin\nin\n", "out\nout\nout\n"]);
  });

  test("reaches a granted host and no other, and names the permission", async () => {
    const { inside, outside } = setUp();
    const [granted, other] = [await listening(), await listening()];
    const denials = [];
    const grant = { net: [granted], onDenied: (message) => denials.push(message) };
    const byProxy = (host) =>
      `printf 'GET http://${host}/ HTTP/1.0\\r\\n\\r\\n' | socat -t 5 -,ignoreeof TCP:\${http_proxy#*//} | tail -n 1`;
    const probe = [granted, other].flatMap((host) => [fetching(`http://${host}`), byProxy(host)]).join("; ");
    const denial = `The sandbox does not allow ${other}. It needs the permission "net": ["${other}"].`;
    expect(await inside(probe, grant)).toBe(`reached\nreached${denial}\n${denial}\n`);
    expect(denials).toEqual([denial, denial]);
    expect(await inside(`NODE_OPTIONS= ${fetching(`http://${other}`)}`, grant)).toMatch(/ECONNREFUSED/);
    expect(await outside(fetching(`http://${other}`))).toBe("reached\n");
  });

  test("reaches a server of its own beside a granted loopback port, and has somewhere to cache", async () => {
    const own = node(
      `const s = net.createServer((c) => c.end("own")).listen(0, () => net.connect(s.unref().address().port).pipe(process.stdout))`,
    );
    const probe = `mkdir "$npm_config_cache" "$XDG_CACHE_HOME" && ${own}`;
    expect(await setUp().inside(probe, { net: [await listening()] })).toBe("own");
  });

  test.runIf(uid === users[0])(
    "speaks TLS to a granted name, whose private address must be granted too",
    async () => {
      const { at, inside, outside } = setUp();
      await outside(
        "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=a -addext subjectAltName=DNS:api.test",
      );
      const [key, cert] = ["work/key", "work/cert"].map((name) => readFileSync(at(name)));
      const server = createServer({ key, cert }, (_, response) => response.end("reached"));
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close());
      const [name, address] = ["api.test", "127.0.0.1"].map((host) => `${host}:${server.address().port}`);
      const probe = `NODE_EXTRA_CA_CERTS=cert ${fetching(`https://${name}`)}`;
      expect(await inside(probe, { net: [name] })).toContain("the private address of api.test");
      expect(await inside(probe, { net: [name, address] })).toBe("reached\n");
    },
  );
});
