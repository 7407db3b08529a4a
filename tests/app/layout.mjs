import { html } from './html.mjs';

function navigation(user) {
  return html`<nav aria-label="Main">
      <a href="/team">Team</a>
      <a href="/shop">Shop</a>
      <a href="/cart">Cart</a>
      <a href="/orders">Orders</a>
      <a href="/settings/general">General</a>
      <a href="/settings/security">Security</a>
      <a href="/activity">Activity</a>
    </nav>
    <button class="avatar" aria-haspopup="menu" aria-expanded="false" data-testid="user-menu">${user.name[0]}</button>`;
}

export function layout({ title, body, user, notice }) {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <title>${title} · Roastery</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/public/app.css" />
      </head>
      <body>
        <div id="shell">
          <header><a class="brand" href="/">Roastery</a>${user && navigation(user)}</header>
          <main>
            <h1>${title}</h1>
            ${notice && html`<p class="notice" role="${notice.role}">${notice.text}</p>`} ${body}
          </main>
        </div>
        <div id="user-menu" class="backdrop" hidden>
          <div role="menu" aria-label="Account">
            <a role="menuitem" href="/settings/general">Settings</a>
            <form method="post" action="/sign-out"><button role="menuitem">Sign out</button></form>
          </div>
        </div>
        <script src="/public/app.js"></script>
      </body>
    </html>`;
}
