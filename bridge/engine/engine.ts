import { EventEmitter } from 'node:events';
import { TabshareError } from '../../shared/protocol/errors.ts';
import { describeOffer, type PairingOffer } from '../../shared/protocol/pairing-offer.ts';
import { quote } from '../../shared/protocol/text.ts';
import type { Browsers } from '../browsers/browsers.ts';
import type { Tab } from '../browsers/tab.ts';
import type { NoteSource, StepEvent } from './observers.ts';
import { type Request, waitFor, within } from './request.ts';
import { describeTab, summarize, type TabSummary } from './tab-list.ts';
import { TabState } from './tab-state.ts';
import { hasCode, Visit } from './visit.ts';

export interface Pairing {
  pairings(): { id: string; name: string }[];
  offerPairing(options: { fresh: boolean }): Promise<PairingOffer>;
}

/** How long after the bridge's start, or a lost socket, a call waits for a paired browser to come back. */
const RECONNECT_MS = 6000;
const MOST_AGENTS = 50;

/** Which tabs an agent may use, and its turn on them. */
export class Engine {
  readonly events = new EventEmitter<{ step: [StepEvent] }>();
  readonly noteSources: NoteSource[] = [];
  /** Whether a person sees the steps. Only then is a target's box worth the trips that it takes in a frame. */
  isWatched = (): boolean => false;
  readonly #browsers: Browsers;
  readonly #pairing: Pairing;
  readonly #states = new WeakMap<Tab, TabState>();
  readonly #agents = new Set<string>();
  #connected = 0;
  #disconnectedAt = performance.now();

  constructor(browsers: Browsers, pairing: Pairing) {
    this.#browsers = browsers;
    this.#pairing = pairing;
    browsers.on('tab', (tab) => this.#states.set(tab, new TabState(tab, browsers.numbers.refCounter(tab.id))));
    browsers.on('change', () => {
      if (browsers.connected.length < this.#connected) this.#disconnectedAt = performance.now();
      this.#connected = browsers.connected.length;
    });
  }

  get agents(): string[] {
    return [...this.#agents];
  }

  stateOf(tab: Tab): TabState {
    return this.#states.get(tab)!;
  }

  /** Waits for browsers that are about to reconnect, and explains when there is none. */
  async browsersReady(request: Request): Promise<void> {
    const browsers = this.#browsers;
    this.#agents.add(request.agent);
    if (this.#agents.size > MOST_AGENTS) this.#agents.delete(this.agents[0]!);
    if (await browsers.prepare(request)) return;
    const paired = this.#pairing.pairings();
    const isAway = (id: string): boolean =>
      paired.some((pairing) => pairing.id === id) && !browsers.connected.some((browser) => browser.id === id);
    const allBack = (): boolean =>
      (browsers.serving(request.agent).length > 0 || !paired.length) &&
      !browsers.numbers.expected.some(({ browser }) => isAway(browser));
    if (!allBack())
      await waitFor(
        browsers,
        allBack,
        within(request, this.#disconnectedAt + RECONNECT_MS - performance.now()),
        request.signal,
      );
    if (browsers.serving(request.agent).length) return;
    if (paired.length)
      throw new TabshareError(
        'no-tab',
        'The paired Chrome is not connected. Ask the user to open it and share a tab from the tabshare popup.',
      );
    const offer = await this.#pairing.offerPairing({ fresh: false });
    throw new TabshareError(
      'not-paired',
      `No browser is paired. Pass these steps to the user:\n${describeOffer(offer)}`,
    );
  }

  tabsOf(agent: string): Tab[] {
    return this.#browsers.tabs.filter(
      ({ info, browser }) => (info.assignedTo ?? agent) === agent && browser.serves!(agent),
    );
  }

  async tab(typed: string | undefined, request: Request, asUser = false): Promise<Tab> {
    await this.browsersReady(request);
    const tabs = asUser ? this.#browsers.tabs : this.tabsOf(request.agent);
    const id = typed
      ?.normalize('NFKC')
      .trim()
      .toLowerCase()
      .replace(/^(?=\d)/, 't');
    const tab = id ? tabs.find((each) => each.id === id) : tabs.length === 1 ? tabs[0] : undefined;
    if (tab) return tab;
    const { text } = this.describeTabs(asUser ? undefined : request.agent);
    if (!tabs.length) throw new TabshareError('no-tab', text);
    throw id
      ? new TabshareError('no-tab', `${quote(typed!, 40)} is not a shared tab. These are:\n${text}`)
      : new TabshareError('bad-input', `tab: there are several, so say which:\n${text}`);
  }

  /** Runs `work` in the tab's turn. With `acts`, the agent takes the hold. The user is subject to no hold, and takes none. */
  async visit<Value>(
    typed: string | undefined,
    request: Request,
    { acts, asUser = false }: { acts: boolean; asUser?: boolean },
    work: (visit: Visit) => Promise<Value>,
  ): Promise<Value> {
    const tab = await this.tab(typed, request, asUser);
    const state = this.stateOf(tab);
    const { agent } = request;
    const admit = (): void => (asUser ? undefined : state.admit(agent, acts));
    admit();
    return state.inTurn(request.signal, async () => {
      admit();
      if (acts && !asUser && tab.info.access !== 'view' && !tab.info.pause) state.hold(agent);
      const visit = new Visit(state, asUser ? { ...request, agent: tab.info.assignedTo ?? agent } : request, asUser);
      visit.memory.used = true;
      try {
        return await work(visit);
      } catch (error) {
        // The user may want to see what went wrong.
        const spare = tab.info.openedBy && !tab.info.kept && !tab.gone && !hasCode(error, 'bad-input');
        if (spare)
          await tab.ask('keep', { reason: 'failed' }, { signal: AbortSignal.timeout(500), agent }).catch(() => {});
        throw error;
      } finally {
        visit.end();
        if (state.holder === agent) state.hold(agent);
      }
    });
  }

  /** All shared tabs, or those that one agent may use. */
  describeTabs(agent?: string): { text: string; tabs: TabSummary[] } {
    const tabs = agent === undefined ? this.#browsers.tabs : this.tabsOf(agent);
    const several = (agent === undefined ? this.#browsers.connected : this.#browsers.serving(agent)).length > 1;
    const lines = tabs.map((tab) => {
      const { holder } = this.stateOf(tab);
      return describeTab(tab, {
        holder: holder === agent ? undefined : holder,
        browser: several ? tab.browser.name : undefined,
      });
    });
    const none = this.#browsers.isDirect(agent ?? '')
      ? 'No tab is open. browser_tabs with a url opens one.'
      : 'No tab is shared. The user shares one from the tabshare popup in Chrome.';
    const text = lines.join('\n') || none;
    return { text, tabs: tabs.map((tab) => summarize(tab, this.stateOf(tab).holder)) };
  }

  /** Closes the tabs that the agent opened and nobody has a reason to keep. Returns their ids. */
  async cleanUp(agent: string, signal: AbortSignal): Promise<string[]> {
    const isTemporary = (tab: Tab): boolean =>
      tab.info.openedBy === agent &&
      !tab.info.kept &&
      !tab.info.pause &&
      !tab.gone &&
      (this.stateOf(tab).holder ?? agent) === agent;
    const close = (tab: Tab): Promise<string[]> =>
      this.stateOf(tab).inTurn(signal, async () =>
        isTemporary(tab) ? tab.ask('close', {}, { signal, agent }).then(() => [tab.id]) : [],
      );
    return (await Promise.all(this.#browsers.tabs.filter(isTemporary).map((tab) => close(tab).catch(() => [])))).flat();
  }

  async endTurn(agent: string): Promise<void> {
    await this.cleanUp(agent, AbortSignal.timeout(10_000));
    for (const tab of this.#browsers.tabs) this.stateOf(tab).release(agent);
  }

  leave(agent: string): void {
    this.#agents.delete(agent);
    for (const tab of this.#browsers.tabs) this.stateOf(tab).forget(agent);
  }
}
