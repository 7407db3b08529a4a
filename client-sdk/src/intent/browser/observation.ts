/** Turns what was read from the page into what the broker may see. */
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { NodeSchema } from '../../broker/gen/decision_broker/v1/page_pb.js';
import type { RawNode } from '../../in-page/types.js';
import type { Masker } from '../../masking/masker.js';
import type { Span } from '../../masking/spans.js';
import { cut } from '../../util/text.js';

const MAX_TEXT = 4000;
const LABEL_FIELDS = ['placeholder', 'testId', 'popup', 'column'] as const;

type MaskedNode = MessageInitShape<typeof NodeSchema>;

/** Text is cut only after masking, so that no part of a value survives. */
function bounded(masked: string): string {
  return cut(masked, MAX_TEXT);
}

export function maskText(masker: Masker, text: string): string {
  return bounded(masker.text(text));
}

function isField({ inputType, editable, role }: RawNode): boolean {
  return Boolean(inputType || editable) || role === 'combobox';
}

/** A secret may be spread over neighbouring texts, or over neighbouring fields, so each kind is also read as one. */
export function maskNodes(masker: Masker, nodes: RawNode[]): MaskedNode[] {
  const isContent = (node: RawNode, at: number): boolean => !isField(node) && (nodes[at + 1]?.depth ?? 0) <= node.depth;
  const names = masker.echoes.across(
    nodes.map((node, at) => ({
      text: isContent(node, at) ? (node.name ?? '') : '',
      isControl: node.clickable && node.role !== 'generic',
    })),
  );
  const values = masker.echoes.across(nodes.map((node) => ({ text: node.value ?? '' })));
  return nodes.map((node, at) => maskNode(masker, node, { name: names[at], value: values[at] }));
}

/** The texts that came and went. The page reports each only once, so a code's digits may not all be there. */
export function maskFlashed(masker: Masker, texts: string[]): string[] {
  const inOrder = masker.echoes.across(texts.map((text) => ({ text })));
  const inAnyOrder = masker.echoes.among(texts);
  return texts.map((text, at) => bounded(masker.text(text, [...(inOrder[at] ?? []), ...(inAnyOrder[at] ?? [])])));
}

function maskName(masker: Masker, node: RawNode, shares?: Span[]): string {
  const { name = '', role, clickable } = node;
  if (/^(option|radio|menuitemradio)$/.test(role)) return masker.value(name, { isChoice: true }, shares);
  return clickable || isField(node) ? masker.label(name, shares) : masker.text(name, shares);
}

function maskNode(
  masker: Masker,
  { password, typed, isBox, ...raw }: RawNode,
  shares: { name?: Span[]; value?: Span[] },
): MaskedNode {
  const node = { ...raw };
  for (const field of LABEL_FIELDS) if (raw[field]) node[field] = bounded(masker.label(raw[field]));
  if (raw.url) node.url = maskText(masker, raw.url);
  if (raw.hint) node.hint = bounded(masker.markup(raw.hint));
  if (raw.name) node.name = bounded(maskName(masker, raw, shares.name));
  if (raw.value) {
    const field = { typed, password, isBox, isChoice: raw.inputType === 'select' };
    node.value = bounded(
      isField(raw) ? masker.value(raw.value, field, shares.value) : masker.text(raw.value, shares.value),
    );
  }
  if (raw.validationMessage) {
    // The browser quotes the value, or a part of it, in its message.
    const isMasked = (quoted: string): boolean =>
      node.value !== raw.value && quoted.length > 1 && Boolean(raw.value?.includes(quoted));
    const hide = (all: string, quoted: string): string => (isMasked(quoted) ? 'The value' : all);
    node.validationMessage = maskText(masker, raw.validationMessage.replace(/'([^']+)'/g, hide));
  }
  return node;
}
