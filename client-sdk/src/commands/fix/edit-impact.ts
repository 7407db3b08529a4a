/** Which tests may run an edited place. In doubt, a test is among them. */
import { realpathSync } from 'node:fs';
import { traverseFast, type Node } from '@babel/types';
import type { Edit, Sources } from '../../codemod/source/index.js';
import type { ParsedFile } from '../../codemod/source/script.js';
import type { ListedTest, Listing } from '../../codemod/trials/reports.js';
import { groupsOf } from '../../util/groups.js';
import { listedByGit, rootOf } from '../git.js';

const MAX_NAMES = 100;
const SCRIPTS = ['*.[jt]s', '*.[cm][jt]s', '*.[jt]sx'];

/** Code that runs only for certain tests, or only where a class member's name is used. */
type Holder = { start: number; end: number } & ({ tests: ListedTest[] } | { member: string });

function memberOf(node: Node): string | undefined {
  const isMember = node.type === 'ClassProperty' || (node.type === 'ClassMethod' && node.kind !== 'constructor');
  if (isMember) return !node.computed && node.key.type === 'Identifier' ? node.key.name : undefined;
  if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = node.left;
  return object.type === 'ThisExpression' && !computed && property.type === 'Identifier' ? property.name : undefined;
}

/** `tests` are those that the file declares. */
function holdersIn(script: ParsedFile | undefined, tests: ListedTest[]): Holder[] {
  const holders: Holder[] = [];
  const visit = (node: Node): void => {
    const range = { start: node.start ?? 0, end: node.end ?? 0 };
    const member = memberOf(node);
    if (member) holders.push({ ...range, member });
    if (node.type !== 'CallExpression') return;
    const { start, end } = node.callee.loc ?? {};
    // Playwright places a test at its callee's last name, or at the bracket after it.
    const isHere = ({ line, column }: ListedTest): boolean =>
      line === end?.line && line === start?.line && column > start.column && column <= end.column + 1;
    const declared = tests.filter(isHere);
    if (declared.length > 0) holders.push({ ...range, tests: declared });
  };
  if (script) traverseFast(script.program.node, visit);
  return holders;
}

export class EditImpact {
  private readonly root: string;
  private readonly bySpec: Map<string, ListedTest[]>;
  private readonly holders = new Map<string, Holder[]>();
  private readonly reached = new Map<string, Set<string>>();

  constructor(
    private readonly unedited: Sources,
    private readonly listing: Listing,
  ) {
    this.root = rootOf(listing.rootDir);
    this.bySpec = new Map(
      groupsOf(listing.tests, ({ spec }) => spec).map((tests) => [realpathSync(tests[0].spec), tests]),
    );
  }

  touches(edit: Edit, test: ListedTest): boolean {
    const ids = this.reached.get(edit.id) ?? this.idsFor(edit);
    this.reached.set(edit.id, ids);
    return ids.has(test.id);
  }

  /** Whether a trial of `test` runs `other` first. */
  runsBefore(other: ListedTest, test: ListedTest): boolean {
    const { tests } = this.listing;
    if (test.series && test.series === other.series) {
      const placeOf = ({ id }: ListedTest): number => tests.findIndex((listed) => listed.id === id);
      return placeOf(other) < placeOf(test);
    }
    return this.dependenciesOf(test.project).includes(other.project);
  }

  /** The tests that a trial of these runs. */
  withPrerequisites(tests: ListedTest[]): ListedTest[] {
    const projects = new Set(tests.flatMap((test) => this.dependenciesOf(test.project)));
    const isNeeded = (other: ListedTest): boolean =>
      projects.has(other.project) || (Boolean(other.series) && tests.some((test) => this.runsBefore(other, test)));
    return [...tests, ...this.listing.tests.filter(isNeeded)];
  }

  private dependenciesOf(project: string): string[] {
    const direct = this.listing.projects.find(({ name }) => name === project)?.dependencies ?? [];
    return direct.flatMap((name) => [name, ...this.dependenciesOf(name)]);
  }

  private idsFor({ file, start }: Edit): Set<string> {
    const loading = this.loading(file);
    const using = this.using(file, start);
    return new Set(loading.filter((test) => !using || using.has(test)).map((test) => test.id));
  }

  /** The configuration is loaded for every test. */
  private loading(file: string): ListedTest[] {
    const importers = this.unedited.importersOf(file);
    const { configFile, tests } = this.listing;
    if (configFile && importers.includes(realpathSync(configFile))) return tests;
    return importers.flatMap((importer) => this.bySpec.get(importer) ?? []);
  }

  /** Follows members by their names, up to the tests. `undefined` if that cannot be done. */
  private using(file: string, offset: number): Set<ListedTest> | undefined {
    const [tests, names] = [new Set<ListedTest>(), new Set<string>()];
    const follow = (file: string, offset: number): void => {
      const holder = this.holdersOf(file).findLast(({ start, end }) => start <= offset && offset < end);
      if (holder && 'member' in holder) names.add(holder.member);
      else for (const test of holder?.tests ?? this.loading(file)) tests.add(test);
    };
    follow(file, offset);
    for (const name of names) {
      const search = ['grep', '-z', '--untracked', '--files-with-matches', '--fixed-strings', '--word-regexp'];
      const files = listedByGit(this.root, [...search, '-e', name, '--', ...SCRIPTS]);
      if (!files || names.size > MAX_NAMES || !/^\w+$/.test(name)) return undefined;
      for (const user of files.filter((found) => this.loading(found).length > 0))
        for (const { index } of this.unedited.textOf(user).matchAll(new RegExp(`\\b${name}\\b`, 'g')))
          follow(user, index);
    }
    return tests;
  }

  /** Outer ones come first. */
  private holdersOf(file: string): Holder[] {
    const declared = (this.bySpec.get(file) ?? []).filter((test) => test.file === test.spec);
    const holders = this.holders.get(file) ?? holdersIn(this.unedited.suite().script(file), declared);
    this.holders.set(file, holders);
    return holders;
  }
}
