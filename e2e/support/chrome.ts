import { join } from 'node:path';
import puppeteer, { type Browser, type LaunchOptions, type Page } from 'puppeteer';
import { EXTENSION_ID } from '../../shared/protocol/product.ts';
import { ensureChrome, IS_ROOT } from './find-chrome.ts';
import { ROOT } from './packages.ts';

export const BUILT_EXTENSION = join(ROOT, 'dist/extension');

export const CHROME_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1',
  '--window-size=1280,900',
  ...(IS_ROOT ? ['--no-sandbox'] : []),
];

export const WITH_WEBMCP = '--enable-features=WebMCP,WebMCPTesting,DevToolsWebMCPSupport';

// A person's Chrome throttles background tabs and blocks popups, so the tests' Chrome must too.
const UNLIKE_REAL_CHROME = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-popup-blocking',
  '--disable-ipc-flooding-protection',
  '--hide-scrollbars',
];

export async function launchChrome({
  extension = BUILT_EXTENSION,
  args = [],
  ...options
}: LaunchOptions & { extension?: string } = {}): Promise<Browser> {
  const browser = await puppeteer.launch({
    executablePath: ensureChrome(),
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    ignoreDefaultArgs: UNLIKE_REAL_CHROME,
    args: [...CHROME_ARGS, ...args],
    ...options,
  });
  await browser.installExtension(extension);
  await browser.waitForTarget((target) => target.type() === 'service_worker' && target.url().includes(EXTENSION_ID));
  return browser;
}

/** Clicks the extension's toolbar button on `page`, and returns the real popup. */
export async function openPopup(page: Page): Promise<Page> {
  const browser = page.browser();
  const before = new Set(browser.targets());
  await page.bringToFront();
  await page.triggerExtensionAction((await browser.extensions()).get(EXTENSION_ID)!);
  const target = await browser.waitForTarget(
    (found) => !before.has(found) && found.url().includes(`${EXTENSION_ID}/popup/index.html`),
  );
  const popup = await target.asPage();
  await popup.waitForSelector('main');
  return popup;
}

/** The selector of a control with this accessible name. */
export const control = (name: string, role = 'button'): string =>
  `::-p-aria([name=${JSON.stringify(name)}][role="${role}"])`;

/** Clicks a control of the popup by its accessible name. It waits while one that has just moved is disabled. */
export const press = (popup: Page, name: string, role = 'button'): Promise<void> =>
  popup.locator(control(name, role)).click();

/** Clicks a control that closes the popup, which may be before Chrome has acknowledged the click. */
export async function clickToLeave(popup: Page, selector: string): Promise<void> {
  const closed = new Promise((resolve) => popup.once('close', resolve));
  await Promise.race([
    closed,
    popup
      .locator(selector)
      .click()
      .then(() => closed),
  ]);
}

export const textOf = (page: Page): Promise<string> => page.evaluate(() => document.body.innerText);

/** Opens the options page as a user does, from the popup. */
export async function openOptions(page: Page): Promise<Page> {
  const browser = page.browser();
  const before = new Set(browser.targets());
  await clickToLeave(await openPopup(page), 'header button');
  const target = await browser.waitForTarget((found) => !before.has(found) && found.url().includes('/options.html'));
  const options = await target.asPage();
  await options.waitForSelector('main');
  return options;
}

export async function inPopup<Value>(page: Page, work: (popup: Page) => Promise<Value>): Promise<Value> {
  const popup = await openPopup(page);
  try {
    return await work(popup);
  } finally {
    await popup.close().catch(() => {});
  }
}

/** Shares `page` as a user does. With a code it pairs first. */
export function shareThroughPopup(page: Page, code?: string): Promise<void> {
  return inPopup(page, async (popup) => {
    if (code) await popup.locator(control('Pairing code', 'textbox')).fill(code);
    await popup.locator(`${control('Connect and share this tab')}, ${control('Share this tab too')}`).click();
    await popup.waitForSelector('[data-current-tab="shared"]').catch(async (cause) => {
      throw new Error(`The tab was not shared. The popup reads:\n${await textOf(popup)}`, { cause });
    });
  });
}
