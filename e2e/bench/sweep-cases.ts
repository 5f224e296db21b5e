import assert from 'node:assert/strict';
import type { Page } from 'puppeteer';
import type { CallName } from '../../shared/protocol/client-api.ts';
import type { Step } from '../../shared/protocol/steps.ts';
import { refOf } from '../support/mcp.ts';
import { load } from './pages.ts';

export interface Scene {
  page: Page;
  url: string;
  /** Words from the end of the page. */
  farText: string;
  /** A view of the page, taken just before. */
  view: string;
  /** Calls off the clock, through the client under test. */
  call(name: CallName, args: object): Promise<string>;
}

export interface Case {
  title: string;
  name: CallName;
  /** The step that it times. */
  step?: Step['do'];
  /** It needs Developer access, or site tools. */
  developer?: true;
  /** Off the clock: readies the page and returns the arguments. */
  args(scene: Scene): object | Promise<object>;
  /** Off the clock: throws when the call did not do its job, and tidies up. */
  after?(scene: Scene, answer: string): Promise<unknown> | unknown;
}

export const UPLOAD = 'note.txt';

/** Real pages lack some kinds of control, so a panel with one of each floats over them. It is new for each call. */
export const PANEL = `document.getElementById('panel')?.remove(); scrollTo(0, 0); window.seen = [];
  document.body.insertAdjacentHTML('afterbegin', \`<div id="panel" style="position: fixed; z-index: 9999; top: 80px; right: 20px; display: grid; background: white">
    <button>Try it</button><button onclick="seen.push('answered ' + confirm('Sure?'))">Ask me</button>
    <input aria-label="Remark"><select aria-label="Size"><option>Small<option>Large</select>
    <input type="checkbox" aria-label="Off"><input type="checkbox" aria-label="On" checked>
    <input type="file" aria-label="Attachment"><button draggable="true">Card</button>
    <button ondragover="event.preventDefault()">Tray</button><output></output></div>\`);
  for (const type of ['click', 'dblclick', 'contextmenu', 'mousemove', 'keydown', 'input', 'drop'])
    panel.addEventListener(type, (event) => {
      if (type === 'contextmenu') event.preventDefault();
      seen.push(type);
      panel.lastChild.textContent = 'Got ' + type;
    });`;

const SITE_TOOL = `window.offered ??= (document.modelContext ?? navigator.modelContext).registerTool({
  name: 'double', description: 'Doubles a number', inputSchema: { type: 'object' }, execute: async ({ number }) => 2 * number }) ?? true`;

const holds =
  (expression: string) =>
  async ({ page }: Scene) =>
    assert.ok(await page.evaluate(expression), `In the page, this is false: ${expression}`);
const saw = (event: string) => holds(`seen.includes('${event}')`);
const says = (text: string) => (_: Scene, answer: string) =>
  assert.ok(answer.includes(text), `No "${text}": ${answer}`);
const saysFarText = (scene: Scene, answer: string): void => says(scene.farText)(scene, answer);

const tool = (title: string, name: CallName, args: object | Case['args'], after?: Case['after']): Case => ({
  title,
  name,
  args: typeof args === 'function' ? (args as Case['args']) : () => args,
  after,
});

const developerTool = (...parts: Parameters<typeof tool>): Case => ({ ...tool(...parts), developer: true });

const step = (
  verb: Step['do'],
  fields: (scene: Scene) => object | Promise<object>,
  after: Case['after'],
  how = '',
): Case => ({
  title: `${verb} ${how}`.trim(),
  name: 'browser_act',
  step: verb,
  args: async (scene) => ({ steps: [{ do: verb, ...(await fields(scene)) }] }),
  after,
});

const on =
  (control: string, value?: string) =>
  ({ view }: Scene) => ({ ref: refOf(view, control), value });
const BUTTON = on('button "Try it"');
const tabIn = (answer: string): string => /\bt\d+\b/.exec(answer)![0];
const goto = ({ call }: Scene, value: string): Promise<string> =>
  call('browser_act', { steps: [{ do: 'goto', value }] });
const isAt = (search: string) => holds(`location.search === '${search}' && !document.getElementById('panel')`);

export const CASES: Case[] = [
  tool('status', 'status', {}, says('t1')),
  tool('permissions', 'permissions', {}),
  tool('tabs list', 'browser_tabs', {}, says('t1')),
  tool(
    'tabs open',
    'browser_tabs',
    ({ url }) => ({ action: 'open', url }),
    ({ call }) => call('browser_tabs', { action: 'cleanup' }),
  ),
  tool('tabs close', 'browser_tabs', async ({ call, url }) => ({
    action: 'close',
    tab: tabIn(await call('browser_tabs', { action: 'open', url })),
  })),
  tool('tabs wait', 'browser_tabs', { action: 'wait', tab: 't1' }, says('t1')),
  tool('tabs keep', 'browser_tabs', { action: 'keep', tab: 't1' }),
  tool('tabs cleanup', 'browser_tabs', { action: 'cleanup' }),
  tool('read view', 'browser_read', {}, says('Try it')),
  tool('read view, first', 'browser_read', ({ page, url }) => load(page, url).then(() => ({})), says('[e')),
  tool('read cursor', 'browser_read', ({ view }) => ({ cursor: /cursor: (\w+)/.exec(view)![1] })),
  tool('read text', 'browser_read', { mode: 'text' }),
  tool('read all text', 'browser_read', { mode: 'text', maxChars: 4_000_000 }, saysFarText),
  tool('read outline', 'browser_read', { mode: 'outline' }),
  tool('read query', 'browser_read', ({ farText }) => ({ query: farText }), saysFarText),
  tool('read ref', 'browser_read', BUTTON, says('Try it')),
  tool('read selector', 'browser_read', { selector: '#panel' }, says('Try it')),
  tool('screenshot', 'browser_screenshot', {}),
  tool('screenshot ref', 'browser_screenshot', BUTTON),
  tool('screenshot marks', 'browser_screenshot', { marks: true }),
  tool('screenshot full page', 'browser_screenshot', { fullPage: true }),
  tool('cdp', 'browser_cdp', { method: 'Page.getLayoutMetrics' }, says('clientWidth')),
  tool(
    'check a page',
    'browser_check',
    ({ farText }) => ({ text: farText }),
    (_, answer) => assert.match(answer, /^pass/im),
  ),
  developerTool('eval', 'browser_eval', { expression: 'panel.children.length * 111' }, says('1110')),
  ...['console', 'network', 'performance', 'memory'].map((what) =>
    developerTool(`inspect ${what}`, 'browser_inspect', { what }),
  ),
  ...['css', 'source'].map((what) =>
    developerTool(`inspect ${what}`, 'browser_inspect', (scene: Scene) => ({ what, ...BUTTON(scene) })),
  ),
  developerTool(
    'site tool',
    'browser_site_tools',
    async ({ page, call }) => {
      await page.evaluate(SITE_TOOL);
      await call('browser_site_tools', {});
      return { name: 'double', input: { number: 555 } };
    },
    says('1110'),
  ),
  tool('handoff', 'browser_handoff', { message: 'Please sign in' }, ({ call }) => call('resume', {})),
  step('click', BUTTON, saw('click'), 'by ref'),
  step('click', () => ({ name: 'Try it' }), saw('click'), 'by name'),
  step('click', () => ({ selector: '#panel > :first-child' }), saw('click'), 'by selector'),
  step('dblclick', BUTTON, saw('dblclick')),
  step('rightclick', BUTTON, saw('contextmenu')),
  step('hover', BUTTON, saw('mousemove')),
  step('fill', on('textbox "Remark"', 'Hello there'), holds(`panel.children[2].value === 'Hello there'`)),
  step('type', on('textbox "Remark"', 'Hello there'), holds(`panel.children[2].value === 'Hello there'`)),
  step('press', on('textbox "Remark"', 'Enter'), saw('keydown')),
  step('select', on('combobox "Size"', 'Large'), holds(`panel.children[3].value === 'Large'`)),
  step('check', on('checkbox "Off"'), holds('panel.children[4].checked')),
  step('uncheck', on('checkbox "On"'), holds('!panel.children[5].checked')),
  step('upload', () => ({ selector: '#panel [type=file]', value: UPLOAD }), holds('panel.children[6].files.length')),
  step('drag', (scene) => on('button "Card"', refOf(scene.view, 'button "Tray"'))(scene), saw('drop')),
  step('scroll', () => ({ value: 'down' }), holds('scrollY > 0')),
  step('wait', ({ farText }) => ({ until: farText }), undefined),
  step(
    'dialog',
    ({ call }) => call('browser_act', { steps: [{ do: 'click', name: 'Ask me' }] }).then(() => ({ value: 'accept' })),
    saw('answered true'),
  ),
  step(
    'resize',
    () => ({ value: '390x844' }),
    (scene) =>
      holds('screen.width === 390 || innerWidth === 390')(scene).finally(() =>
        scene.call('browser_act', { steps: [{ do: 'resize', value: 'reset' }] }),
      ),
  ),
  step('goto', ({ url }) => ({ value: `${url}?at=next` }), isAt('?at=next')),
  step('reload', () => ({}), holds(`!document.getElementById('panel')`)),
  step(
    'back',
    (scene) =>
      goto(scene, `${scene.url}?at=one`)
        .then(() => goto(scene, `${scene.url}?at=two`))
        .then(() => ({})),
    isAt('?at=one'),
  ),
  step(
    'forward',
    (scene) =>
      goto(scene, `${scene.url}?at=three`)
        .then(() => scene.call('browser_act', { steps: [{ do: 'back' }] }))
        .then(() => ({})),
    isAt('?at=three'),
  ),
];
