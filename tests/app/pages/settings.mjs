import { field, html } from '../html.mjs';

const ROASTS = ['Light', 'Medium', 'Dark'];

export const signedIn = {
  'GET /settings/general': ({ user }) => ({
    title: 'General settings',
    body: html`<section>
        <h2>Profile</h2>
        <form method="post" action="/settings/profile" data-background>
          ${field('Name', 'name', 'text', user.name)} ${field('Email', 'email', 'email', user.email)}
          <button>Save Changes</button>
        </form>
      </section>
      <section>
        <h2>Preferences</h2>
        <form method="post" action="/settings/preferences" data-background>
          <div class="field">
            <label for="roast">Roast</label>
            <select id="roast" name="roast">
              ${ROASTS.map((roast) => html`<option ${roast === user.roast && 'selected'}>${roast}</option>`)}
            </select>
          </div>
          <label><input type="checkbox" name="newsletter" ${user.newsletter && 'checked'} /> Monthly newsletter</label>
          <button>Save Preferences</button>
        </form>
      </section>`,
  }),

  'POST /settings/profile': ({ store, user, form, fault }) => {
    if (fault('profile-500')) throw new Error('the users table is locked');
    if (!fault('profile-not-stored')) user.name = form.name;
    if (!fault('email-not-stored')) user.email = form.email;
    store.log(user, 'Updated the profile');
    return { say: 'profileSaved' };
  },

  'POST /settings/preferences': ({ user, form, fault }) => {
    user.roast = form.roast;
    if (!fault('newsletter-ignored')) user.newsletter = 'newsletter' in form;
    return { say: 'preferencesSaved' };
  },

  'GET /settings/security': () => ({
    title: 'Security settings',
    body: html`<section>
        <h2>Your password</h2>
        <form method="post" action="/settings/password">
          ${field('Current password', 'current', 'password')} ${field('New password', 'next', 'password')}
          ${field('Repeat new password', 'repeat', 'password')}
          <button>Change password</button>
        </form>
      </section>
      <section>
        <h2>Close the account</h2>
        <p>This removes your team, cart and orders, and cannot be undone.</p>
        <form method="post" action="/settings/delete" data-confirm="Delete this account for good?">
          ${field('Confirm with your password', 'password', 'password')}
          <button>Delete account</button>
        </form>
      </section>`,
  }),

  'POST /settings/password': ({ store, user, form, fault }) => {
    const to = '/settings/security';
    if (form.current !== user.password) return { to, alert: 'passwordWrong' };
    if (form.next !== form.repeat) return { to, alert: 'passwordsDiffer' };
    if (!fault('password-not-stored')) user.password = form.next;
    store.log(user, 'Changed the password');
    return { to, status: 'passwordChanged' };
  },

  'POST /settings/delete': ({ store, user, token, form, fault }) => {
    if (form.password !== user.password) return { to: '/settings/security', alert: 'passwordWrong' };
    if (!fault('account-not-deleted')) store.users = store.users.filter((other) => other !== user);
    store.sessions.delete(token);
    return { to: '/sign-in', status: 'accountDeleted' };
  },
};
