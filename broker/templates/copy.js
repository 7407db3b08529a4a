// The buttons are hidden until this has run.
for (const button of document.querySelectorAll('button[data-copies]')) {
  const code = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.addEventListener('click', async () => {
    getSelection().selectAllChildren(code);
    // Over plain HTTP there is no clipboard to write to, but a selection can still be copied.
    const writing = navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    const isCopied = (await writing) || document.execCommand('copy');
    button.nextElementSibling.textContent = isCopied ? 'Copied' : 'Selected: copy it with the keyboard';
  });
}
