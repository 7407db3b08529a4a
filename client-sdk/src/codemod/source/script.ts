/** A parsed file, and the suite's files as a set of edits leaves them. */
import { parse, parseExpression, type ParserPlugin } from '@babel/parser';
import traverse, { type NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import { orNothing } from '../../util/errors.js';
import type { Imports } from './imports.js';
import type { SourceFiles } from './repository.js';

export interface ParsedFile {
  file: string;
  text: string;
  program: NodePath<t.Program>;
  /** Each identifier, by its name, and each string that is a key. */
  names: Map<string, NodePath[]>;
  /** The strings that say what is imported, re-exported or required. */
  specifiers: NodePath<t.StringLiteral>[];
}

const MAX_TREES = 500;

const owners = new WeakMap<t.Node, ParsedFile>();
const trees = new Map<string, ParsedFile | undefined>();

export function scriptOf(path: NodePath): ParsedFile {
  return owners.get(path.scope.getProgramParent().block) as ParsedFile;
}

function treeOf(file: string, text: string): t.File {
  if (file.endsWith('.json')) {
    const exports = t.memberExpression(t.identifier('module'), t.identifier('exports'));
    return t.file(t.program([t.expressionStatement(t.assignmentExpression('=', exports, parseExpression(text)))]));
  }
  const plugins: ParserPlugin[] = [
    'decorators',
    'decoratorAutoAccessors',
    'deprecatedImportAssert',
    'explicitResourceManagement',
  ];
  if (/\.[cm]?tsx?$/.test(file)) plugins.push('typescript');
  if (!/\.[cm]?ts$/.test(file)) plugins.push('jsx');
  return parse(text, { sourceType: 'unambiguous', allowReturnOutsideFunction: true, errorRecovery: true, plugins });
}

function isSpecifier({ key, parent }: NodePath): boolean {
  if (key === 'source' || t.isTSExternalModuleReference(parent)) return true;
  return (
    t.isCallExpression(parent) && (t.isImport(parent.callee) || t.isIdentifier(parent.callee, { name: 'require' }))
  );
}

function index(file: string, text: string): ParsedFile | undefined {
  const names: ParsedFile['names'] = new Map();
  const specifiers: ParsedFile['specifiers'] = [];
  const note = (name: string, path: NodePath): void => {
    if (!names.get(name)?.push(path)) names.set(name, [path]);
  };
  let script: ParsedFile | undefined;
  traverse(treeOf(file, text), {
    Program(program) {
      script = { file, text, program, names, specifiers };
      owners.set(program.node, script);
    },
    Identifier: (path) => note(path.node.name, path),
    StringLiteral(path) {
      if (isSpecifier(path)) specifiers.push(path);
      if (path.key === 'property' || path.key === 'key') note(path.node.value, path);
    },
  });
  return script;
}

export class Suite {
  /** Nodes are compared by identity, so one suite never parses a file twice. */
  private readonly scripts = new Map<string, ParsedFile | undefined>();
  private readonly mentions = new Map<string, readonly NodePath[]>();

  constructor(
    readonly repository: SourceFiles,
    readonly imports: Imports,
    private readonly textOf: (file: string) => string,
  ) {}

  /** Nothing if it does not parse. */
  script(file: string): ParsedFile | undefined {
    if (!this.scripts.has(file)) this.scripts.set(file, this.parse(file));
    return this.scripts.get(file);
  }

  imported(specifier: NodePath<t.StringLiteral>): ParsedFile | undefined {
    const file = this.imports.resolve(scriptOf(specifier).file, specifier.node.value);
    return file === undefined ? undefined : this.script(file);
  }

  /** Each place where the test code spells the name. */
  mentionsOf(name: string): readonly NodePath[] {
    const found = this.mentions.get(name) ?? this.search(name);
    this.mentions.set(name, found);
    return found;
  }

  private search(name: string): NodePath[] {
    const { repository } = this;
    const files = repository.scripts().filter((file) => repository.roughTextOf(file).includes(name));
    return files
      .filter((file) => repository.isTestCode(file))
      .flatMap((file) => this.script(file)?.names.get(name) ?? []);
  }

  /** For people. */
  placeOf(path: NodePath): string {
    return `${this.repository.pathOf(scriptOf(path).file)}:${path.node.loc?.start.line ?? 1}`;
  }

  private parse(file: string): ParsedFile | undefined {
    const text = this.textOf(file);
    const key = `${file}\0${text}`;
    if (trees.size >= MAX_TREES) trees.clear();
    if (!trees.has(key))
      trees.set(
        key,
        orNothing(() => index(file, text)),
      );
    return trees.get(key);
  }
}
