import { TabshareError } from '../protocol/errors.ts';
import type { GateEvents, Permissions, TabInfo } from '../protocol/gate-api.ts';
import { randomToken } from '../protocol/handshake.ts';
import { LIMITS } from '../protocol/limits.ts';
import { ignore } from './attachment.ts';
import { Consent, type Lease, newLease } from './consent.ts';
import { Denials } from './denials.ts';
import type { ChromeEvent, Host, TabFacts, TabKey } from './host.ts';
import { BLANK, isWeb, originOf } from './origins.ts';
import { Share, type ShareContext, type ShareRecord, STOPPED } from './share.ts';
import { Doorway } from './tether.ts';

export interface GateOptions extends GateEvents {
  host: Host;
  /** The value of `virtual:page-script`. */
  pageScript: string;
  /** In the user's own Chrome, only a person widens access. Elsewhere the gate is a guardrail, and callers do. */
  personDecides: boolean;
  /** Something that a host stores or shows may have changed. It must not do slow work at once. */
  changed(): void;
  /** Only the holder or the last actions of a tab changed, which are shown and never stored. */
  activity?(): void;
}

type NewShare = Omit<ShareRecord, 'id' | 'world'>;

/**
 * The set of shared tabs, and how the browser's events change it.
 * Callers reach it through `api.ts`, and the user through `lending.ts` and `controls.ts`.
 */
export class Gate {
  readonly consent = new Consent();
  readonly denials: Denials;
  readonly options: GateOptions;
  /** Counts "Stop all sharing", so that what was under way finds that it is no longer wanted. */
  stops = 0;
  readonly #shares = new Map<TabKey, Share>();
  readonly #context: ShareContext;
  #reported = '[]';

  constructor(options: GateOptions) {
    this.options = options;
    this.denials = new Denials(this.consent, options.personDecides, options.changed);
    this.#context = {
      ...options,
      consent: this.consent,
      denials: this.denials,
      doorway: new Doorway(),
      changed: () => this.changed(),
      tabGone: (tab) => this.onTabClosed(tab),
    };
  }

  get shares(): Share[] {
    return [...this.#shares.values()];
  }

  /** The shares that agents and the user are told about. */
  get listed(): Share[] {
    return this.shares.filter((share) => share.listed);
  }

  get isFull(): boolean {
    return this.#shares.size >= LIMITS.sharedTabs;
  }

  /** The leases that are in use, or with none the one that the next share will take. */
  get leases(): Lease[] {
    const held = new Set(this.shares.map(({ record }) => record.lease));
    return held.size > 0 ? [...held] : [this.consent.next];
  }

  shareOf(tab: TabKey): Share | undefined {
    return this.#shares.get(tab);
  }

  find(id: string): Share {
    for (const share of this.#shares.values()) if (share.record.id === id) return share;
    throw new TabshareError('no-tab', 'That tab is not shared. List the tabs again.');
  }

  tabs(): TabInfo[] {
    return this.listed.map((share) => share.info());
  }

  permissions(): Permissions {
    return this.consent.permissions(this.leases);
  }

  /** Applies and reports a change to shares, frames or consent. */
  changed(): void {
    for (const { tether } of this.#shares.values())
      if (tether.connection?.developer.isRevoked)
        tether.restart('Developer access ended, and with it all that it set up.');
    const tabs = this.tabs();
    const reported = JSON.stringify(tabs);
    if (reported !== this.#reported) this.options.tabs({ tabs });
    this.#reported = reported;
    for (const { tether } of this.#shares.values()) tether.connection?.refresh();
    this.options.changed();
  }

  /** Agents do not hear of the share until it is listed. */
  add(record: NewShare): Share {
    const earlier = this.#shares.get(record.tab);
    if (earlier) this.#end(earlier, STOPPED);
    const share = new Share({ id: randomToken(8), world: randomToken(16), ...record }, this.#context);
    this.#shares.set(record.tab, share);
    return share;
  }

  list(share: Share): void {
    share.listed = true;
    share.expected = undefined;
    this.changed();
  }

  /** Adds, attaches and lists a tab that has no history from before the share. */
  async join(record: NewShare, expected?: string, untouched = false): Promise<Share> {
    const share = this.add({ ...record, history: { shared: 0, last: 0 } });
    Object.assign(share, { expected, untouched });
    await share.tether.ensure();
    this.list(share);
    return share;
  }

  /** Shares a tab under the grants that are already there, as a host does that shares every tab. */
  async include(tab: TabKey, untouched: boolean): Promise<void> {
    if (this.#shares.has(tab) || this.isFull) return;
    await this.join({ tab, lease: this.consent.next, viewOnly: false }, undefined, untouched);
  }

  /** Attaches to the untouched tabs whose site is allowed by now, or is `about` to be. */
  async wake(about?: string): Promise<void> {
    const due = this.shares.filter(
      (share) => share.untouched && (share.origin === about || share.grants(share.origin)),
    );
    for (const share of due) share.untouched = false;
    await Promise.all(due.map((share) => share.tether.ensure()));
  }

  unshare(share: Share, reason = STOPPED): void {
    if (share.ended) return;
    this.#end(share, reason);
    const leases = this.leases.map(({ id }) => id);
    this.consent.requests.drop(
      (request) => request.leases.length > 0 && !request.leases.some((id) => leases.includes(id)),
    );
    this.changed();
  }

  stopAll(): void {
    this.stops++;
    for (const share of this.shares) this.#end(share, STOPPED);
    this.consent.requests.pending = [];
    this.consent.next = newLease();
    this.changed();
  }

  /** Whoever was calling has gone, so nobody is left to answer a paused request or a file chooser. */
  onCallerLost(): void {
    for (const share of this.shares) {
      const { tether } = share;
      share.holder = undefined;
      if (tether.connection?.developer.isUsed) tether.restart();
      else tether.connection?.handBack();
    }
    this.changed();
  }

  onEvent(tab: TabKey, session: string | undefined, method: string, params: object): void {
    const share = this.#shares.get(tab);
    if (share) share.tether.receive(session, { method, params } as ChromeEvent);
    // Chrome refuses to detach from a page that is out of reach, so a session can outlast its share.
    else if (method === 'Page.frameNavigated' || method === 'Page.frameDetached')
      this.#context.doorway.pass(tab, () => this.options.host.detach(tab)).catch(ignore);
  }

  /** Chrome ended the debugger session, and not at the user's wish. The next one starts no sooner than `settled`. */
  onDetached(tab: TabKey, settled?: Promise<void>): void {
    this.#shares.get(tab)?.tether.thrownOff(settled);
  }

  onTabChanged(tab: TabKey, facts: TabFacts): void {
    const share = this.#shares.get(tab);
    if (!share) return;
    share.facts = facts;
    const { tether } = share;
    // Chrome does not say so when a page such as `view-source:` puts the tab out of reach.
    const isOutOfReach = facts.discarded || (!isWeb(facts.url) && originOf(facts.url) !== BLANK);
    if (isOutOfReach && tether.connection) tether.restart();
    else tether.reconsider();
    this.changed();
  }

  onTabClosed(tab: TabKey): void {
    const share = this.#shares.get(tab);
    if (share) this.unshare(share, 'The tab was closed.');
  }

  onTabReplaced(old: TabKey, tab: TabKey): void {
    const share = this.#shares.get(old);
    if (!share) return;
    share.tether.release();
    this.#shares.delete(old);
    share.record.tab = tab;
    // Its history entries are numbered anew, so all of them now count as from before the share.
    share.record.history = undefined;
    this.#shares.set(tab, share);
    void share.tether.ensure();
  }

  /** A page in `opener` opened `tab`. A blank one that the main frame opened is a page of that frame's origin. */
  onPopup(opener: TabKey, tab: TabKey, url: string, byMainFrame: boolean): void {
    const source = this.#shares.get(opener);
    if (!source || this.#shares.has(tab) || this.isFull) return;
    const { id, lease, viewOnly, assignedTo, handoff } = source.record;
    const blank = byMainFrame && originOf(url) === BLANK ? source.origin : undefined;
    this.join({ tab, lease, viewOnly, assignedTo, handoff, opener: id }, isWeb(url) ? url : blank).catch(ignore);
  }

  #end(share: Share, reason: string): void {
    share.ended = reason;
    share.tether.end(reason);
    this.#shares.delete(share.record.tab);
  }
}
