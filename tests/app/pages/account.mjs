import { field, html } from '../html.mjs';

export const open = {
  'GET /sign-up': () => ({
    title: 'Create your account',
    body: html`<form method="post">
        ${field('Name', 'name')} ${field('Email', 'email', 'email')} ${field('Password', 'password', 'password')}
        <button>Create account</button>
      </form>
      <p>Been here before? <a href="/sign-in">Sign in instead</a></p>`,
  }),

  'POST /sign-up': ({ store, form }) => {
    if (store.find(form.email)) return { to: '/sign-up', alert: 'emailTaken' };
    const user = store.createUser(form);
    store.log(user, 'Signed up');
    return { to: '/team', status: 'signedUp', session: store.startSession(user) };
  },

  'GET /sign-in': () => ({
    title: 'Welcome back',
    body: html`<form method="post">
        ${field('Email', 'email', 'email')} ${field('Password', 'password', 'password')}
        <button data-testid="sign-in">Sign in</button>
      </form>
      <p>New to Roastery? <a href="/sign-up">Create an account</a></p>`,
  }),

  'POST /sign-in': ({ store, form, fault }) => {
    if (fault('sign-in-500')) throw new Error('the session table is locked');
    const user = store.find(form.email);
    const matches = user?.password === form.password || (user && fault('sign-in-any-password'));
    if (!matches) return { to: '/sign-in', alert: 'badCredentials' };
    store.log(user, 'Signed in');
    return { to: '/team', session: store.startSession(user) };
  },
};

export const signedIn = {
  'POST /sign-out': ({ store, token, fault }) => {
    if (!fault('sign-out-keeps-cookie')) store.sessions.delete(token);
    return { to: '/sign-in', status: 'signedOut' };
  },

  'GET /activity': ({ user }) => ({
    title: 'Activity log',
    body: html`<ul aria-label="Recent activity">
      ${user.activity.map(({ what, at }) => html`<li><div>${what}</div><small>${at.toISOString()}</small></li>`)}
    </ul>`,
  }),
};
