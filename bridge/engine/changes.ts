// What a batch changed: the screen before it, compared with the screen after it.
import type { Control } from '../../shared/protocol/page-content.ts';
import { compare, type Difference, signature } from './diff.ts';
import type { LineEntry } from './entries.ts';
import { isCheckState } from './format.ts';
import { lookAtScreen, type Screen } from './screen.ts';
import type { Visit } from './visit.ts';

/** The batch's effect, as far as the latest look shows it. */
export interface Effect {
  screen: Screen;
  /** Both are absent when the screen shows another place, which cannot be compared. */
  baseline?: Screen;
  difference?: Difference;
  modalClosed: boolean;
}

const BUSY =
  /^(?:loading|saving|searching|submitting|sending|processing|uploading|working|signing in|please wait|加载中|正在)[^.!]{0,30}(?:\.{3}|…)$|^(?:loading|加载中)$/i;

const isBusySign = ({ line }: LineEntry): boolean =>
  line.parts.some((part) =>
    typeof part === 'string'
      ? BUSY.test(part.trim())
      : BUSY.test(part.name) || (part.role === 'progressbar' && part.value === undefined),
  );

/** A cover with nothing to read or press on it. */
const isLoadingScreen = ({ main, lines }: Screen): boolean =>
  main.modal === true &&
  lines.every(({ line }) => line.parts.every((part) => typeof part === 'string' && part.trim().startsWith('(img')));

/** No frame on it has changed, and none that was closed to it can now be read. */
function isStill({ frames, lines }: Screen, revisions: Map<string, string>): boolean {
  const readable = lines.filter(({ line }) => line.frame && revisions.has(line.frame.id!));
  return readable.length === frames.length - 1 && frames.every(([id, revision]) => revisions.get(id) === revision);
}

const samePlace = (a: Screen, b: Screen): boolean =>
  a.main.stamp === b.main.stamp &&
  Math.abs(a.main.viewport.scrollY - b.main.viewport.scrollY) < a.main.viewport.height / 2;

/** `slight` is a change to fields and buttons alone, such as a search box's own clear button. */
export function progressOf({
  screen,
  baseline,
  difference,
  modalClosed,
}: Effect): 'none' | 'busy' | 'slight' | 'clear' {
  const added = (difference?.added ?? screen.lines).filter(({ line }) => !line.restless);
  if ((isLoadingScreen(screen) && !baseline?.main.modal) || added.some(isBusySign)) return 'busy';
  if (!difference) return added.length ? 'clear' : 'none';
  const removed = difference.removed.some(({ line }) => !line.restless);
  if (!modalClosed && !added.length && !removed && !screen.offscreen.length && screen.url === baseline!.url)
    return 'none';
  return added.every(({ line }) =>
    line.parts.every((part) => typeof part !== 'string' && /box$|^button$/.test(part.role)),
  )
    ? 'slight'
    : 'clear';
}

export class Changes {
  /** The batch scrolled or navigated on purpose, so the whole screen is news. */
  wantsView = false;
  /** What changed since the agent's last call; no `difference` when the tab has loaded another page. */
  between: { difference?: Difference; movedTo?: string } | undefined;
  /** The controls that receipts have named. */
  readonly named = new Set<number>();
  readonly #visit: Visit;
  readonly #startedAt = performance.now();
  /** From parts of the page that the batch has scrolled away from. */
  readonly #passed: Difference = { added: [], removed: [], kept: [] };
  #baseline: Screen | undefined;
  #document: string | undefined;
  #modalClosed = false;

  constructor(visit: Visit) {
    this.#visit = visit;
    this.#document = visit.tab.info.frames[0]?.document;
  }

  get frames(): string[] {
    return this.#baseline?.frames.map(([id]) => id) ?? [];
  }

  /** Takes the screen that changes are measured from. For a batch that only waits, that is the one the agent last saw. */
  async start(onlyWaits: boolean): Promise<void> {
    const visit = this.#visit;
    const seen = visit.memory.screen;
    // While a dialog blocks the page, what the agent last saw is all there is.
    if (visit.tab.info.dialog) this.#baseline = seen;
    // Each frame says whether it is still as it was seen, which saves the look.
    const looking = seen && seen.url === visit.tab.info.url ? undefined : lookAtScreen(visit);
    const [begun, early] = await Promise.all([visit.everyFrame('begin', {}), looking]);
    const revisions = new Map(begun.map(({ frame, value }) => [frame, value.revision]));
    const screen = (this.#baseline = early ?? (isStill(seen!, revisions) ? seen! : await lookAtScreen(visit)));
    visit.memory.screen ??= screen;
    if (!seen || screen === seen) return;
    if (seen.main.stamp !== screen.main.stamp) [this.wantsView, this.between] = [true, {}];
    else if (samePlace(seen, screen) && onlyWaits) this.#baseline = seen;
    else if (samePlace(seen, screen)) {
      const difference = await this.#withoutMovedOff(compare(seen.lines, screen.lines, Infinity));
      this.between = { difference, movedTo: seen.url === screen.url ? undefined : screen.url };
    }
  }

  /** Runs a scroll that only brings a target into view, which is no change of the page's. */
  async across(scroll: () => Promise<void>, changedSoFar: boolean): Promise<void> {
    const difference = changedSoFar ? (await this.#compare()).difference : undefined;
    if (changedSoFar && !difference) this.wantsView = true;
    this.#passed.added.push(...(difference?.added ?? []));
    this.#passed.removed.push(...(difference?.removed ?? []));
    await scroll();
    this.#baseline = await lookAtScreen(this.#visit);
  }

  /** After a step has loaded another page, the next step's effect is measured from that page. */
  async follow(): Promise<void> {
    const document = this.#visit.tab.info.frames[0]?.document;
    if (document === this.#document) return;
    this.#document = document;
    this.wantsView = true;
    this.#baseline = await lookAtScreen(this.#visit);
  }

  /** A receipt has told the control's value and checked state. Any other state, such as `invalid`, is still news. */
  told({ id, value, valueEnd, secret, states = [] }: Control): void {
    const updated = (before: Control): Control => {
      const merged = [...states.filter(isCheckState), ...(before.states ?? []).filter((state) => !isCheckState(state))];
      return { ...before, value, valueEnd, secret, states: merged.length ? merged : undefined };
    };
    for (const { line } of this.#baseline?.lines ?? [])
      line.parts = line.parts.map((part) => (typeof part !== 'string' && part.id === id ? updated(part) : part));
  }

  async look(): Promise<Effect> {
    const effect = await this.#compare();
    const { difference, screen } = effect;
    if (!difference || !(this.#passed.added.length + this.#passed.removed.length)) return effect;
    // Of what came on the way, only what is still there is told, and what came and went is not told at all.
    const [onTheWay, onScreen] = [
      new Set(this.#passed.added.map(signature)),
      new Map(screen.lines.map((entry) => [signature(entry), entry])),
    ];
    const offScreen = await this.#movedOff(this.#passed.added);
    const lasting = this.#passed.added.flatMap(
      (entry) => onScreen.get(signature(entry)) ?? (offScreen.has(entry.line.key) ? entry : []),
    );
    const removed = [...this.#passed.removed, ...difference.removed].filter(
      (entry) => !onTheWay.has(signature(entry)) && !onScreen.has(signature(entry)),
    );
    return {
      ...effect,
      difference: { added: [...new Set([...lasting, ...difference.added])], removed, kept: difference.kept },
    };
  }

  async #compare(): Promise<Effect> {
    const { memory } = this.#visit;
    const screen = await lookAtScreen(this.#visit, { offscreen: true });
    // When a modal closes, the news is what differs from before it opened.
    if (screen.main.modal && !this.#baseline?.main.modal) memory.beneath = this.#baseline;
    if (this.#baseline?.main.modal && !screen.main.modal && memory.beneath && samePlace(memory.beneath, screen)) {
      [this.#baseline, this.#modalClosed, memory.beneath] = [memory.beneath, true, undefined];
    }
    const baseline = this.#baseline;
    if (!baseline || !samePlace(baseline, screen)) return { screen, modalClosed: false };
    const compared = compare(baseline.lines, screen.lines, performance.now() - this.#startedAt);
    // An answer that shows the whole screen lists no removals.
    const difference = this.wantsView ? compared : await this.#withoutMovedOff(compared);
    return { screen, baseline, difference, modalClosed: this.#modalClosed };
  }

  async #movedOff(entries: LineEntry[]): Promise<Set<number>> {
    const frames = [...new Set(entries.map(({ frame }) => frame))].filter((frame) => this.#visit.tab.frame(frame));
    const keysIn = (frame: string): number[] =>
      entries.filter((entry) => entry.frame === frame).map(({ line }) => line.key);
    const moved = await Promise.all(
      frames.map((frame) => this.#visit.pageIfThere(frame, 'movedOff', { keys: keysIn(frame) }).catch(() => [])),
    );
    return new Set(moved.flatMap((keys) => keys ?? []));
  }

  /** A line that was only pushed off the screen has not been removed. */
  async #withoutMovedOff(difference: Difference): Promise<Difference> {
    const present = new Set(difference.added.map(({ line }) => line.key));
    const moved = await this.#movedOff(difference.removed.filter(({ line }) => !present.has(line.key)));
    return { ...difference, removed: difference.removed.filter(({ line }) => !moved.has(line.key)) };
  }
}
