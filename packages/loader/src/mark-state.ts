/**
 * A Babel plugin that names the places where a plugin's own files can keep state: each empty collection or object
 * that they make, and each class. By those names, a run's state finds its place again in another process.
 */
import { basename, dirname } from "node:path";

/** The global function that the marks call. Only a plugin's own process has it. */
export const MARK = "__vellumState";

/**
 * A `once` collection is made as its file is imported, and a `lazy` one is assigned to a variable by some function.
 * A `member` belongs to an instance, and its numbers may be indexes into other fields.
 */
export type Place = "once" | "lazy" | "member" | "class" | "other";

// biome-ignore lint/suspicious/noExplicitAny: jiti bundles Babel without its types
type Babel = any;

const COLLECTIONS = ["Map", "Set", "WeakMap", "WeakSet"];

export function markState({ template, types }: Babel, { filename = "" }: { filename?: string }): object {
  const file = `${basename(dirname(filename))}/${basename(filename)}`;
  // It stands alone, since a function's source may be sent to run elsewhere, and bundles redefine `globalThis`.
  const call = template.expression(
    `(typeof ${MARK} === "function" ? ${MARK} : (made) => made)(%%value%%, %%name%%, %%place%%)`,
  );
  const marked = (value: Babel, name: string, place: Place): Babel =>
    call({ value, name: types.stringLiteral(name), place: types.stringLiteral(place) });
  const seen = new WeakSet();

  function markEmpty(path: Babel): void {
    const { node, parent } = path;
    const target = parent.id ?? parent.key ?? parent.left;
    const variable = (target?.property ?? target)?.name ?? target?.id?.name;
    if (seen.has(node) || (!variable && !path.isNewExpression())) return;
    seen.add(node);
    const isLazy = path.parentPath.isAssignmentExpression() && node.callee?.name?.startsWith("Weak");
    const place = placeOf(path, isLazy);
    // Whichever file first needs a shared object's property makes it.
    const isShared = place === "lazy" && target.property && variable;
    path.replaceWith(marked(node, isShared ? variable : `${variable ?? node.callee.name} in ${file}`, place));
  }

  return {
    visitor: {
      NewExpression(path: Babel) {
        if (COLLECTIONS.includes(path.node.callee.name) && path.node.arguments.length === 0) markEmpty(path);
      },
      ObjectExpression(path: Babel) {
        if (path.node.properties.length === 0 && !path.parentPath.isAssignmentPattern()) markEmpty(path);
      },
      CallExpression(path: Babel) {
        const isCreate = path.get("callee").matchesPattern("Object.create");
        if (isCreate && types.isNullLiteral(path.node.arguments.at(-1))) markEmpty(path);
      },
      ClassBody({ node, parent }: Babel) {
        // A copy would lack the private members.
        if (seen.has(node) || node.body.some((member: Babel) => types.isPrivate(member))) return;
        seen.add(node);
        const mark = marked(types.thisExpression(), `class ${parent.id?.name ?? ""} in ${file}`, "class");
        node.body.push(types.staticBlock([types.expressionStatement(mark)]));
      },
    },
  };
}

function placeOf(path: Babel, isLazy: boolean): Place {
  if (path.findParent((outer: Babel) => outer.isClass())) return "member";
  if (!path.getFunctionParent()) return "once";
  return isLazy ? "lazy" : "other";
}
