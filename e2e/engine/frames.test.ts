import { expect, test } from 'vitest';
import { refOf } from '../support/mcp.ts';
import { useTab } from './rig.ts';

const tab = useTab();
const TARGET = `<div style="height:40px"></div><button style="margin-left:120px" onmousedown="note('down')" onclick="this.after(' Done')">Inner</button><input aria-label=Field oninput="note(this.value)">`;
const frame = (url, style = '') =>
  `<iframe src="${url}" style="width:400px;height:200px;border:12px solid;padding:9px;${style}"></iframe>`;
const noted = (...notes) => expect.poll(tab.notes).toEqual(notes);

test.each([
  ['same-origin', 'a', 'margin:90px'],
  ['cross-site', 'b', 'margin:90px'],
  ['sibling-subdomain', 'sub.a', 'margin:90px'],
  ['scaled and rotated', 'b', 'margin:150px;transform:rotate(25deg) scale(.6)'],
  ['far below the fold', 'b', 'margin-top:3000px'],
])('a %s frame is read, clicked and filled', async (_kind, site, style) => {
  await tab.show(frame(tab.url(TARGET, site), style));
  const found = await tab.read({ query: 'Inner' });
  expect(await tab.act({ do: 'click', ref: refOf(found, 'button "Inner"') })).toMatch(/delivered[^]*Done/);
  await tab.act({ do: 'fill', name: 'Field', value: 'hi' }, { do: 'type', value: '!' });
  await noted('down', 'hi', 'hi!');
});

test('frames nest across sites, and are read in place', async () => {
  const middle = tab.url(`<p>Middle</p>${frame(tab.url(TARGET, 'c'))}`, 'b');
  const view = await tab.show(`<p>Before</p>${frame(middle, 'width:600px;height:400px;margin:40px')}<p>After</p>`);
  expect(view).toMatch(/Before\n.*iframe\nMiddle\n.*iframe\n.*"Inner"[^]*After/);
  expect(await tab.read({ mode: 'text' })).toMatch(/Before[^]*Middle[^]*Inner[^]*After/);
  await tab.act({ do: 'click', ref: refOf(view, 'button "Inner"') });
  await noted('down');
});

test('a frame that moves between processes keeps working, and its old refs die', async () => {
  let view = await tab.show(frame(tab.url(TARGET, 'a')));
  for (const [index, site] of ['b', 'c', 'a'].entries()) {
    const old = refOf(view, 'button "Inner"');
    await tab.ask(
      `new Promise((done) => Object.assign(document.querySelector('iframe'), { onload: done, src: '${tab.url(TARGET, site)}' })).then(() => {})`,
    );
    await expect.poll(async () => (view = await tab.read())).toContain('"Inner"');
    expect(await tab.act({ do: 'click', ref: old })).toMatch(/^stale-ref/);
    await tab.act({ do: 'click', ref: refOf(view, 'button "Inner"') });
    await noted(...Array(index + 1).fill('down'));
  }
});

test("a parent's overlay covers what is in a frame", async () => {
  await tab.show(
    `${frame(tab.url(TARGET, 'b'))}<div style="position:fixed;left:0;top:0;width:500px;height:300px" onmousedown="note('overlay')">Survey</div>`,
  );
  expect(await tab.act({ do: 'click', name: 'Inner' })).toMatch(/^covered: .*Survey/);
  expect(await tab.act({ do: 'fill', name: 'Field', value: 'x' })).toMatch(/^covered: .*Survey/);
  expect(await tab.notes()).toEqual([]);
});

test('a lazy frame that has not loaded is marked so', async () => {
  await tab.show(
    `<p>Top</p><iframe title=Map loading=lazy style="margin-top:30000px" src="${tab.url('Late', 'b')}"></iframe>`,
  );
  expect(await tab.read({ mode: 'text' })).toMatch(/iframe "Map" not loaded/);
});

test('a frameset whose child streams for ever still answers', async () => {
  const endless = tab.stack.site.route('/endless', (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).write(`<p>Streaming</p>${' '.repeat(2000)}`),
  );
  const url = tab.stack.site.page(
    `<frameset cols="50%,50%"><frame src="${endless}"><frame src="${tab.stack.site.page('<button onclick="this.textContent = \'Pressed\'">Side</button>')}"></frameset>`,
  );
  expect(await tab.act({ do: 'goto', value: url })).toMatch(/Streaming[^]*button "Side"/);
  expect(await tab.act({ do: 'click', name: 'Side' })).toContain('"Pressed"');
});

test('srcdoc and sandboxed frames, and an editor that is a frame, work', async () => {
  await tab.show(
    `<iframe srcdoc="<body contenteditable aria-label=Body>old</body>"></iframe><iframe sandbox=allow-scripts src="${tab.url(TARGET)}"></iframe>`,
  );
  await tab.act({ do: 'fill', name: 'Body', value: 'new text' }, { do: 'click', name: 'Inner' });
  expect(await tab.ask('frames[0].document.body.innerText')).toBe('new text');
  await noted('down');
});

test('a request that a click starts in a frame is waited for', async () => {
  const slow = tab.stack.site.route(
    '/slow',
    (_request, response) => setTimeout(() => response.end('From the server'), 400),
    'b',
  );
  await tab.show(
    frame(
      tab.url(
        `<button onclick="this.disabled = true; fetch('${slow}').then((r) => r.text()).then((t) => this.after(t))">Load</button>`,
        'b',
      ),
    ),
  );
  expect(await tab.act({ do: 'click', name: 'Load' })).toContain('From the server');
});

test('a CAPTCHA frame is pointed out as a step for the user', async () => {
  expect(await tab.show(`<iframe title="reCAPTCHA" src="${tab.url('Check', 'b')}"></iframe>`)).toContain(
    'The CAPTCHA step here is one for the user',
  );
});

test('what changed in a frame between two calls is told as that, and not as the next action’s doing', async () => {
  const inner = tab.url('<p id=state>Waiting</p>', 'b');
  await tab.show(
    `<button onclick="this.nextSibling.textContent = 'Pressed'">Go</button><p></p><iframe src="${inner}"></iframe>`,
  );
  await (await tab.stack.page.waitForFrame(inner)).evaluate('state.textContent = "Arrived"');
  expect(await tab.act({ do: 'click', name: 'Go' })).toMatch(
    /^Since your last call:\n\+ Arrived\n1 click.*\n\+ Pressed$/,
  );
});
