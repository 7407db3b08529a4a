/** Each page holds the right control and a decoy. The stand-in can pick the right one only by its description. */
import { each, testPages } from '../support/pages.mjs';

const icon = (name = '') => `<svg width="16" height="16" class="${name}"></svg>`;
const file = { name: 'cv.txt', mimeType: 'text/plain', buffer: Buffer.from('hello') };

const PAGES = {
  'an icon button with a test id': {
    markup: each(['edit', 'trash'], (it) => `<button data-testid="${it}" onclick="say('${it}')">${icon()}</button>`),
    steps: ['Click button (test id "trash"'],
    said: 'trash',
  },
  'an icon button with only a title on its icon': {
    markup: each(
      ['Print', 'Share'],
      (it) => `<button onclick="say('${it}')"><i aria-hidden="true" title="${it}">#</i></button>`,
    ),
    steps: ['title "Share"'],
    said: 'Share',
  },
  'an icon button with only a class': {
    markup: each(['pencil', 'bell'], (it) => `<button onclick="say('${it}')">${icon(`lucide lucide-${it}`)}</button>`),
    steps: ['icon "bell"'],
    said: 'bell',
  },
  'an initial that opens a menu': {
    markup: `<button>B</button><button aria-haspopup="menu" onclick="say('menu')">A</button>`,
    steps: [/button "A" \(opens menu\)/],
    said: 'menu',
  },
  'elements with no role: a cursor, an attribute, a listener': {
    markup: `<div style="cursor:pointer" class="a">One</div><span onclick="say(2)">Two</span><div id="c">Three</div>
      <script>addEventListener('click', (e) => e.target.className === 'a' && say(1)); c.addEventListener('click', () => say(3))</script>`,
    steps: ['Click element "One"', 'Click element "Two"', 'Click element "Three"'],
    said: '123',
  },
  'hidden checkboxes behind styled labels': {
    markup: `<input id="t" type="checkbox" hidden onchange="say('terms')"><label for="t">I <a href="/terms">accept all of the terms</a></label>
      <label><input type="checkbox" checked style="position:absolute;opacity:0;width:0" onchange="say('news')"><i></i>News</label>`,
    steps: ['Check checkbox "I accept', 'Uncheck checkbox "News"'],
    said: 'termsnews',
  },
  'fields labelled by nearby text': {
    markup: each(
      ['Town', 'County'],
      (it) => `<div><span>${it}:</span><div><input oninput="say('${it} ' + value)"></div></div>`,
    ),
    options: { inputs: { place: 'Kent' } },
    steps: ['Fill textbox "County"'],
    said: 'County Kent',
  },
  'fields inside the text that labels them, and checkboxes before theirs': {
    markup:
      each(['Town', 'County'], (it) => `<div>${it}: <input type="hidden"><input oninput="say('${it}')"></div>`) +
      each(
        ['Wrap', 'Insure', 'Track'],
        (it) => `<div><input type="checkbox" onchange="say('${it}')"><b>${it}</b></div>`,
      ),
    options: { inputs: { place: 'Deal' } },
    steps: ['Fill textbox "Town"', 'Check checkbox "Insure"'],
    said: 'TownInsure',
  },
  'fields labelled by their column and row': {
    markup: `<table><thead><tr><th>Item<th>Price<th>Stock</thead><tbody>${each(['Tea', 'Jam'], (row) => `<tr><td>${row}${each([1, 2], (at) => `<td><input oninput="say('${row}${at}')">`)}`)}</table>`,
    options: { inputs: { count: 5 } },
    steps: ['Fill textbox "Stock" in row "Jam"'],
    said: 'Jam2',
  },
  'twins in table rows': {
    markup: `<table>${each(['Ada', 'Bob', 'Cy'], (it) => `<tr><td>Active<td>${it}<td><button>Edit</button><button onclick="say('${it}')">Delete</button>`)}</table>`,
    steps: [/button "Delete" in row ".*Bob"/],
    said: 'Bob',
  },
  'icon twins in table rows': {
    markup: `<table>${each(['Ada', 'Bob'], (row) => `<tr><td>${row}<td>${each(['pen', 'trash'], (it) => `<button onclick="say('${it} ${row}')">${icon(`icon-${it}`)}</button>`)}`)}</table>`,
    steps: [/icon "trash".* in row "Bob"/],
    said: 'trash Bob',
  },
  'twins in cards whose title is no heading': {
    markup: each(
      ['Basic', 'Plus'],
      (it) => `<div><div><b>${it}</b></div><div><span>$5</span><button onclick="say('${it}')">Buy</button></div></div>`,
    ),
    steps: ['button "Buy" for "Plus'],
    said: 'Plus',
  },
  'a button inside a link': {
    markup: `<a href="#go" onclick="say('go')"><button>General</button></a>`,
    steps: ['Click button "General"'],
    said: 'go',
    offered: 1,
  },
  'native selects, single and multiple': {
    markup: `<label>Country <select onchange="say(value)"><option>US<optgroup label="Europe"><option>UK</optgroup></select></label>
      <select multiple aria-label="Tags" onchange="say(selectedOptions.length)"><option selected>a<option>b</select>`,
    options: { inputs: { country: 'UK' } },
    steps: [/Select option "{country}".* in combobox "Country"/, 'Select option "b" in listbox "Tags"'],
    said: 'UK2',
  },
  'a custom dropdown': {
    markup: `<span>Size</span><div role="combobox" tabindex="0" onclick="list.hidden = false">Choose</div>
      <div id="list" role="listbox" hidden>${each(['Small', 'Large'], (it) => `<div role="option" onclick="say('${it}')">${it}</div>`)}</div>`,
    steps: ['Click combobox "Size"', 'Click option "Large"'],
    said: 'Large',
  },
  'an autocomplete that waits for typing to stop': {
    markup: `<input role="combobox" aria-label="City" oninput="setTimeout(() => hits.hidden = false, 250)">
      <ul id="hits" hidden style="cursor:pointer">${each(['Parma', 'Paris'], (it) => `<li onmousedown="say('${it}')">${it}`)}</ul>`,
    aim: 'Look up "Par" and take Paris',
    steps: ['Fill combobox "City"', /Click .*"Paris"/],
    said: 'Paris',
  },
  'a date input': {
    markup: `<label>Arrival <input type="date" onchange="say(value)"></label>`,
    options: { inputs: { day: '2027-01-31' } },
    steps: ['Fill textbox "Arrival" (date)'],
    said: '2027-01-31',
  },
  'sliders, native and custom': {
    markup: `<input type="range" aria-label="Volume" onchange="say(value)">
      <div role="slider" aria-label="Bass" aria-valuenow="5" tabindex="0" onkeydown="this.ariaValueNow -= event.key === 'ArrowLeft' ? 1 : -1; say('/' + this.ariaValueNow)">o</div>`,
    aim: 'Volume should be 70 with bass at 3',
    steps: ['Set slider "Volume" to 70', 'Set slider "Bass" to 3'],
    said: '70/4/3',
  },
  contenteditable: {
    markup: `<p>Comment</p><div contenteditable oninput="say(this.innerText)"><p>old</p></div>`,
    aim: 'Comment "Good, then. Ship it!"',
    steps: ['Fill textbox "Comment"'],
    said: 'Good, then. Ship it!',
  },
  'a hidden file input': {
    markup: `<label>Attach CV<input type="file" hidden onchange="say(files[0].name)"></label>`,
    options: { files: { cv: file } },
    steps: ['Upload {cv} to file input "Attach CV"'],
    said: 'cv.txt',
  },
  'a button that opens a file chooser': {
    markup: `<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: (e) => say(e.target.files[0].name) }).click()">Browse</button>`,
    options: { files: { cv: file } },
    steps: ['"Browse"', 'Upload {cv} to the file chooser'],
    said: 'cv.txt',
  },
  'Enter to submit': {
    markup: `<input placeholder="What needs doing?" onkeydown="event.key === 'Enter' && say(value)">`,
    options: { inputs: { todo: 'Milk' } },
    steps: ['Fill textbox "What needs doing?"', 'Press Enter in'],
    said: 'Milk',
  },
  'hover menus, by CSS and by script': {
    markup: `<style>.menu ul { display: none } .menu:hover ul { display: block }</style><p id="more">More</p>
      <div class="menu"><span>Products</span><ul><li><a href="#t" onclick="say('tea')">Tea</a></ul></div>
      <script>more.addEventListener('mouseenter', () => more.insertAdjacentHTML('afterend', '<button onclick="say(1)">Help</button>'), { once: true })</script>`,
    steps: ['Hover over element "Products"', 'Click link "Tea"', 'Hover over element "More"', '"Help"'],
    said: 'tea1',
  },
  'a row whose buttons show on hover': {
    markup: `<style>li button { visibility: hidden } li:hover button { visibility: visible }</style>
      <ul>${each(['Milk', 'Eggs'], (it) => `<li>${it} <button onclick="say('${it}')">Delete</button>`)}</ul>`,
    steps: [/Hover over .*"Eggs"/, /"Delete".*Eggs/],
    said: 'Eggs',
  },
  'HTML drag and drop': {
    markup: `${each(['Plan', 'Build'], (it) => `<div draggable="true" ondragstart="held = '${it}'">${it}</div>`)}
      ${each(['Doing', 'Done'], (it) => `<div style="height:80px" ondragover="return false" ondrop="say(held + '${it}')"><h2>${it}</h2></div>`)}`,
    steps: ['Drag element "Build" onto element "Done"'],
    said: 'BuildDone',
  },
  'drag and drop by pointer events': {
    markup: `<div class="lane"><b>Open</b><div style="cursor:grab">Card</div></div><div class="lane" style="height:90px"><b>Shipped</b></div>
      <script>onpointerdown = (e) => held = e.target.textContent; onpointerup = (e) => say(held + e.target.textContent)</script>`,
    steps: ['Drag element "Card" onto element "Shipped"'],
    said: 'CardShipped',
  },
  'open shadow DOM, with a slot': {
    markup: `<div id="host">Ship it</div><script>host.attachShadow({ mode: 'open' }).innerHTML =
      '<label>Note <input></label><button onclick="say(this.getRootNode().querySelector(\\'input\\').value)"><slot></slot></button>'</script>`,
    options: { inputs: { note: 'Fragile' } },
    steps: ['Fill textbox "Note"', 'Click button "Ship it"'],
    said: 'Fragile',
  },
  'alert, confirm and prompt': {
    markup: `<button onclick="alert('Hello'); say(confirm('Keep?')); say(confirm('Drop?')); say(prompt('Name?'))">Ask</button>`,
    options: { inputs: { name: 'Ada', other: 'Bob' } },
    steps: [
      '"Ask"',
      'Accept alert dialog "Hello"',
      'Dismiss confirm dialog "Keep?"',
      'Accept confirm',
      ['Accept prompt', 'other'],
    ],
    said: 'falsetrueBob',
  },
  'a control that is busy and disabled for a while': {
    markup: `<button id="b" disabled onclick="say('sent')">Send</button><script>setTimeout(() => b.disabled = false, 1200)</script>`,
    steps: ['Click button "Send"'],
    said: 'sent',
  },
  'a list that redraws itself all the time': {
    markup: `<ul id="list"></ul><script>(draw = () => list.innerHTML = ['Ada', 'Bob'].map((it) => '<li>' + it + ' <button onclick="say(\\'' + it + '\\')">Pick</button>').join(''))(); setInterval(draw, 900)</script>`,
    steps: ['"Pick" for "Bob"'],
    said: 'Bob',
  },
};

testPages('hard-pages', PAGES);
