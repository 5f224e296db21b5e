import browserProtocol from 'devtools-protocol/json/browser_protocol.json' with { type: 'json' };
import jsProtocol from 'devtools-protocol/json/js_protocol.json' with { type: 'json' };
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../protocol/limits.ts';
import { Rpc } from '../protocol/rpc.ts';
import { gateApi } from './api.ts';
import { COMMANDS } from './commands.ts';
import * as controls from './controls.ts';
import { DEVELOPER_EVENTS } from './developer/events.ts';
import { EVENTS } from './events.ts';
import { Gate } from './gate.ts';
import { lend } from './lending.ts';

const [A, B, C] = ['https://a.test', 'https://b.test', 'https://c.test'];
const signal = new AbortController().signal;

/** A browser in which every step takes effect in order, and is answered whenever `later` says. */
function model(later = (step: Promise<unknown>) => step, personDecides = true) {
  const urls = new Map([1, 2, 3].map((tab) => [tab, `${[A, A, B][tab - 1]}/`]));
  const attached = new Set<number>();
  const world = { urls, attached, sent: [] as string[], events: [] as string[], reported: [] };
  let [lastTab, loads] = [3, 0];
  const answer = (value?: unknown) => later(Promise.resolve(value));
  const frameOf = (tab, session?) =>
    session
      ? { id: 'child', parentId: 'main', url: `${A}/child`, loaderId: 'c' }
      : { id: 'main', url: urls.get(tab), loaderId: `${loads}` };
  const host = {
    attach: (tab) => answer().then(() => void attached.add(tab)),
    detach: (tab) => answer().then(() => void attached.delete(tab)),
    send(tab, session, method) {
      world.sent.push(method);
      if (!attached.has(tab)) return Promise.reject(new Error('Not attached'));
      // Chrome's answers and events keep their order, so an answer is never staler than the last event.
      return answer().then(() => ({ frameTree: { frame: frameOf(tab, session) }, entries: [], currentIndex: 0 }));
    },
    describe: (tab) => answer(urls.has(tab) ? { url: urls.get(tab), title: `Title of ${urls.get(tab)}` } : undefined),
    frameUrls: () => answer([]),
    createTab: () => answer((urls.set(++lastTab, 'about:blank'), lastTab)),
    closeTab: (tab) => answer((urls.delete(tab), gate.onTabClosed(tab))),
    focusTab: () => answer(),
    load: () => answer(),
  };
  const gate = new Gate({
    host,
    pageScript: '',
    personDecides,
    tabs: ({ tabs }) => void (world.reported = tabs),
    event: ({ method }) => void world.events.push(method),
    changed() {},
  });
  function navigate(tab, origin) {
    if (!urls.has(tab)) return;
    urls.set(tab, `${origin}/${++loads}`);
    if (attached.has(tab)) gate.onEvent(tab, undefined, 'Page.frameNavigated', { frame: frameOf(tab) });
    gate.onTabChanged(tab, { url: urls.get(tab), title: `Title of ${urls.get(tab)}` });
  }
  return { gate, api: gateApi(gate), host, world, navigate };
}

const drained = () => new Promise((resolve) => setImmediate(resolve));

async function sharedWithChild(level) {
  const built = model();
  const { gate, api, world } = built;
  await lend(gate, 1, A, level === 'view');
  if (level === 'developer') controls.changeAccess(gate, { what: 'developer', action: 'allow', origin: A });
  const targetInfo = { type: 'iframe', targetId: 'child', parentFrameId: 'main', url: `${A}/child` };
  gate.onEvent(1, undefined, 'Target.attachedToTarget', { sessionId: 'inner', targetInfo });
  await drained();
  expect(world.reported[0].frames.map(({ access }) => access)).toEqual([level, level]);
  world.sent.length = 0;
  const { share } = world.reported[0];
  const codeOf = (method, session) =>
    api.cdp({ share, session, method }, signal).then(
      () => 'allowed',
      ({ code }) => code,
    );
  return { ...built, share, codeOf };
}

describe('every method and event of the protocol', () => {
  const domains = [...browserProtocol.domains, ...jsProtocol.domains];
  const named = (kind) => domains.flatMap((each) => (each[kind] ?? []).map(({ name }) => `${each.domain}.${name}`));
  const [methods, events] = [named('commands'), named('events')];
  const tabled = Object.keys({ ...EVENTS, ...DEVELOPER_EVENTS });

  test('the tables name nothing that the protocol lacks', () => {
    expect(
      [...COMMANDS.keys()].filter((method) => !methods.includes(method) && !method.startsWith('Tabshare.')),
    ).toEqual([]);
    expect(tabled.filter((event) => !events.includes(event))).toEqual([]);
  });

  test('the tables list nothing browser-wide', () => {
    const wide =
      /^(?:Browser|Storage|CacheStorage|IndexedDB|DOMStorage|ServiceWorker|SystemInfo|WebAuthn|Extensions)\.|Cookie|ExtraInfo|FileInput|FileInfo/;
    expect([...COMMANDS.keys(), ...tabled].filter((name) => wide.test(name))).toEqual([]);
    expect([...COMMANDS.keys()].filter((name) => name.startsWith('Target.'))).toEqual(['Target.setAutoAttach']);
  });

  test.each([undefined, 'inner'])('without a row, on session %s, a command never reaches Chrome', async (session) => {
    const { codeOf, world } = await sharedWithChild('developer');
    const unlisted = methods.filter((method) => !COMMANDS.has(method));
    expect(unlisted.length).toBeGreaterThan(400);
    for (const method of unlisted) expect([method, await codeOf(method, session)]).toEqual([method, 'browser-wide']);
    expect(world.sent).toEqual([]);
  });

  test.each([
    ['view', ['act', 'developer'], /view-only|browser-wide/],
    ['act', ['developer'], /developer-required|browser-wide|bad-input/],
  ])('at %s, no command of a higher level reaches Chrome', async (level, higher, refusals) => {
    const { codeOf, world } = await sharedWithChild(level);
    for (const [method, { needs }] of COMMANDS)
      for (const session of higher.includes(needs) ? [undefined, 'inner'] : [])
        expect([method, await codeOf(method, session)]).toEqual([method, expect.stringMatching(refusals)]);
    expect(world.sent).toEqual([]);
  });

  test.each([undefined, 'inner'])('without a row, on session %s, an event is dropped', async (session) => {
    const { gate, world } = await sharedWithChild('developer');
    for (const event of events.filter((name) => !tabled.includes(name)))
      gate.onEvent(1, session, event, { frameId: 'main', targetInfo: { type: 'service_worker' } });
    expect(world.events).toEqual([]);
    gate.onEvent(1, session, 'Page.frameStartedLoading', { frameId: 'main' });
    expect(world.events).toEqual(['Page.frameStartedLoading']);
  });
});

test('no message from a socket breaks the gate or widens access', async () => {
  const { gate, api, share } = await sharedWithChild('act');
  const before = JSON.stringify({ ...gate.permissions(), requests: [] });
  const replies = [];
  const rpc = new Rpc((text) => replies.push(JSON.parse(text)), api);
  const params = fc.record(
    {
      share: fc.oneof(fc.constant(share), fc.jsonValue()),
      agent: fc.oneof(fc.constant('agent'), fc.jsonValue()),
      method: fc.oneof(
        fc.constantFrom(
          'Input.dispatchMouseEvent',
          'Input.dispatchKeyEvent',
          'Input.dispatchTouchEvent',
          'Input.dispatchDragEvent',
          'Page.navigate',
          '__proto__',
        ),
        fc.jsonValue(),
      ),
      params: fc.dictionary(
        fc.constantFrom('x', 'y', 'url', 'data', 'frameId', 'modifiers', 'commands', 'touchPoints'),
        fc.jsonValue(),
      ),
      what: fc.constantFrom('site', 'developer', 'developer-mode', 'webmcp'),
      action: fc.constantFrom('once', 'allow', 'on'),
      origin: fc.oneof(fc.constantFrom(B, '__proto__'), fc.string()),
      url: fc.oneof(fc.webUrl(), fc.jsonValue()),
    },
    { requiredKeys: ['share', 'method'] },
  );
  const method = fc.constantFrom('cdp', 'cdp', 'page', 'open', 'changeAccess', 'keep', 'activity', 'toString');
  const request = fc.record({ id: fc.nat(), method, params }).map((message) => JSON.stringify(message));
  await fc.assert(
    fc.property(fc.oneof({ arbitrary: request, weight: 4 }, fc.json(), fc.string({ unit: 'binary' })), async (text) => {
      try {
        rpc.receive(text);
      } catch (error) {
        expect(error.code).toBe('bad-input');
      }
      await drained();
      // That code stands for an exception that nothing expected.
      expect(replies.pop()?.error?.code).not.toBe('outcome-unknown');
      expect(JSON.stringify({ ...gate.permissions(), requests: [] })).toBe(before);
    }),
    { seed: 3, numRuns: 2000 },
  );
}, 60_000);

test('in any order of events, only what the user shared is attached, reported and readable', async () => {
  const [tab, origin] = [fc.integer({ min: 1, max: 4 }), fc.constantFrom(A, B, C)];
  const kind = fc.constantFrom(
    ...'share share share unshare stop navigate detach close open popup block forget ask tick tick tick tick'.split(
      ' ',
    ),
  );
  await fc.assert(
    fc.property(
      fc.scheduler(),
      fc.array(fc.tuple(kind, tab, origin), { maxLength: 40, size: 'max' }),
      async (scheduler, steps) => {
        const { gate, api, host, world, navigate } = model((step) => scheduler.schedule(step));
        // What the user has asked for since they last stopped: no more than this may ever be shared.
        const [wanted, granted, blocked] = [new Set(), new Set(), new Set()];
        const running = [];
        const start = (work) => running.push(Promise.resolve(work).catch(() => {}));

        function check() {
          for (const { record } of gate.shares)
            expect(wanted.has(record.tab) || (record.tab > 3 && wanted.size > 0)).toBe(true);
          expect(world.reported.map(({ share }) => share)).toEqual(gate.tabs().map(({ share }) => share));
          for (const info of world.reported) {
            if (info.access === 'none') expect(JSON.stringify(info)).not.toMatch(/Title|test\//);
            else expect([granted.has(info.origin), blocked.has(info.origin)]).toEqual([true, false]);
          }
        }

        for (const [step, tab, origin] of steps) {
          const [share, url] = [gate.shareOf(tab), world.urls.get(tab)];
          if (step === 'share' && url?.startsWith('http')) {
            wanted.add(tab);
            granted.add(new URL(url).origin);
            start(lend(gate, tab, new URL(url).origin));
          }
          if (step === 'unshare' && share) gate.unshare(share);
          if (step === 'stop') {
            gate.stopAll();
            wanted.clear();
            granted.clear();
          }
          if (step === 'navigate') navigate(tab, origin);
          if (step === 'detach' && world.attached.delete(tab)) gate.onDetached(tab);
          if (step === 'close') start(host.closeTab(tab));
          if (step === 'open') start(api.open({ url: origin, agent: 'agent' }, signal));
          if (step === 'popup') start(host.createTab().then((opened) => gate.onPopup(tab, opened, origin, true)));
          if (step === 'ask') api.changeAccess({ what: 'site', action: 'allow', origin, agent: 'agent' }, signal);
          if (step === 'block' || step === 'forget') {
            controls.changeAccess(gate, { what: 'site', action: step, origin });
            blocked[step === 'block' ? 'add' : 'delete'](origin);
          }
          for (let count = step === 'tick' ? 3 * tab : 0; count > 0 && scheduler.count() > 0; count--)
            await scheduler.waitNext(1);
          check();
        }
        await scheduler.waitFor(Promise.all(running));
        await scheduler.waitIdle();
        check();
        const shared = gate.shares.map(({ record }) => record.tab);
        expect([...world.attached].filter((tab) => world.urls.has(tab)).sort()).toEqual(shared.sort());
        gate.stopAll();
        await scheduler.waitIdle();
        expect([[...world.attached], world.reported]).toEqual([[], []]);
      },
    ),
    { seed: 3, numRuns: 400 },
  );
}, 60_000);

test.each([
  ['comes back once the tab has settled', () => {}, [1]],
  ['stays off if the share ends meanwhile', (gate) => gate.stopAll(), []],
])('a debugger that was thrown off %s', async (_name, meanwhile, attached) => {
  const { gate, world, navigate } = model();
  await lend(gate, 1, A);
  const settled = Promise.withResolvers();
  world.attached.delete(1);
  gate.onDetached(1, settled.promise);
  navigate(1, A);
  meanwhile(gate);
  await drained();
  expect([...world.attached]).toEqual([]);
  settled.resolve();
  await drained();
  expect([...world.attached]).toEqual(attached);
});

test('where no person decides, a command widens at once and a tab opens with nothing shared', async () => {
  const { api, world } = model(undefined, false);
  await expect(api.open({ url: C, agent: 'agent' }, signal)).rejects.toThrow(`tabshare site allow ${C}`);
  expect(api.changeAccess({ what: 'site', action: 'once', origin: C, agent: 'agent' }, signal)).toEqual({
    outcome: 'applied',
  });
  await api.open({ url: C, agent: 'agent' }, signal);
  expect(world.reported).toMatchObject([{ origin: C, access: 'act', openedBy: 'agent' }]);
});

test('past the most tabs, none is shared, opened or joined until one has gone', async () => {
  const { gate, api, host, world } = model();
  const open = () => api.open({ url: A, agent: 'agent' }, signal);
  await lend(gate, 1, A);
  const opened = await Promise.allSettled(Array.from({ length: LIMITS.sharedTabs + 5 }, open));
  expect(opened.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(6).fill('too-large'));
  // Tabs 2 and 3 were never shared. What was refused left no tab behind.
  expect(world.urls.size).toBe(LIMITS.sharedTabs + 2);
  expect(await lend(gate, 2, A)).toBe('too-many');
  gate.onPopup(1, await host.createTab(), A, true);
  await drained();
  expect([world.reported.length, world.attached.size]).toEqual([LIMITS.sharedTabs, LIMITS.sharedTabs]);
  await host.closeTab(4);
  expect(await lend(gate, 2, A)).toBeUndefined();
  expect(gate.shareOf(2).listed).toBe(true);
});
