/**
 * A Babel plugin that names the places where a plugin's own files can keep state: each empty collection or object
 * that they make, each class and each lasting variable. By those names, a run's state finds its place again in
 * another process, and the loss of any other state is reported.
 */
import { basename, dirname } from "node:path";

/** The global function that the marks call. Only a plugin's own process has it. */
export const MARK = "__vellumState";

/**
 * A `once` collection is made as its file is imported, and a `lazy` one is assigned to a variable by some function.
 * A `member` belongs to an instance, and its numbers may be indexes into other fields. A `variable` comes as its getter.
 */
export type Place = "once" | "lazy" | "member" | "class" | "variable" | "other";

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
      VariableDeclaration(path: Babel) {
        const statement = path.parentPath.isExportDeclaration() ? path.parentPath : path;
        const factory = path.getFunctionParent();
        if (seen.has(path.node) || !statement.inList) return;
        seen.add(path.node);
        for (const name of Object.keys(path.getBindingIdentifiers())) {
          if (!mayChangeLater(path.scope.getBinding(name), factory)) continue;
          // Of a function's variables, only those of one that makes the plugin last.
          if (factory && !/\b(hooks|tools)\b/.test(factory.getSource())) return;
          const getter = types.arrowFunctionExpression([], types.identifier(name));
          statement.insertAfter(types.expressionStatement(marked(getter, `${name} in ${file}`, "variable")));
        }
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

/** Whether a function within `owner` assigns to the variable, or uses the new object that it holds. */
function mayChangeLater(binding: Babel, owner: Babel): boolean {
  if (!binding) return false;
  let value = binding.path.node.init;
  while (value?.type.startsWith("TS")) value = value.expression;
  const isNew = ["ObjectExpression", "ArrayExpression", "NewExpression"].includes(value?.type);
  const uses = [...binding.constantViolations, ...(isNew ? binding.referencePaths : [])];
  return uses.some((use) => use.getFunctionParent() !== owner);
}
