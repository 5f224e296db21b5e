import { ignore } from './attachment.ts';
import { Connection } from './connection.ts';
import type { ChromeEvent, Host, TabKey } from './host.ts';
import { BLANK, isWeb, originOf } from './origins.ts';
import type { Share } from './share.ts';
import { Turns, within } from './waiting.ts';

export const OUTAGES = {
  internal: 'The tab shows a page of the browser, which cannot be reached. Go to an allowed site.',
  'other-extension':
    'Another extension, such as a password manager, has put its own frame in the page, and Chrome keeps the debugger out until that goes. Ask the user to close it, or reload.',
  policy: "The browser's policy forbids debugging this tab.",
  'attach-failed': 'Chrome does not let the debugger attach to the tab at present. Reload it, or try again.',
  stalled:
    'The page does not answer: a dialog was probably open before it was shared, or Chrome put the tab to sleep. Ask the user to look at it, or reload.',
  discarded: 'Chrome put the tab to sleep to save memory. Reload it.',
  /** Nothing to mend: the tab's site is not allowed, which is said already. */
  untouched: undefined,
} as const;
export type Outage = keyof typeof OUTAGES;

const STALL_MS = 4000;
/** Chrome gives no word when another extension's frame goes. */
const RETRY_MS = 500;
const LOST = 'Chrome took the debugger off the tab. List the tabs again.';

/** Attaches and detaches one tab at a time in order, so that a late step of an old share cannot undo a new one's. */
export class Doorway {
  readonly #turns = new Map<TabKey, Turns>();

  pass<Value>(tab: TabKey, step: () => Promise<Value>): Promise<Value> {
    const turns = this.#turns.get(tab) ?? new Turns();
    this.#turns.set(tab, turns);
    const done = new Promise<Value>((resolve, reject) => turns.take(() => step().then(resolve, reject)));
    void turns.busy?.then(() => !turns.busy && this.#turns.get(tab) === turns && this.#turns.delete(tab));
    return done;
  }
}

export interface TetherContext {
  host: Host;
  pageScript: string;
  doorway: Doorway;
  changed(): void;
  tabGone(tab: TabKey): void;
}

/** Keeps the debugger on a shared tab whenever Chrome lets it be there, until the share ends. */
export class Tether {
  connection: Connection | undefined;
  outage: Outage | undefined;
  /** Pending while an attempt to attach is under way. It never rejects. */
  attempt: Promise<void> | undefined;
  readonly #share: Share;
  readonly #context: TetherContext;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Pending while the page keeps a connection from starting. It never rejects. */
  #stall: Promise<void> | undefined;
  /** Pending while whatever threw the debugger off may still be loading. */
  #settled: Promise<void> | undefined;
  /** Raised to abandon the attempt that is under way. */
  #generation = 0;
  #ended = false;

  constructor(share: Share, context: TetherContext) {
    this.#share = share;
    this.#context = context;
  }

  /** Attaches unless that is done or under way. */
  ensure(): Promise<void> | undefined {
    // A stalled page that has shown a document is about to answer.
    if (this.#stall && this.#share.main) return within(STALL_MS, this.#stall);
    if (this.#ended || this.connection || this.attempt) return this.attempt;
    clearTimeout(this.#retry);
    const generation = this.#generation;
    const isWanted = (): boolean => generation === this.#generation;
    this.attempt = this.#attach(isWanted)
      .catch((error: Error) => outageOf(error.message))
      .then((outage) => {
        if (!isWanted()) return this.attempt;
        this.attempt = undefined;
        if (outage && outage !== 'stalled') this.#drop(LOST);
        if (outage === 'other-extension' || outage === 'attach-failed')
          this.#retry = setTimeout(() => void this.ensure(), RETRY_MS);
        this.outage = outage;
        this.#context.changed();
      });
    return this.attempt;
  }

  /** The tab changed, so an attempt that is under way may be going by what is no longer true. */
  reconsider(): void {
    const { attempt } = this;
    const stall = this.#stall;
    // The page may be another by now, and what was sent to the last one may never be answered.
    if (stall) void within(STALL_MS, stall).then(() => this.#stall === stall && this.restart());
    void (attempt ? attempt.then(() => this.ensure()) : this.ensure());
  }

  /** Starts a new debugger session, which undoes all that the old one set up. */
  restart(reason = LOST): void {
    this.#drop(reason);
    void this.ensure();
  }

  thrownOff(settled: Promise<void> | undefined): void {
    this.#settled = settled;
    this.restart();
  }

  end(reason: string): void {
    this.#ended = true;
    this.#drop(reason);
  }

  /** Takes the debugger off until the tab changes or is asked for. */
  release(): Promise<void> {
    return this.#drop(LOST);
  }

  receive(session: string | undefined, event: ChromeEvent): void {
    this.connection?.attachment.receive(session, event);
  }

  async #attach(isWanted: () => boolean): Promise<Outage | undefined> {
    const { host, doorway, pageScript, changed } = this.#context;
    const share = this.#share;
    const { tab } = share.record;
    const known = share.facts;
    const facts = await host.describe(tab);
    if (!isWanted()) return;
    if (!facts) return void this.#context.tabGone(tab);
    if (share.facts === known) share.facts = facts;
    if (!isWeb(facts.url) && originOf(facts.url) !== BLANK) return 'internal';
    if (share.untouched && !share.grants(originOf(facts.url))) return 'untouched';
    share.untouched = false;
    if (facts.discarded) return 'discarded';
    await this.#settled;
    await doorway.pass(tab, async () => (isWanted() ? host.attach(tab) : undefined));
    if (!isWanted()) return;
    const connection = new Connection(share, host, pageScript, {
      changed,
      tripped: () => this.#trip(),
      lost: (reason) => this.#lose(reason),
    });
    this.connection = connection;
    const { attachment } = connection;
    attachment.frames.expected = share.expected;
    const history = attachment.send(undefined, 'Page.getNavigationHistory').then((found) => share.markHistory(found));
    const started = Promise.all([attachment.start(), history.catch(ignore)]).then(async () => {
      connection.screencast.keepDrawing();
      void connection.screencast.followFront();
      // A frame that hangs stays unknown, and so ungranted, without holding up the rest.
      await within(STALL_MS / 4, attachment.childrenKnown());
      return true;
    });
    if (await within(STALL_MS, started)) return;
    if (!isWanted()) return;
    this.#stall = started.then(
      () => {
        if (!isWanted()) return;
        this.outage = this.#stall = undefined;
        changed();
      },
      () => {
        if (isWanted()) this.restart();
        return this.attempt;
      },
    );
    return 'stalled';
  }

  /** A failure during an attempt is that attempt's outcome. */
  #lose(reason?: string): void {
    if (!this.attempt) this.restart(reason);
  }

  /** Nothing attaches again until the tab has moved on. */
  #trip(): void {
    this.#drop(OUTAGES.internal);
    this.outage = 'internal';
    this.#context.changed();
  }

  #drop(reason: string): Promise<void> {
    const { host, doorway } = this.#context;
    const { tab } = this.#share.record;
    this.#generation++;
    clearTimeout(this.#retry);
    this.connection?.close(reason);
    this.connection = this.attempt = this.#stall = undefined;
    return doorway.pass(tab, () => host.detach(tab)).catch(ignore);
  }
}

function outageOf(message: string): Outage {
  if (/different extension/i.test(message)) return 'other-extension';
  if (/policy/i.test(message)) return 'policy';
  return /chrome:\/\/|gallery|cannot be scripted/i.test(message) ? 'internal' : 'attach-failed';
}
