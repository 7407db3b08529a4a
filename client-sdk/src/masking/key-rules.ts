/** secretlint's rules. They are an ES module, which Node 20 cannot require, so the build bundles them into this file. */
// @ts-expect-error The bundler resolves it.
import { rules as preset } from '@secretlint/secretlint-rule-preset-recommend';

interface Source {
  content: string;
  contentType: 'text';
}

interface Context {
  createTranslator: () => () => undefined;
  report: (finding: { range: readonly [number, number] }) => void;
}

export interface Rule {
  meta: { id: string; type: string };
  create: (context: Context, options: object) => { file?: (source: Source) => unknown };
}

export const rules = preset as unknown as Rule[];
