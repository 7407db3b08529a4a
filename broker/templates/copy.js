// The buttons are hidden until this has run. One that names no element copies the patch that it is in.
for (const button of document.querySelectorAll('button[data-copies]')) {
  const code = document.getElementById(button.dataset.copies) ?? button.closest('.patch').querySelector('pre code');
  button.hidden = false;
  button.addEventListener('click', async () => {
    getSelection().selectAllChildren(code);
    // Over plain HTTP there is no clipboard to write to, but a selection can still be copied.
    const writing = navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    const isCopied = (await writing) || document.execCommand('copy');
    button.nextElementSibling.textContent = isCopied ? 'Copied' : 'Selected: copy it with the keyboard';
  });
}

for (const code of document.querySelectorAll('.patch pre code')) {
  code.parentElement.addEventListener('keydown', (event) => {
    if (event.key !== 'a' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    getSelection().selectAllChildren(code);
  });
  // A selection ends at the last visible character, and git needs the blank lines and line ends after it.
  document.addEventListener('copy', (event) => {
    const selection = getSelection();
    if (!selection.containsNode(code, true) || String(selection.getRangeAt(0)).trim() !== code.textContent.trim()) return;
    event.preventDefault();
    event.clipboardData.setData('text/plain', code.textContent);
  });
}
