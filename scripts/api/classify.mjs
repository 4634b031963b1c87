import ts from "typescript";

/** Plugins build these although their fields are readonly, so a new required field breaks them. */
const BUILT_BY_PLUGINS = ["ToolSpec", "TypedSchema"];
const printer = ts.createPrinter({ removeComments: true });

/**
 * The differences between two API reports, each `{ size, what }`. Whatever is not known to be an addition
 * that plugins must tolerate is major.
 */
export function classify(beforeReport, afterReport) {
  const [before, after] = [beforeReport, afterReport].map(declarationsOf);
  return compareByName(before, after, "", {
    added: () => "minor",
    kept: (old, now, name) => [
      ...(isExported(old) && !isExported(now) ? [major(`${name} is no longer exported`)] : []),
      ...compareText(old.typeParameters, now.typeParameters, `the type parameters of ${name}`),
      ...compareDeclarations(flatten(old, before), flatten(now, after), name),
    ],
  });
}

function declarationsOf(report) {
  const code = report.slice(report.indexOf("```ts") + 5, report.lastIndexOf("```"));
  const { statements } = ts.createSourceFile("report.ts", code, ts.ScriptTarget.Latest, true);
  const declarations = statements.flatMap((node) => node.declarationList?.declarations ?? [node]);
  return new Map(declarations.filter(({ name }) => name).map((node) => [node.name.text, node]));
}

/** An interface with the fields that it inherits, so that moving one into a base changes nothing. */
function flatten(declaration, all) {
  if (ts.isFunctionDeclaration(declaration)) return { type: declaration };
  if (!ts.isInterfaceDeclaration(declaration)) return { type: declaration.type ?? declaration };
  const flat = { members: [], otherBases: [] };
  for (const base of declaration.heritageClauses?.[0].types ?? []) {
    const own = all.get(print(base));
    const { members = [], otherBases = [base] } = own ? flatten(own, all) : {};
    flat.members.push(...members);
    flat.otherBases.push(...otherBases);
  }
  flat.members.push(...declaration.members);
  return flat;
}

function compareDeclarations(old, now, name) {
  if (old.type && now.type) return compareTypes(old.type, now.type, name);
  if (old.type || now.type) return [major(`${name} became another kind of declaration`)];
  return [
    ...compareText(old.otherBases, now.otherBases, `the bases of ${name}`),
    ...compareMembers(old, now, name),
  ];
}

function compareMembers(before, after, path) {
  const byName = ({ members }) =>
    new Map(members.map((member) => [member.name?.text ?? print(member), member]));
  const isFromRuntime = (member) =>
    !BUILT_BY_PLUGINS.includes(path.split(".")[0]) &&
    (isReadonly(member) || ts.isMethodSignature(member) || /Contexts?$/.test(path));

  return compareByName(byName(before), byName(after), `${path}.`, {
    added: (member) => (member.questionToken || isFromRuntime(member) ? "minor" : "major"),
    kept: (old, now, name) => [
      ...(!isReadonly(old) && isReadonly(now) ? [major(`${name} became readonly`)] : []),
      ...(isReadonly(old) && !isReadonly(now) ? [{ size: "minor", what: `${name} became writable` }] : []),
      ...compareSlots(old, now, name),
    ],
  });
}

/** Two fields, methods or parameters. */
function compareSlots(old, now, path) {
  if (Boolean(old.questionToken) !== Boolean(now.questionToken)) {
    return [major(`${path} became ${now.questionToken ? "optional" : "required"}`)];
  }
  if (old.kind !== now.kind || Boolean(old.dotDotDotToken) !== Boolean(now.dotDotDotToken)) {
    return compareText([old], [now], path);
  }
  return old.parameters ? compareSignatures(old, now, path) : compareTypes(old.type, now.type, path);
}

function compareSignatures(before, after, path) {
  const byPlace = ({ parameters }) => new Map(parameters.map((parameter, index) => [index + 1, parameter]));
  return [
    ...compareText(before.typeParameters, after.typeParameters, `the type parameters of ${path}`),
    ...compareTypes(before.type, after.type, `the result of ${path}`),
    ...compareByName(byPlace(before), byPlace(after), `${path} parameter `, {
      added: (parameter) => (parameter.questionToken ? "minor" : "major"),
      kept: (old, now, name) =>
        // Plugins call these, and do not write them.
        (ts.isFunctionDeclaration(before) || /^(Host|PluginStore|PluginTools)\./.test(path)) &&
        acceptsMore(old, now)
          ? [{ size: "minor", what: `${name} accepts more` }]
          : compareSlots(old, now, name),
    }),
  ];
}

/** Whether a parameter takes all that it did and more, alone or as the items of a list. */
function acceptsMore(old, now) {
  const choices = (type) => {
    if (ts.isUnionTypeNode(type)) return type.types.flatMap(choices);
    if (ts.isParenthesizedTypeNode(type)) return choices(type.type);
    if (ts.isArrayTypeNode(type)) return choices(type.elementType).map((item) => `(${item})[]`);
    if (ts.isTypeOperatorNode(type) && type.operator === ts.SyntaxKind.ReadonlyKeyword)
      return choices(type.type).map((list) => `readonly ${list}`);
    return [print(type)];
  };
  const [before, after] = [choices(old.type), choices(now.type)];
  const isStillOptional = !old.questionToken || now.questionToken;
  return isStillOptional && after.length > before.length && before.every((choice) => after.includes(choice));
}

function compareTypes(old, now, path) {
  if (ts.isUnionTypeNode(old) || ts.isUnionTypeNode(now)) return compareUnions(old, now, path);
  if (ts.isTypeLiteralNode(old) && ts.isTypeLiteralNode(now)) return compareMembers(old, now, path);
  if (old.parameters && old.kind === now.kind) return compareSignatures(old, now, path);
  return compareText([old], [now], path);
}

/** A set of strings or of variants may grow. A value that may now be null, say, breaks those who read it. */
function compareUnions(before, after, path) {
  const tagOf = (type) => {
    if (!ts.isTypeLiteralNode(type)) return print(type);
    const tag = type.members.find((member) => member.name?.text === "type");
    return tag ? print(tag.type) : "{}";
  };
  const byTag = (type) =>
    new Map((ts.isUnionTypeNode(type) ? type.types : [type]).map((one) => [tagOf(one), one]));
  const isString = (type) => ts.isLiteralTypeNode(type) && ts.isStringLiteral(type.literal);
  const isVariant = (type) => ts.isTypeLiteralNode(type) || ts.isTypeReferenceNode(type);
  const old = [...byTag(before).values()];
  const joinsItsLike = (type) =>
    (isString(type) && old.some(isString)) || (isVariant(type) && old.length > 1 && old.every(isVariant));

  return compareByName(byTag(before), byTag(after), `${path}: `, {
    added: (type) => (joinsItsLike(type) ? "minor" : "major"),
    kept: compareTypes,
  });
}

function compareByName(before, after, prefix, { added, kept }) {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const name = prefix + key;
    if (!after.has(key)) return [major(`${name} was removed`)];
    if (!before.has(key)) return [{ size: added(after.get(key)), what: `${name} was added` }];
    return kept(before.get(key), after.get(key), name);
  });
}

function compareText(before = [], after = [], path = "") {
  const [old, now] = [before, after].map((nodes) => nodes.map(print).join(", "));
  return old === now ? [] : [major(`${path} changed from \`${old}\` to \`${now}\``)];
}

function print(node) {
  return printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, " ");
}

function major(what) {
  return { size: "major", what };
}

function isReadonly(node) {
  return (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly) !== 0;
}

function isExported(node) {
  return (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export) !== 0;
}
