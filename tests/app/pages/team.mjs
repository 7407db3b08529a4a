import { randomUUID } from 'node:crypto';
import { action, field, html } from '../html.mjs';

const to = '/team';

function memberRow(member) {
  return html`<tr>
    <td>${member.name}</td>
    <td>${member.role}</td>
    <td>${member.role === 'Member' && action(`/members/${member.id}/promote`, 'Make admin')}</td>
    <td>${action(`/members/${member.id}/remove`, 'Remove', `Remove ${member.name} from the team?`)}</td>
  </tr>`;
}

function invitationRow(invitation) {
  return html`<li>
    <div>${invitation.email}</div>
    <div>Invited as ${invitation.role}</div>
    ${action(`/invitations/${invitation.id}/revoke`, 'Revoke')}
  </li>`;
}

export const signedIn = {
  'GET /': () => ({ to }),

  'GET /team': ({ user, fault }) => ({
    title: 'Your team',
    body: html`<section>
        <h2>Members</h2>
        <table data-testid="members">
          <thead>
            <tr><th>Person</th><th>Access</th><th></th><th></th></tr>
          </thead>
          <tbody>
            <tr><td>${user.email}</td><td>${fault('owner-shown-as-member') ? 'Member' : 'Owner'}</td></tr>
            ${user.members.map(memberRow)}
          </tbody>
        </table>
      </section>
      <section>
        <h2>Invite someone</h2>
        <form method="post" action="/invitations">
          ${field('Their email', 'email', 'email')}
          <fieldset>
            <legend>Role</legend>
            <label><input type="radio" name="role" value="Member" checked /> Member</label>
            <label><input type="radio" name="role" value="Admin" /> Admin</label>
          </fieldset>
          <button>Send invitation</button>
        </form>
        <ul aria-label="Pending invitations">
          ${user.invitations.map(invitationRow)}
        </ul>
      </section>`,
  }),

  'POST /invitations': ({ store, user, form, fault }) => {
    const isKnown = user.invitations.some((invitation) => invitation.email === form.email);
    if (isKnown && !fault('invitation-duplicated')) return { to, alert: 'alreadyInvited' };
    const role = fault('invitation-wrong-role') ? 'Member' : form.role;
    if (!fault('invitation-not-stored')) user.invitations.push({ id: randomUUID(), email: form.email, role });
    store.log(user, 'Invited someone');
    return { to, status: 'invited' };
  },

  'POST /invitations/:id/revoke': ({ user, id, fault }) => {
    if (!fault('revoke-skipped')) user.invitations = user.invitations.filter((invitation) => invitation.id !== id);
    return { to, status: 'revoked' };
  },

  'POST /members/:id/promote': ({ user, id, fault }) => {
    if (!fault('role-not-stored')) user.members.find((member) => member.id === id).role = 'Admin';
    return { to, status: 'roleChanged' };
  },

  'POST /members/:id/remove': ({ user, id, fault }) => {
    const gone = fault('wrong-member-removed') ? user.members[0].id : id;
    user.members = user.members.filter((member) => member.id !== gone);
    return { to, status: 'memberRemoved' };
  },
};
