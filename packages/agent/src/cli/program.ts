import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Invocation } from "./invocation.js";
import { printable } from "./terminal/printable.js";

/** Gives the exit status, or nothing for success. */
type CommandFunction = (invocation: Invocation<never>, ...operands: never[]) => Promise<number | void>;
type Loader<Name extends string> = () => Promise<Record<Name, CommandFunction>>;

const JSON_LINES = ["--json", "print JSON, one object a line"] as const;
const ITS_CALLS = ["-c, --conversation <id>", "only this conversation's", text] as const;
const YES = ["-y, --yes", "do not ask first"] as const;
const CONVERSATION = ["-c, --conversation <id>", "name a new conversation or continue one", text] as const;

/** Declares every command. Each is imported only when it runs, so that help is instant. */
export function createProgram(execute: (command: Command, run: CommandFunction) => Promise<void>): Command {
  const program = withGlobalFlags(new Command("vellum-agent"))
    .description("An agent in your terminal. With no command, it opens a chat.")
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(printable(message)) })
    .exitOverride();

  /** Gives a function that declares subcommands of `parent`. Each runs the module's export of its own name. */
  const commandsOf =
    <Name extends string>(load: Loader<Name>, parent = program) =>
    (usage: Name | `${Name} ${string}`, description: string): Command => {
      const command = parent.command(usage).description(description);
      return command.action(async () => execute(command, (await load())[command.name() as Name]));
    };
  const group = <Name extends string>(name: string, description: string, load: Loader<Name>) =>
    commandsOf(load, program.command(name).description(description));

  const chat = commandsOf(() => import("./commands/chat.js"));
  chat("chat", "talk with the agent").option(...CONVERSATION);

  const turns = commandsOf(() => import("./commands/run.js"));
  turns("run [prompt...]", 'run one turn; stdin is read if the prompt is missing or has a "-"')
    .option(...CONVERSATION)
    .option(...JSON_LINES);
  turns("resume [conversation]", "continue a turn that a crash interrupted").option(...JSON_LINES);

  const tapes = commandsOf(() => import("./commands/replay.js"));
  tapes("replay <file>", "play a tape against the plugins as they are now")
    .option("--accept", "rewrite the tape with this run")
    .option(...JSON_LINES);

  const approvals = group(
    "approvals",
    "answer tool calls that wait",
    () => import("./commands/approvals.js"),
  );
  approvals("list", "list the calls that wait")
    .option(...ITS_CALLS)
    .option(...JSON_LINES);
  const answers = [
    approvals("approve <id>", "run the call").option("--remember", "do not ask again"),
    approvals("decline <id>", "refuse the call").option("--message <text>", "tell the model why"),
  ];
  for (const answer of answers) answer.option("--as <name>", "answer as this approver").option(...JSON_LINES);

  const suspensions = group(
    "suspensions",
    "give suspended tool calls their results",
    () => import("./commands/suspensions.js"),
  );
  suspensions("list", "list the suspended calls")
    .option(...ITS_CALLS)
    .option(...JSON_LINES);
  suspensions("resolve <id> <result>", "give the call its result, as text or JSON")
    .option("--error", "make the call fail with that text")
    .option(...JSON_LINES);
  suspensions("cancel <id>", "end the call with no result").option(...JSON_LINES);

  const conversations = group(
    "conversations",
    "read and delete conversations",
    () => import("./commands/conversations.js"),
  );
  conversations("list", "list the most recent")
    .option("--limit <count>", "how many", count, 50)
    .option(...JSON_LINES);
  conversations("show <id>", "print a transcript").option(...JSON_LINES);
  conversations("delete <id...>", "erase conversations and their memories");
  conversations("clear", "erase every conversation").option(...YES);

  const memory = group(
    "memory",
    "search and edit what the agent remembers",
    () => import("./commands/memory.js"),
  );
  memory("search <query...>", "find memories")
    .option("--limit <count>", "how many", count, 10)
    .option(...JSON_LINES);
  memory("list", "list the newest")
    .option("--limit <count>", "how many", count, 50)
    .option(...JSON_LINES);
  memory("forget <id...>", "forget memories for good");
  memory("import <file>", "remember a .json, .jsonl, .txt or .md file");

  const plugins = program.command("plugin").description("write and manage plugins");
  const plugin = commandsOf(() => import("./commands/plugin.js"), plugins);
  plugin("new <name>", "write a working plugin, with tests, into ./<name>");
  const checking = commandsOf(() => import("./commands/plugin-check.js"), plugins);
  checking("check <dir>", "run the conformance suite")
    .option("--trust", "use no sandbox, though it declares permissions")
    .option("--strict", "fail on warnings too")
    .option("--sample <text>", "text that the plugin changes as it streams; repeatable", collect)
    .option(...JSON_LINES);
  const installing = commandsOf(() => import("./commands/plugin-add.js"), plugins);
  installing("add <source>", "install a package, tarball, git URL or folder, in a sandbox")
    .option("--name <name>", "its name in the workspace", text)
    .option("--trust", "use no sandbox, and give it all your rights")
    .option("-y, --yes", "grant what it asks for");
  installing("remove <name>", "delete a plugin that was added").option(...YES);
  plugin("list", "show order, hooks, tools and problems").option(...JSON_LINES);
  plugin("enable <name>", "turn a plugin on");
  plugin("disable <name>", "turn a plugin off");

  const skills = group("skills", "list and trust skills", () => import("./commands/skills.js"));
  skills("list", "list the skills that the model can load").option(...JSON_LINES);
  skills("trust", "use the current directory's skills from now on");
  skills("distrust", "stop using the current directory's skills");

  const mcp = group("mcp", "list MCP servers, and sign in to them", () => import("./commands/mcp.js"));
  mcp("list", "connect to each server, and show how it went").option(...JSON_LINES);
  mcp("login <server>", "sign in with a browser").option(
    "--port <number>",
    "where the browser returns; 0 picks a free one",
    port,
    0,
  );
  mcp("logout <server>", "delete your tokens");

  const store = group("store", "move to another database", () => import("./commands/store.js"));
  store("copy <from> <to>", "copy everything between a SQLite file and a postgres:// URL");

  const services = commandsOf(() => import("./commands/serve.js"));
  const servers = [
    services("serve", "serve the HTTP API"),
    services("inspect", "serve the API and the inspector, with each hook's diffs"),
  ];
  for (const server of servers) {
    server
      .option("--port <number>", "0 picks a free one", port, 4747)
      .option("--host <address>", "the address to listen on", text, "127.0.0.1")
      .option("--allow-host <name>", "a name by which clients reach the server; repeatable", collect)
      .option("--allow-origin <origin>", "a site whose pages may call the API; repeatable", collect)
      .option("--as <name>", "let the token of serve answer as this approver", text)
      .addOption(new Option("--token <token>", "generated if absent").env("VELLUM_TOKEN").argParser(text));
  }
  const worker = services("worker", "run the turns that servers on --database accept");
  worker.option("--concurrency <count>", "turns at once", count, 50);
  for (const service of [...servers, worker]) {
    service.option("--grace <seconds>", "how long turns may go on after SIGTERM", seconds, 25);
  }

  const tour = commandsOf(() => import("./commands/tour.js"));
  tour("tour", "watch it work on a scripted model");
  return program;
}

function withGlobalFlags(program: Command): Command {
  return program
    .option("-m, --model <provider/id>", "the model, such as anthropic/claude-sonnet-4-6", text)
    .option("--base-url <url>", "the server that has --model", text)
    .option("--api-key-env <name>", "the variable that holds the key for --model", text)
    .option("--max-input-tokens <count>", "the context window of --model", count)
    .addOption(new Option("--profile <key>", "a model from config.json").conflicts("model"))
    .option("-w, --workspace <dir>", "holds config.json, plugins and the store", text)
    .option("--database <url>", "keep conversations in Postgres", text)
    .option("--plugin <dir>", "also load this plugin; repeatable", collect)
    .option("--skills <dir>", "also use the skills in this folder; repeatable", collect)
    .option("--record <file>", "add every turn to this tape, for replay", (file) => resolve(text(file)))
    .option("--watch", "reload plugins as their files change")
    .option("--allow <tool>", "run this tool unasked; repeatable", collect)
    .option("--deny <tool>", "never run this tool; repeatable", collect)
    .option("--read-only", "run only tools that change nothing")
    .option("--sandbox", "confine shell commands to the current directory");
}

/** An unset shell variable must not pass for an absent flag. */
function text(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It is empty.");
  return value;
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text(value)];
}

function integer(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

const count = integer(1, 1_000_000_000);
const port = integer(0, 65_535);
const seconds = integer(0, 86_400);
