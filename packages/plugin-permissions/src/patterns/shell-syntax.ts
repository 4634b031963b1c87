import { basename } from "node:path";
import { type CommandArgument, forEachChild, parse, type SyntaxNode, type WordPart } from "unbash";

const MAX_SCRIPT_CHARS = 128 * 1024;
const MAX_WORDS = 1000;
const MAX_COMMANDS = 1000;
const MAX_NESTING = 4;

/** Programs that run a command found among their arguments. */
const WRAPPERS = new Set(
  "builtin busybox command doas env exec find ionice nice nohup npx setsid stdbuf sudo time timeout xargs".split(
    " ",
  ),
);
/** Programs that run their arguments, or their input, as shell code. */
const SHELLS = new Set("ash bash dash eval fish ksh sh source . su trap watch zsh".split(" "));

/** A word after quote removal. If it is not literal, the shell will expand it into something else. */
export interface Word {
  readonly value: string;
  readonly isLiteral: boolean;
}

/** What `xargs` adds to its command. */
const FROM_INPUT: Word = { value: "", isLiteral: false };

/** All that can be seen in a script without running it. */
export interface Script {
  /** Every command at any depth, with those that wrappers and inner shells would run. */
  readonly commands: (readonly Word[])[];
  /** Every argument and redirection target: any may be a path. */
  readonly operands: Word[];
  /** True if it may run commands that are not listed. */
  isOpaque: boolean;
}

/** The words of a script that is one command and no more: no operator, redirection, variable or substitution. */
export function simpleCommand(source: string): readonly Word[] | null {
  if (source.length > MAX_SCRIPT_CHARS || /[^\P{Cc}\t\n]/u.test(source)) return null;
  const { commands, errors } = parse(source);
  const [statement] = commands;
  if (errors?.length || commands.length !== 1 || statement?.background) return null;
  const command = statement?.command;
  if (command?.type !== "Command" || !command.name) return null;

  const parts = [command.name, ...command.args];
  // The words must be all of the source, because the parser passes over some mistakes in silence.
  const gaps = [...parts, null].map((word, index) => source.slice(parts[index - 1]?.end, word?.pos));
  if (!/^(?:[ \t\n]|\\\n)*$/.test(gaps.join("")) || !parts.every(isPlain)) return null;
  const words = parts.map(toWord);
  // Builtins such as `test -v` and `printf -v` run a substitution in an array subscript, even a quoted one.
  const hasSubscript = words.some(({ value }) => value.includes("[") && /\$[({]|`/.test(value));
  return hasSubscript ? null : words;
}

/** Text, quotes and file name patterns, and nothing that the shell computes. */
function isPlain(node: CommandArgument | WordPart): boolean {
  if (node.type === "SingleQuoted") return true;
  if (!["Word", "Literal", "DoubleQuoted", "Glob"].includes(node.type)) return false;
  const parts = "parts" in node ? node.parts : undefined;
  return parts?.length ? parts.every(isPlain) : !/[$`]/.test(node.text);
}

export function inspect(source: string): Script {
  const script: Script = { commands: [], operands: [], isOpaque: false };
  try {
    addSource(source, script, 0);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    script.isOpaque = true;
  }
  return script;
}

function addSource(source: string, script: Script, nesting: number): void {
  const visit = (node: SyntaxNode): void => {
    if (script.operands.length > MAX_WORDS) throw new RangeError("Too many words");
    if (node.type === "Script" && node.errors?.length) script.isOpaque = true;
    if (node.type === "Redirect" && node.target) script.operands.push(toWord(node.target));
    if (node.type === "Command" && node.name) {
      addCommand([node.name, ...node.args].map(toWord), script, nesting);
    }
    forEachChild(node, visit);
  };
  if (nesting > MAX_NESTING || source.length > MAX_SCRIPT_CHARS) throw new RangeError("Too much to inspect");
  // Bash joins `$`, a line continuation and `(` into a substitution, which the parser does not.
  visit(parse(source.replace(/\$(?:\\\n)+/g, "$$")));
}

function addCommand(words: readonly Word[], script: Script, nesting: number): void {
  script.operands.push(...words.slice(1, MAX_WORDS + 2));
  // Where a wrapper's own options end is not known, so a command may start at any later word.
  const starts = WRAPPERS.has(programOf(words[0])) ? words.length : 1;
  const xargs = words.slice(0, starts).findIndex((word) => programOf(word) === "xargs");
  for (let start = 0; start < starts; start++) {
    const isFed = xargs >= 0 && start > xargs;
    const command = isFed ? [...words.slice(start), FROM_INPUT] : words.slice(start);
    if (script.commands.push(command) > MAX_COMMANDS) throw new RangeError("Too many commands");
    const program = programOf(command[0]);
    if (!command[0]?.isLiteral || (isFed && WRAPPERS.has(program))) script.isOpaque = true;
    // After a wrapper, a dot is a folder: `find .`
    if (SHELLS.has(program) && (start === 0 || program !== ".")) {
      addShell(program, command.slice(1), script, nesting);
    }
  }
}

function addShell(program: string, args: readonly Word[], script: Script, nesting: number): void {
  const values = args.map(({ value }) => value);
  const isInline = program === "eval" || values.some((value) => /^-[a-z]*c[a-z]*$/.test(value));
  if (!isInline || args.some((word) => !word.isLiteral)) script.isOpaque = true;
  for (const source of program === "eval" ? [values.join(" ")] : values) {
    addSource(source, script, nesting + 1);
  }
}

/** `/usr/bin/RM` is `rm`. */
export function programOf(word: Word | undefined): string {
  return basename(word?.value ?? "").toLowerCase();
}

function toWord(word: CommandArgument): Word {
  if (word.type === "Assignment") return { value: word.text, isLiteral: false };
  return { value: word.value, isLiteral: (word.parts ?? []).every(isFixed) };
}

function isFixed(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isFixed);
  return part.type === "Literal" || part.type === "SingleQuoted";
}
