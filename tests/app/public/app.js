const menu = document.getElementById('user-menu');
const avatar = document.querySelector('.avatar');

function showMenu(open) {
  menu.hidden = !open;
  avatar?.setAttribute('aria-expanded', open);
  document.getElementById('shell').setAttribute('aria-hidden', open);
}

function toast(text) {
  const element = Object.assign(document.createElement('div'), {
    className: 'toast',
    role: 'status',
    textContent: text,
  });
  document.body.append(element);
  setTimeout(() => element.remove(), 4000);
}

avatar?.addEventListener('click', () => showMenu(true));
addEventListener('keydown', (event) => event.key === 'Escape' && showMenu(false));
addEventListener('message', (event) => event.data.paid && location.assign(`/orders/${event.data.paid}`));

addEventListener('submit', async (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (!('background' in form.dataset)) return;
  event.preventDefault();
  const button = form.querySelector('button');
  button.disabled = true;
  const response = await fetch(form.action, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
  button.disabled = false;
  toast(response.ok ? await response.text() : 'Something went wrong');
});
