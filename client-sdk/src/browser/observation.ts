/** Turns what was read from the page into what the broker may see. */
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { NodeSchema } from '../gen/decision_broker/v1/page_pb.js';
import type { RawNode } from '../in-page/types.js';
import type { Masker } from '../mask.js';

const MAX_TEXT = 4000;
const TEXT_FIELDS = ['url', 'placeholder', 'testId', 'popup', 'column'] as const;

/** Text is cut only after masking, so that no part of a value survives. */
function cut(masked: string): string {
  return Buffer.from(masked.slice(0, MAX_TEXT)).toString();
}

export function maskText(masker: Masker, text: string): string {
  return cut(masker.text(text));
}

export function maskNode(
  masker: Masker,
  { password, typed, isBox, ...raw }: RawNode,
): MessageInitShape<typeof NodeSchema> {
  const node = { ...raw };
  for (const field of TEXT_FIELDS) if (raw[field]) node[field] = maskText(masker, raw[field]);
  if (raw.hint) node.hint = cut(masker.markup(raw.hint));
  const isChoice = /^(option|radio|menuitemradio)$/.test(raw.role);
  if (raw.name) node.name = isChoice ? masker.value(raw.name) : maskText(masker, raw.name);
  const isField = Boolean(raw.inputType || raw.editable) || raw.role === 'combobox';
  if (raw.value)
    node.value = isField ? cut(masker.value(raw.value, { typed, password, isBox })) : maskText(masker, raw.value);
  if (raw.validationMessage) {
    // The browser quotes the value, or a part of it, in its message.
    const isMasked = (quoted: string): boolean =>
      node.value !== raw.value && quoted.length > 1 && Boolean(raw.value?.includes(quoted));
    const hide = (all: string, quoted: string): string => (isMasked(quoted) ? 'The value' : all);
    node.validationMessage = maskText(masker, raw.validationMessage.replace(/'([^']+)'/g, hide));
  }
  return node;
}
