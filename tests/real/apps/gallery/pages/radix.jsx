import { ContextMenu, Dialog, DropdownMenu, Select, Switch, Tabs, Toast } from 'radix-ui';
import { useEffect, useState } from 'react';
import { mount, useSave, useSubmit } from './shared/app.jsx';

// Radix comes unstyled.
const PANEL = { padding: 8, background: 'white', border: '1px solid #888' };
const OVERLAY = { position: 'fixed', inset: 0, background: '#0006' };
const CENTRED = { ...PANEL, position: 'fixed', top: '30%', left: '40%' };
const FILES = ['Budget.xlsx', 'Roadmap.pdf', 'Minutes.docx'];

function Preferences() {
  return (
    <Tabs.Root defaultValue="general">
      <Tabs.List aria-label="Sections">
        <Tabs.Trigger value="general">General</Tabs.Trigger>
        <Tabs.Trigger value="privacy">Privacy</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="general">
        <form onSubmit={useSubmit('general')}>
          <label htmlFor="language">Language</label>
          <Select.Root name="language" defaultValue="English">
            <Select.Trigger id="language">
              <Select.Value />
              <Select.Icon />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content style={PANEL}>
                <Select.Viewport>
                  {['English', 'French', 'German', 'Polish'].map((language) => (
                    <Select.Item key={language} value={language}>
                      <Select.ItemText>{language}</Select.ItemText>
                    </Select.Item>
                  ))}
                </Select.Viewport>
              </Select.Content>
            </Select.Portal>
          </Select.Root>
          <button>Save</button>
        </form>
      </Tabs.Content>
      <Tabs.Content value="privacy">
        <form onSubmit={useSubmit('privacy')}>
          <label htmlFor="usage">Share usage data</label>
          <Switch.Root id="usage" name="usage" defaultChecked style={{ width: 42, height: 24 }}>
            <Switch.Thumb />
          </Switch.Root>
          <button>Save</button>
        </form>
      </Tabs.Content>
    </Tabs.Root>
  );
}

function FileMenu({ file }) {
  const save = useSave();
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger aria-label="More actions">⋯</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content style={PANEL}>
          <DropdownMenu.Item onSelect={() => save('file', { file, action: 'Share' })}>Share</DropdownMenu.Item>
          <DropdownMenu.Sub>
            <DropdownMenu.SubTrigger>Move to</DropdownMenu.SubTrigger>
            <DropdownMenu.Portal>
              <DropdownMenu.SubContent style={PANEL}>
                {['Finance', 'Legal', 'Planning'].map((folder) => (
                  <DropdownMenu.Item key={folder} onSelect={() => save('file', { file, folder })}>
                    {folder}
                  </DropdownMenu.Item>
                ))}
              </DropdownMenu.SubContent>
            </DropdownMenu.Portal>
          </DropdownMenu.Sub>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Files() {
  const save = useSave();
  return FILES.map((file) => (
    <div key={file} className="file" style={{ display: 'flex', gap: 16, padding: 8 }}>
      <ContextMenu.Root>
        <ContextMenu.Trigger style={{ width: 200 }}>{file}</ContextMenu.Trigger>
        <ContextMenu.Portal>
          <ContextMenu.Content style={PANEL}>
            {['Download', 'Duplicate', 'Delete'].map((action) => (
              <ContextMenu.Item key={action} onSelect={() => save('file', { file, action })}>
                {action}
              </ContextMenu.Item>
            ))}
          </ContextMenu.Content>
        </ContextMenu.Portal>
      </ContextMenu.Root>
      <FileMenu file={file} />
    </div>
  ));
}

function Workspace() {
  const save = useSave();
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState('');
  useEffect(() => {
    const listen = (event) => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    document.addEventListener('keydown', listen);
    return () => document.removeEventListener('keydown', listen);
  }, []);
  const commands = ['New invoice', 'New customer', 'Export report', 'Invite teammate'];
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <p>Nothing is due today.</p>
      <Dialog.Portal>
        <Dialog.Overlay style={OVERLAY} />
        <Dialog.Content style={CENTRED} aria-describedby={undefined}>
          <Dialog.Title>Commands</Dialog.Title>
          <input placeholder="Search commands" value={query} onChange={(event) => setQuery(event.target.value)} />
          {commands
            .filter((command) => command.toLowerCase().includes(query.toLowerCase()))
            .map((command) => (
              <Dialog.Close key={command} style={{ display: 'block' }} onClick={() => save('command', { command })}>
                {command}
              </Dialog.Close>
            ))}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Trash() {
  const save = useSave();
  const [deleted, setDeleted] = useState();
  async function remove(file) {
    if (await save('trash', { deleted: file })) setDeleted(file);
  }
  return (
    <Toast.Provider>
      <ul>
        {FILES.map((file) => (
          <li key={file}>
            {file} <button onClick={() => remove(file)}>Delete</button>
          </li>
        ))}
      </ul>
      {deleted && (
        <Toast.Root key={deleted} style={PANEL} onOpenChange={() => setDeleted()}>
          <Toast.Title>{`Deleted ${deleted}`}</Toast.Title>
          <Toast.Action altText="Restore it from the bin" onClick={() => save('trash', { restored: deleted })}>
            Undo
          </Toast.Action>
        </Toast.Root>
      )}
      <Toast.Viewport style={{ position: 'fixed', right: 16, bottom: 16, listStyle: 'none' }} />
    </Toast.Provider>
  );
}

mount({ Preferences, Files, Workspace, Trash });
