import type { Browsers } from '../browsers/browsers.ts';
import type { Tab } from '../browsers/tab.ts';
import type { Engine } from './engine.ts';
import { showScreen } from './read.ts';
import { waitFor, within } from './request.ts';
import { lookAtScreen } from './screen.ts';
import { settle } from './settle.ts';
import { describeTab } from './tab-list.ts';
import { Visit } from './visit.ts';

const ARRIVAL_MS = 2000;
const PREVIEW_CHARS = 1200;
const MOST_TOLD = 5;

/** The tabs that a page opens while a batch runs. */
export class NewTabs {
  readonly #visit: Visit;
  readonly #browsers: Browsers;
  readonly #engine: Engine;
  readonly #tabsBefore: Set<Tab>;
  readonly #windowsBefore: number;

  constructor(visit: Visit, browsers: Browsers, engine: Engine) {
    this.#visit = visit;
    this.#browsers = browsers;
    this.#engine = engine;
    this.#tabsBefore = new Set(browsers.tabs);
    this.#windowsBefore = visit.state.activity.windowsOpened;
  }

  get any(): boolean {
    return this.#asked > 0 || this.#joined.length > 0;
  }

  async notes(): Promise<string[]> {
    if (!this.any) return [];
    const asked = this.#asked;
    const arrived = (): boolean =>
      this.#joined.length >= asked && this.#joined.every(({ info }) => info.frames[0]?.loaded || info.unavailable);
    await waitFor(this.#browsers, arrived, within(this.#visit.request, ARRIVAL_MS), this.#visit.signal);
    const joined = this.#joined;
    if (!joined.length)
      return ['! The page asked for a new window, but no tab joined the share. Chrome may have blocked it.'];
    const preview = joined.length === 1 && (await this.#preview(joined[0]!).catch(() => undefined));
    return preview
      ? [`! New tab:\n${preview}`]
      : joined.slice(0, MOST_TOLD).map((tab) => `! New tab: ${describeTab(tab)}`);
  }

  get #asked(): number {
    return this.#visit.state.activity.windowsOpened - this.#windowsBefore;
  }

  get #joined(): Tab[] {
    const { share } = this.#visit.tab.info;
    return this.#browsers.tabs.filter((tab) => !this.#tabsBefore.has(tab) && tab.info.opener === share);
  }

  /** The agent's next call would be a read of the new tab. This is not yet a use of it, so `wait` still finds it. */
  async #preview(tab: Tab): Promise<string | undefined> {
    const { request } = this.#visit;
    if (tab.info.access === 'none' || !this.#engine.tabsOf(request.agent).includes(tab)) return undefined;
    const visit = new Visit(this.#engine.stateOf(tab), {
      ...request,
      signal: AbortSignal.any([request.signal, AbortSignal.timeout(ARRIVAL_MS)]),
    });
    try {
      await settle(visit, { frame: visit.main, thorough: false, look: true });
      return await showScreen(visit, await lookAtScreen(visit), { maxChars: PREVIEW_CHARS });
    } finally {
      visit.end();
    }
  }
}
