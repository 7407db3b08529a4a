/** How values pass between files, by ESM or CommonJS. A file's exports count as one object. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import { scriptOf, type ParsedFile, type Suite } from './script.js';
import { child, children, isMember, keyOf, mayBeSame, type Key } from './syntax.js';

/** The value that is reached from a node by these keys. */
export interface Within {
  path: NodePath;
  keys: Key[];
}

function nameOf(node: t.Identifier | t.StringLiteral): string {
  return t.isIdentifier(node) ? node.name : node.value;
}

function isExportsObject({ node }: NodePath): boolean {
  return t.isIdentifier(node, { name: 'exports' }) || t.matchesPattern(node, 'module.exports');
}

/** The keys under which an assignment to this exports its value. */
export function exportedByAssigning(target: NodePath): Key[] | undefined {
  if (isExportsObject(target)) return [];
  return isMember(target) && isExportsObject(child(target, 'object')) ? [keyOf(target)] : undefined;
}

/** The keys under which `export` before its declaration exports an identifier. */
export function exportedByDeclaring(identifier: NodePath): Key[] | undefined {
  const declaration = identifier.findParent(
    ({ node }) => t.isDeclaration(node) || t.isFunction(node) || t.isClass(node),
  );
  const isItsName = identifier.key === 'id' && identifier.parentPath === declaration;
  if (declaration?.key !== 'declaration' || !(isItsName || t.isVariableDeclaration(declaration.node))) return undefined;
  return [t.isExportDefaultDeclaration(declaration.parent) ? 'default' : (identifier.node as t.Identifier).name];
}

/** For a specifier of an import or a re-export: the keys of what it takes from the other file. */
export function takenBy({ node }: NodePath): Key[] {
  if (t.isImportSpecifier(node)) return [nameOf(node.imported)];
  if (t.isExportSpecifier(node)) return [node.local.name];
  return t.isImportDefaultSpecifier(node) ? ['default'] : [];
}

export function exportedAs(specifier: NodePath): string {
  return nameOf((specifier.node as t.ExportSpecifier).exported);
}

/** What remains of the keys after the prefix, if they begin with it. */
export function after(prefix: Key[], keys: Key[]): Key[] | undefined {
  return prefix.every((key, at) => mayBeSame(keys[at], key)) ? keys.slice(prefix.length) : undefined;
}

function exportedByStatement(statement: NodePath, keys: Key[]): Within[] {
  const within = (path: NodePath, prefix: Key[] | undefined, taken: Key[] = []): Within[] => {
    const rest = prefix && after(prefix, keys);
    return rest ? [{ path, keys: [...taken, ...rest] }] : [];
  };
  const { node } = statement;
  if (t.isExportAllDeclaration(node)) return within(child(statement, 'source'), []);
  if (t.isExportDefaultDeclaration(node)) return within(child(statement, 'declaration'), ['default']);
  if (t.isTSExportAssignment(node)) return within(child(statement, 'expression'), []);
  if (t.isExportNamedDeclaration(node)) {
    return children(statement, 'specifiers').flatMap((specifier) =>
      node.source
        ? within(child(statement, 'source'), [exportedAs(specifier)], takenBy(specifier))
        : within(child(specifier, 'local'), [exportedAs(specifier)]),
    );
  }
  if (!t.isExpressionStatement(node) || !t.isAssignmentExpression(node.expression)) return [];
  return within(child(statement, 'expression.right'), exportedByAssigning(child(statement, 'expression.left')));
}

/** Where the script writes what it exports under the keys. A re-export is given as its specifier's string. */
export function exportsOf(script: ParsedFile, keys: Key[]): Within[] {
  const [name, ...rest] = keys;
  const mentions = typeof name === 'string' ? (script.names.get(name) ?? []) : [];
  const isDeclared = (mention: NodePath): boolean =>
    (mention.key === 'id' &&
      mention.parent.type !== 'TSEnumMember' &&
      !/^TS(TypeAlias|Interface)/.test(mention.parent.type)) ||
    (mention.key === 'value' && t.isObjectPattern(mention.parentPath?.parent));
  const declared = mentions.filter((mention) => isDeclared(mention) && exportedByDeclaring(mention)?.[0] === name);
  const found = [
    ...declared.map((path) => ({ path, keys: rest })),
    ...children(script.program, 'body').flatMap((statement) => exportedByStatement(statement, keys)),
  ];
  const isCommonJs = script.program.node.sourceType === 'script';
  return isCommonJs && name === 'default' ? exportsOf(script, rest) : found;
}

/** The strings by which other files import this one. Nothing if one of those files cannot be parsed. */
export function importsOf(suite: Suite, path: NodePath): NodePath[] | undefined {
  const { file } = scriptOf(path);
  const importers = suite.imports.directImportersOf(file).map((importer) => suite.script(importer));
  if (!importers.every((importer) => importer !== undefined)) return undefined;
  return importers.flatMap((importer) =>
    importer.specifiers.filter(({ node }) => suite.imports.resolve(importer.file, node.value) === file),
  );
}

/** Where the CommonJS file of `path` reads what it has exported. */
export function readsOfOwnExports(path: NodePath): NodePath[] {
  const mentions = scriptOf(path).names.get('exports') ?? [];
  const objects = mentions.map((mention) => (mention.key === 'property' ? (mention.parentPath as NodePath) : mention));
  const isAssigned = ({ key, parent }: NodePath): boolean => key === 'left' && t.isAssignmentExpression(parent);
  return objects.filter(
    (object) => isExportsObject(object) && !isAssigned(object) && !isAssigned(object.parentPath as NodePath),
  );
}
