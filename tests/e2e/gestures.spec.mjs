/** What a person can do with a pointer and a keyboard, an attempt can do, where the aim or the page calls for it. */
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, optionsOf, test } from '../support/fixtures.mjs';
import { each, testPages } from '../support/pages.mjs';

const FILES = ['Notes', 'Plans', 'Taxes'];
/** Nothing on these items shows that they react. */
const delegated = (event, script) =>
  `<ul>${each(FILES, (it) => `<li><span>${it}</span></li>`)}</ul>
  <script>addEventListener('${event}', (e) => { if (e.target.localName === 'span') { e.preventDefault(); ${script} } })</script>`;
const boxes = (advance) =>
  `<div>${each([1, 2, 3, 4, 5, 6], (it) => `<input maxlength="1" aria-label="Digit ${it}" onkeyup="${advance}">`)}</div>
  <button onclick="say([...document.querySelectorAll('input')].map((it) => it.value).join(''))">Send</button>`;
const segment = (name, length) =>
  `<span role="spinbutton" contenteditable aria-label="${name}" onkeydown="event.preventDefault(); this.textContent = (this.textContent + event.key).replace(/\\D/g, '');
    if (this.textContent.length === ${length}) this.nextElementSibling?.focus()">__</span>`;
const column = (title, cards = '') =>
  `<div style="width:200px"><div>${title}</div><div data-list="${title}" style="min-height:80px">${cards}</div></div>`;

testPages('gestures', {
  'a double click that the aim names': {
    markup: delegated('dblclick', 'say(e.target.textContent)'),
    aim: 'Double-click Plans',
    steps: ['Double-click element "Plans"'],
    said: 'Plans',
    isExplicit: true,
  },
  'a double click that the page listens for': {
    markup: each(FILES, (it) => `<div ondblclick="say('${it}')">${it}</div>`),
    steps: ['Double-click element "Taxes"'],
    said: 'Taxes',
  },
  'a double click that the page asks for in words': {
    markup: `<p>Double-click to rename</p>${delegated('dblclick', 'say(e.target.textContent)')}`,
    aim: 'Rename Taxes',
    steps: ['Double-click element "Taxes"'],
    said: 'Taxes',
  },
  'a right click': {
    markup: delegated('contextmenu', 'say(e.target.textContent)'),
    aim: 'Right-click {file}',
    options: { inputs: { file: 'Notes' } },
    steps: ['Right-click element "{file}"'],
    said: 'Notes',
    later: { options: { inputs: { file: 'Taxes' } }, said: 'Taxes' },
    isExplicit: true,
  },
  'clicks with Control and Shift': {
    markup: `<div role="listbox">${each(FILES, (it) => `<div role="option" onclick="say(+event.ctrlKey + '' + +event.shiftKey + '${it}')">${it}</div>`)}</div>`,
    aim: 'Ctrl-click Plans, then Shift-click Taxes',
    steps: ['Ctrl-click option "Plans"', 'Shift-click option "Taxes"'],
    said: '10Plans01Taxes',
    isExplicit: true,
  },
  'a field that commits when it is left': {
    markup: `<input aria-label="Price" onchange="say(this.value)">`,
    options: { inputs: { price: '19.90' } },
    steps: ['Fill textbox "Price"', 'Press Tab in textbox "Price"'],
    said: '19.90',
  },
  'keys that the aim names': {
    markup: `<p>Notes</p><script>onkeydown = (e) => /^(k|F2)$/.test(e.key) && say((e.ctrlKey ? '^' : '') + e.key)</script>`,
    aim: 'Press Cmd+K, then press F2',
    steps: ['Press Cmd+K', 'Press F2'],
    said: '^kF2',
    isExplicit: true,
  },
  'going back': {
    markup: `<a href="#/details">Details</a><script>onhashchange = () => say(location.hash ? 'there' : 'back')</script>`,
    aim: 'Click Details, then go back',
    steps: ['Click link "Details"', 'Go back'],
    said: 'thereback',
    isExplicit: true,
  },
  'Enter on a cell': {
    markup: `<div role="grid"><div role="row"><div role="columnheader">Item</div><div role="columnheader">Stock</div></div>
      ${each(
        [
          ['Lamp', 40],
          ['Sofa', 75],
        ],
        ([item, stock]) =>
          `<div role="row"><div role="gridcell">${item}</div><div role="gridcell" tabindex="-1" onkeydown="say(event.key + '${item}')">${stock}</div></div>`,
      )}</div>`,
    aim: 'Press Enter on Stock for {item}',
    options: { inputs: { item: 'Sofa' } },
    steps: ['Press Enter on gridcell "75" in row "{item}" in column "Stock"'],
    said: 'EnterSofa',
    later: { options: { inputs: { item: 'Lamp' } }, said: 'EnterLamp' },
    isExplicit: true,
  },
  'adding to the text of a field and of an editor': {
    markup: `<textarea id="a" aria-label="Note">One\nTwo</textarea><div id="b" contenteditable aria-label="Body"><p>Three</p><p>Four</p></div>
      <button onclick="say(a.value + b.textContent)">Save</button>`,
    aim: 'Append "-a" to Note, then append "-b" to Body, then click Save',
    steps: [['Append to textbox "Note"', '-a'], ['Append to textbox "Body"', '-b'], '"Save"'],
    said: 'One Two-aThreeFour-b',
    isExplicit: true,
  },
  'a virtual list that hides its overflow': {
    markup: `<div id="list" aria-label="Cities" role="listbox" style="height:100px;overflow:hidden;position:relative"><div id="rows" style="height:4000px"></div></div>
      <script>list.addEventListener('wheel', (e) => list.scrollBy(0, e.deltaY));
      (list.onscroll = () => { const first = list.scrollTop / 20 | 0; rows.innerHTML = [0, 1, 2, 3, 4, 5].map((at) =>
        '<div role="option" onclick="say(this.textContent)" style="position:absolute;top:' + (first + at) * 20 + 'px">City ' + (first + at + 100) + '</div>').join('') })()</script>`,
    aim: 'Click "City 160"',
    steps: ['Scroll down listbox', 'Click option "City 160"'],
    said: 'City 160',
    isExplicit: true,
  },
  'an empty column, on a board that needs a pause and several moves': {
    markup: `<div style="display:flex">${column('Open', '<div style="cursor:grab">Card</div>')}${column('Doing')}${column('Done')}</div>
      <script>onpointerdown = () => { [since, moves] = [Date.now(), 0] };
      onpointermove = (e) => { if (e.buttons && Date.now() - since > 200) moves++ };
      onpointerup = (e) => moves > 5 && say(e.target.dataset.list)</script>`,
    aim: 'Drag Card onto Done',
    steps: ['Drag element "Card" onto element "Done"'],
    said: 'Done',
    isExplicit: true,
  },
  'a switch under its track': {
    markup: `<span style="position:relative;display:inline-block;width:40px;height:20px"><input type="checkbox" role="switch" aria-label="Alerts" onchange="say(this.checked)" style="position:absolute;inset:0;opacity:0">
      <span style="position:absolute;inset:0;background:gray" onclick="this.previousElementSibling.click()"></span></span>`,
    aim: 'Check Alerts',
    steps: ['Check switch "Alerts"'],
    said: 'true',
    isExplicit: true,
  },
  'a switch of no size beside its track': {
    markup: `<label style="display:inline-block"><input type="checkbox" aria-label="Alerts" onchange="say(this.checked)" style="width:0;height:0;margin:0;opacity:0"><span style="display:inline-block;width:40px;height:20px;background:gray"></span></label>`,
    steps: ['Check checkbox "Alerts"'],
    said: 'true',
  },
  'a code in six boxes': {
    markup: boxes('this.nextElementSibling?.focus()'),
    aim: 'Type {code} into Digit 1, then click Send',
    options: { secrets: { code: '907315' } },
    steps: ['Fill textbox "Digit 1"', '"Send"'],
    said: '907315',
    later: { options: { secrets: { code: '224466' } }, said: '224466' },
    isExplicit: true,
  },
  'suggestions that come on keyup, a moment later': {
    markup: `<input id="city" aria-label="City"><div id="list" role="listbox"></div>
      <script>document.addEventListener('keyup', () => { clearTimeout(self.timer); timer = setTimeout(() =>
        list.innerHTML = '<div role="option" onclick="say(1)">Bergen, Norway</div>', 250) })</script>`,
    aim: 'Pick the suggestion for "Ber"',
    steps: ['Fill textbox "City"', 'Click option "Bergen, Norway"'],
    said: '1',
  },
  'a date in segments': {
    markup: `<div id="due" role="group" aria-label="Due">${segment('Month', 2)}/${segment('Day', 2)}/${segment('Year', 4)}</div>
      <button onclick="say(due.textContent)">Save</button>`,
    options: { inputs: { due: '2030-05-17' } },
    steps: ['Fill spinbutton "Month"', '"Save"'],
    said: '05/17/2030',
  },
  'a field that opens a picker when clicked': {
    markup: `<input aria-label="Due date" onfocus="day.hidden = false"><button id="day" hidden onclick="say('today')">Today</button>`,
    aim: 'Click Due date, then click Today',
    steps: ['Click textbox "Due date"', '"Today"'],
    said: 'today',
    isExplicit: true,
  },
  'a shape with a caption in a drawing': {
    markup: `<svg width="300" height="60">${each(['Pump', 'Valve'], (it, at) => `<g transform="translate(${at * 120})" onclick="say('${it}')"><rect width="100" height="50" fill="tan"/><text y="30">${it}</text></g>`)}</svg>`,
    steps: ['Click element "Valve"'],
    said: 'Valve',
  },
});

test('no gesture is offered where neither the aim nor the page calls for one', async ({ show, jev, intent }) => {
  await show(`<h1>Files</h1><p>Notes</p><input aria-label="Name" value="x"><button>Save</button><a href="/a">Help</a>`);
  jev.judge = following([]);
  await intent('Rename Notes to {name}', { inputs: { name: 'Plans' } });
  expect(optionsOf(jev.requests[0]).slice(0, -3)).toEqual([
    'Fill textbox "Name"',
    'Press Enter in textbox "Name"',
    'Click button "Save"',
    'Click link "Help"',
    'Press Escape',
  ]);
});

test('a secret that is spread over boxes is masked in each, also where the focus does not move on', async ({
  show,
  jev,
  intent,
}) => {
  await show(boxes(''));
  jev.judge = following(['Fill textbox "Digit 1"']);
  await intent('Enter {code}', { secrets: { code: 'QWZXVJ' } });
  const { page } = jev.requests.at(-1).body.state;
  expect(page.match(/= \{code\} \(a part of it\)/g)).toHaveLength(6);
  expect(page).not.toMatch(/= [QWZXVJ]/);
});

test.describe('a field is read back', () => {
  test.use({ decider: 'literal' });
  const rewriting = (expression) => `<input aria-label="Field" oninput="this.value = ${expression}">`;
  const tagging = `<span id="tags"></span><input aria-label="Field" oninput="tags.textContent = this.value + ' ×'; this.value = ''">`;

  for (const [title, markup, value] of [
    ['a phone mask', rewriting(`this.value.replace(/(...)(...)/, '($1) $2-')`), '5550100199'],
    ['upper case', rewriting('this.value.toUpperCase()'), 'ab-12 é'],
    ['a currency', rewriting(`'$' + Number(this.value).toLocaleString('en', { minimumFractionDigits: 2 })`), '1234.5'],
    ['a date in words', rewriting(`'May 7, 2030'`), '2030-05-07'],
    ['a tag', tagging, 'urgent'],
  ]) {
    test(`${title} is no failure`, async ({ show, intent }) => {
      await show(markup);
      expect(await intent('Type {value} into Field', { inputs: { value } })).not.toHaveProperty('warnings');
    });
  }

  for (const [title, markup, value] of [
    ['maxlength', '<input aria-label="Field" maxlength="5">', 'Amsterdam'],
    ['maxlength, cutting only a mark', '<input aria-label="Field" maxlength="5">', 'Hello.'],
    ['a filter for digits', rewriting(`this.value.replace(/\\D/g, '')`), 'AB1234'],
    ['a filter that drops the decimal point', rewriting(`this.value.replace(/\\D/g, '')`), '12.50'],
    ['a field that keeps nothing', rewriting(`''`), 'Amsterdam'],
  ]) {
    test(`${title} loses characters, which fails`, async ({ show, intent }) => {
      await show(markup);
      const error = await failure(intent('Type {value} into Field', { inputs: { value } }));
      expect(error.message).toMatch(
        /^intent unverified: after `Fill textbox "Field" with \{value\}`, the field had lost/,
      );
    });
  }

  test('`verify` may uphold the attempt, and the loss is still reported', async ({ page, show, intent }) => {
    await show('<input aria-label="Field" maxlength="5">');
    const verify = () => expect(page.getByLabel('Field')).toHaveValue('Amste');
    const { warnings } = await intent('Type {value} into Field', { inputs: { value: 'Amsterdam' }, verify });
    expect(warnings).toEqual([expect.stringContaining('lost characters')]);
    expect(test.info().annotations).toContainEqual(expect.objectContaining({ type: 'warning' }));
  });
});
