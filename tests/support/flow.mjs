/** Six actions on a settings page, as the observations that a worker would send. It needs no browser. */
import { ActionStatus, Toggle } from '@decision-broker/playwright/client';
import { following } from '../stand-ins/solver.mjs';

export const START = {
  aim: 'Bring the settings up to date for {name} at {email} with the digest on and Linus as an admin in place of Grace',
  inputs: ['name', 'email'],
  url: '/settings',
};

export const ACTIONS = [
  'Fill textbox "Name"',
  'Fill textbox "Email"',
  'Check checkbox "Monthly digest"',
  'Click button "Save Changes"',
  'Click button "Make admin" in row "Linus',
  'Click button "Remove" in row "Grace',
];
export const judge = following([[ACTIONS[0], 'name'], [ACTIONS[1], 'email'], ...ACTIONS.slice(2)]);

const node = (role, name = '', more = {}, ...children) => ({ role, name, ...more, children });
const group = (role, ...children) => node(role, '', {}, ...children);
const link = (name) => node('link', name, { clickable: true, url: `/${name.toLowerCase()}` });
const button = (name, more) => node('button', name, { clickable: true, ...more });
const field = (name, inputType, value) => node('textbox', name, { editable: true, required: true, inputType, value });
const flatten = ({ children, ...own }, depth = 0) => [
  { ...own, depth },
  ...children.flatMap((child) => flatten(child, depth + 1)),
];

function member(name, role) {
  const cells = [name, `${name.toLowerCase()}@example.com`, role].map((it) => node('text', it));
  return group(
    'row',
    ...cells,
    group('cell', button(role === 'Admin' ? 'Make member' : 'Make admin'), button('Remove')),
  );
}

function tree(done, scale) {
  const others = Array.from({ length: 10 * scale - 8 }, (_, at) => member(`Member${at.toString(36)}`, 'Member'));
  const notice = ['Profile saved', 'Role changed', 'Member removed'][done - 4];
  const checked = done > 2 ? Toggle.ON : Toggle.OFF;
  return group(
    'document',
    group(
      'banner',
      link('Roastery'),
      group('navigation', ...['Shop', 'Cart', 'Orders', 'Pricing', 'Help'].map(link)),
      button('A', { popup: 'menu', testId: 'account-menu' }),
    ),
    group('navigation', ...['Team', 'General', 'Activity', 'Security', 'Billing'].map(link)),
    group(
      'main',
      node('heading', 'Settings'),
      node('text', 'Last signed in on Dec 3, 2026 at 9:15 pm'),
      group('status', ...(notice ? [node('text', notice)] : [])),
      group(
        'form',
        node('heading', 'Account information'),
        node('text', 'Your name shows on orders and on the invitations that you send.'),
        field('Name', 'text', done > 0 ? '{name}' : ''),
        field('Email', 'email', done > 1 ? '{email}' : ''),
        node('checkbox', 'Monthly digest', { clickable: true, inputType: 'checkbox', checked }),
        button('Save Changes', { testId: 'save-profile' }),
        button('Cancel'),
      ),
      node('heading', 'Team members'),
      group(
        'table',
        group('row', ...['Name', 'Email', 'Role', 'Actions'].map((it) => node('columnheader', it))),
        ...(done > 5 ? [] : [member('Grace', 'Member')]),
        member('Linus', done > 4 ? 'Admin' : 'Member'),
        ...others,
      ),
    ),
    group(
      'contentinfo',
      node('text', 'Roasted weekly since 2019'),
      ...['Terms', 'Privacy', 'Status', 'Contact'].map(link),
    ),
  );
}

/** The page after `done` actions, with about 70 nodes times `scale`. Pages with different titles share no answer. */
export function observationAfter(done, { scale = 1, title = 'Settings' } = {}) {
  const lastAction = done > 0 ? { status: ActionStatus.DONE, submitted: done > 3 } : undefined;
  return { afterDecision: done, url: '/settings', title, lastAction, tree: { nodes: flatten(tree(done, scale)) } };
}
