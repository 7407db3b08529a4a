/** What a selector asks of its element, so that the words for it can ask the same. */
import type { LocatorTraits } from '../../../broker/gen/decision_broker/v1/convert_pb.js';
import type { Plain } from '../../../broker/plain.js';

const MAX_TERMS = 16;
const MAX_TERM_LENGTH = 200;
const QUOTED = /"((?:[^"\\]|\\.)*)"([is]?)|'((?:[^'\\]|\\.)*)'/g;
const UNQUOTED = /\brole=(\w+)|=\/\^?([\p{L}\p{N} ]+)\$?\/|(?:^|>> )text=([^"'/][^>]*)/gu;
const POSITIONAL = /(^|>> )nth=|:(nth|first|last)-/;
/** These match a piece of a text, in any letter case. */
const LOOSE = /"i\b|=\/|has-text|:text\(|(^|>> )text=[^"']/;

export function traitsOf(selector: string): Plain<LocatorTraits> {
  const quoted = Array.from(selector.matchAll(QUOTED), ([, double, , single]) => double ?? single ?? '');
  const unquoted = Array.from(selector.matchAll(UNQUOTED), ([, role, pattern, text]) => role ?? pattern ?? text ?? '');
  const terms = [...quoted, ...unquoted].map((term) => term.replace(/\\(.)/g, '$1').trim());
  const links = selector.split(' >> ').filter((link) => !/^(nth|visible)=/.test(link));
  const last = links.at(-1) ?? '';
  return {
    terms: terms.filter((term) => term !== '' && term.length <= MAX_TERM_LENGTH).slice(-MAX_TERMS),
    // A test id or a class is gone with its control, where a longer name may be another's.
    isExact: !LOOSE.test(last),
    isPositional: POSITIONAL.test(selector),
  };
}
