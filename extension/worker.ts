// The service worker. Chrome wakes it only for listeners that it adds as it starts, so they are all here.
import browser from 'webextension-polyfill';
import { ignore } from '../shared/gate/attachment.ts';
import { sleep } from '../shared/gate/waiting.ts';
import { POPUP_PORT } from '../shared/protocol/popup-api.ts';
import { type App, startApp } from './app.ts';
import { factsOf, iconOf } from './chrome-host.ts';
import { TOGGLE_SHARE } from './names.ts';
import type { FetchEvent } from './own-pages.ts';

const MAIN_FRAME = 0;
/** Another extension's frame throws the debugger off as it starts to load, and may stay blank if that is back too soon. */
const REATTACH_MS = 500;

let running: App | undefined;
const starting = startApp().then((app) => (running = app));

/** A listener that runs once the stored state is back, in the order of the events. */
const listener =
  <Args extends unknown[]>(handle: (app: App, ...args: Args) => unknown) =>
  (...args: Args): void =>
    void (running ? handle(running, ...args) : starting.then((app) => handle(app, ...args)));

addEventListener('fetch', (event) => {
  const { request } = event as FetchEvent;
  // Also what an `<object>` or an `<embed>` loads.
  if (request.mode !== 'navigate' && !['object', 'embed'].includes(request.destination)) return;
  (event as FetchEvent).respondWith(starting.then(({ ownPages }) => ownPages.answer(request)));
});

chrome.debugger.onEvent.addListener(
  listener(({ gate }, { tabId, sessionId }, method, params) => gate.onEvent(tabId!, sessionId, method, params ?? {})),
);

chrome.debugger.onDetach.addListener(
  listener(({ gate, sharing }, { tabId }, reason) =>
    reason === 'canceled_by_user' ? sharing.stopAll() : gate.onDetached(tabId!, sleep(REATTACH_MS)),
  ),
);

browser.tabs.onUpdated.addListener(
  listener(async ({ gate, marks, popups }, tabId, change, tab) => {
    popups.onTabChanged(tabId);
    marks.onTabChanged(tabId, change);
    const share = gate.shareOf(tabId);
    if (!share) return;
    gate.onTabChanged(tabId, { ...factsOf(tab), icon: tab.favIconUrl && share.facts.icon });
    if (!change.favIconUrl && change.status !== 'complete') return;
    const icon = await iconOf(tab);
    if (share.facts.url === tab.url) gate.onTabChanged(tabId, { ...share.facts, icon });
  }),
);

const onFrontChanged = listener(({ gate }) => {
  for (const { tether } of gate.shares) void tether.connection?.screencast.followFront();
});
browser.tabs.onActivated.addListener(onFrontChanged);
browser.windows.onFocusChanged.addListener(onFrontChanged);

browser.tabs.onRemoved.addListener(listener(({ gate }, tabId) => gate.onTabClosed(tabId)));
browser.tabs.onReplaced.addListener(listener(({ gate }, added, removed) => gate.onTabReplaced(removed, added)));

browser.webNavigation.onCreatedNavigationTarget.addListener(
  listener(({ gate }, { sourceTabId, sourceFrameId, tabId, url }) =>
    gate.onPopup(sourceTabId, tabId, url, sourceFrameId === MAIN_FRAME),
  ),
);

browser.webNavigation.onErrorOccurred.addListener(
  listener(
    ({ ownPages }, { tabId, frameId, url }) => frameId === MAIN_FRAME && ownPages.onFailedNavigation(tabId, url),
  ),
  { url: [{ urlPrefix: browser.runtime.getURL('') }] },
);

browser.commands.onCommand.addListener(
  listener(async ({ sharing }, command, tab) => {
    if (command === TOGGLE_SHARE && tab && !(await sharing.toggle(tab))) await browser.action.openPopup().catch(ignore);
  }),
);

browser.runtime.onConnect.addListener((port) => {
  const { name, sender } = port;
  if (name !== POPUP_PORT || !sender?.url?.startsWith(browser.runtime.getURL(''))) return port.disconnect();
  let receive: ((text: string) => void) | undefined;
  listener(({ gate, popups }) => {
    if (sender.tab && gate.shareOf(sender.tab.id!)) port.disconnect();
    else receive = popups.serve(port);
  })();
  // The popup gives the focus back to its window with no other event.
  port.onDisconnect.addListener(onFrontChanged);
  port.onMessage.addListener(listener((_app, text) => receive?.(String(text))));
});

// Starting is all that these are for.
browser.alarms.onAlarm.addListener(ignore);
browser.runtime.onStartup.addListener(ignore);
