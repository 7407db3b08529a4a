import { EditorContent, useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { mount, useSave } from './shared/app.jsx';

function Note() {
  const save = useSave();
  const editor = useEditor({ extensions: [StarterKit], content: '<p>The launch is on Monday.</p>', autofocus: true });
  return (
    <>
      <div>
        <button onClick={() => editor.chain().focus().toggleBold().run()}>Bold</button>
        <button onClick={() => editor.chain().focus().toggleItalic().run()}>Italic</button>
        <button onClick={() => editor.chain().focus().toggleBulletList().run()}>Bullet list</button>
      </div>
      <EditorContent editor={editor} />
      <button onClick={() => save('note', { html: editor.getHTML() })}>Save</button>
    </>
  );
}

mount({ Note });
