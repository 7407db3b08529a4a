import { createContext, useContext, useState } from 'react';
import { createRoot } from 'react-dom/client';

const Save = createContext();

/** `save(topic, body)` posts, and resolves to whether the server took it. */
export const useSave = () => useContext(Save);

/** A form's `onSubmit`, which saves its named fields and any others. */
export function useSubmit(topic, others) {
  const save = useSave();
  return (event) => {
    event.preventDefault();
    return save(topic, { ...Object.fromEntries(new FormData(event.currentTarget)), ...others });
  };
}

function App({ title, Screen }) {
  const [status, setStatus] = useState('');
  async function save(topic, body) {
    const headers = { 'content-type': 'application/json' };
    const { ok } = await fetch(`/api/${topic}`, { method: 'POST', headers, body: JSON.stringify(body) });
    setStatus(ok ? 'Saved' : 'Could not save');
    return ok;
  }
  return (
    <Save value={save}>
      <h1>{title}</h1>
      <Screen />
      <p role="status">{status}</p>
    </Save>
  );
}

/** Shows the screen that the path names. A screen's name is its title. */
export function mount(screens) {
  const wanted = location.pathname.split('/')[2];
  const [title, Screen] = Object.entries(screens).find(([name]) => name.toLowerCase() === wanted);
  document.title = title;
  createRoot(document.getElementById('root')).render(<App title={title} Screen={Screen} />);
}
