import { existsSync } from "node:fs";
import xterm from "@xterm/headless";
import { describe, expect, it } from "vitest";
import { call, modelServer } from "../../model-server.fixture.js";
import { sandbox, until } from "../command.fixture.js";

/** Runs the command on a real pseudo-terminal, from util-linux's `script`, and reads it through xterm.js. */
function atTerminal({ start, bin }, args, TERM = "xterm-256color") {
  const words = [process.execPath, bin, ...args].map((word) => `'${word}'`).join(" ");
  const program = ["script", "-qec", `stty cols 80 rows 50; ${words}`, "/dev/null"];
  const { child, done } = start([], { program, env: { TERM } });
  const terminal = new xterm.Terminal({ cols: 80, rows: 50, allowProposedApi: true });
  const titles = [];
  terminal.onTitleChange((title) => titles.push(title));
  child.stdout.on("data", (text) => terminal.write(text));
  const lines = () => {
    const { active } = terminal.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row));
  };
  const screen = () =>
    lines()
      .map((line) => line.translateToString().trimEnd())
      .join("\n");
  const shows = (pattern) => until(() => expect(screen()).toMatch(pattern));
  return {
    screen,
    shows,
    titles,
    done,
    isBold(word) {
      const line = lines().find((found) => found.translateToString().includes(word));
      return line.getCell(line.translateToString().indexOf(word)).isBold() !== 0;
    },
    async typeAfter(pattern, keys) {
      await shows(pattern);
      child.stdin.write(keys);
    },
  };
}

function later() {
  let give: (value: string) => void;
  const promise = new Promise((resolve) => (give = resolve));
  return { promise, give };
}

const READY = /\/help/;

describe.runIf(process.platform === "linux")("chat at a terminal", () => {
  it("draws Markdown as it streams, while the next message is typed", async () => {
    const rest = later();
    const usage = { prompt_tokens: 1234, completion_tokens: 56 };
    const { flags, requests } = await modelServer([
      { text: "# Plan\n\nIt is **bold** and ", rest: rest.promise, usage },
      "Second reply.",
    ]);
    const { typeAfter, shows, screen, isBold, titles, done } = atTerminal(sandbox(), flags);

    await typeAfter(READY, "Go\r");
    await typeAfter(/It is bold and/, "one\\\rtwo\r");
    await typeAfter(/queued: one two/, "half typed");
    await shows(/half typed/);
    rest.give("whole. [site](http://example.com) \u001b]0;raw\u0007 &#27;]0;entity&#7;");
    await shows(/Second reply/);

    expect(screen()).toMatch(/Plan\n+It is bold and whole\. site \(http:\/\/example\.com\)/);
    expect(screen()).toMatch(
      /1,234 tokens in, 56 out[\s\S]*> one\ntwo\nSecond reply\.[\s\S]*─\nhalf typed\n─/,
    );
    expect([isBold("bold"), isBold("whole")]).toEqual([true, false]);
    expect(titles).toEqual([]);
    expect(JSON.stringify(requests[1].body.messages.at(-1))).toContain("one\\ntwo");
    await typeAfter(/half typed/, "\u0003\u0004");
    expect((await done).status).toBe(0);
    await shows(/\nSecond reply\.\n+\(conversation /);
  });

  it("cancels only the turn on Ctrl-C, and takes no answer that was typed before the question", async () => {
    const box = sandbox();
    const { flags, requests } = await modelServer([
      { text: "Once upon ", after: "hang" },
      () => shows(/queued: yes/).then(() => call("shell", { command: "touch x" })),
    ]);
    const { typeAfter, shows, done } = atTerminal(box, flags);

    await typeAfter(READY, "A story\r");
    await typeAfter(/Once upon/, "\u0003");
    await typeAfter(/cancelled/, "\u001b[200~one\rtwo\u001b[201~\r");
    await typeAfter(/> one\ntwo/, "yes\r");
    await typeAfter(/Run it\?/, "\u0003");
    await typeAfter(/Run it\?[\s\S]*cancelled/, "\u0003\u0004");

    expect((await done).status).toBe(0);
    expect(requests).toHaveLength(2);
    expect(existsSync(box.path("project/x"))).toBe(false);
  });

  it("at a dumb terminal, sends no escapes and drops what was half typed before a question", async () => {
    const box = sandbox();
    const { flags } = await modelServer([
      () => shows(/Go\ny/).then(() => call("shell", { command: "touch x" })),
      "Left alone.",
    ]);
    const { typeAfter, shows, done } = atTerminal(box, flags, "dumb");

    await typeAfter(READY, "Go\ry");
    await typeAfter(/Run it\?/, "\r");
    await typeAfter(/Run it\?[\s\S]*Run it\?/, "n\r");
    await typeAfter(/Left alone/, "\u0004");

    const { stdout } = await done;
    expect(existsSync(box.path("project/x"))).toBe(false);
    expect(stdout).not.toContain("\u001b");
  });

  it("shows a command's output while it runs, and a retried reply once", async () => {
    const box = sandbox({ "project/notes.md": "Buy oars." });
    const command = "echo step-$((20 + 1)); until [ -f go ]; do sleep 0.05; done";
    const { flags, requests } = await modelServer([
      call("shell", { command }),
      { text: "It costs $1", after: "drop" },
      "It costs $120.",
    ]);
    const { typeAfter, shows, screen } = atTerminal(box, flags);

    await typeAfter(READY, "Build @no\t");
    await typeAfter(/Build @notes\.md/, "\r");
    await typeAfter(/Run it\?/, "y\r");
    await shows(/step-21/);
    box.write("project/go", "");
    await shows(/It costs \$120\./);
    expect(screen().match(/It costs/g)).toHaveLength(1);
    expect(JSON.stringify(requests[0].body)).toContain("Buy oars.");
  });

  it("shows the recent messages of a conversation that it continues", async () => {
    const box = sandbox();
    const { flags } = await modelServer((_) => "A *fine* answer.");
    await box.run([...flags, "chat", "-c", "old"], { input: "Oldest\nTwo\nThree\nNewest\n" });
    const { shows, screen } = atTerminal(box, [...flags, "chat", "-c", "old"]);
    await shows(/> Newest\nA fine answer\./);
    expect(screen()).not.toContain("Oldest");
  });
});
