import { TabshareError } from '../../shared/protocol/errors.ts';
import type { Step } from '../../shared/protocol/steps.ts';
import { count, cut } from '../../shared/protocol/text.ts';
import type { Browsers } from '../browsers/browsers.ts';
import { Action, type Batch, type StepHandler } from './action.ts';
import { Changes } from './changes.ts';
import type { Engine } from './engine.ts';
import { Files } from './files.ts';
import { boxOnScreen } from './frames.ts';
import { Outcome } from './outcome.ts';
import { within } from './request.ts';
import { settle, waitForText } from './settle.ts';
import { describeDialog, hasCode, type Visit } from './visit.ts';

const HANDLERS = import.meta.glob<StepHandler>(['./steps/*.ts', '!**/*.test.ts'], { eager: true, import: 'default' });

const UNTIL_MS = 10_000;
const RECEIPTS_BYTES = 4500;
/** These work on a tab that cannot be read: one that has crashed, has a dialog open, or is on a site that is not allowed. */
const NEED_NO_PAGE = new Set(['goto', 'back', 'forward', 'reload', 'dialog']);

async function runStep(action: Action, handler: StepHandler): Promise<string> {
  const { visit, step } = action;
  if (visit.tab.info.dialog && step.do !== 'dialog' && step.do !== 'wait') throw visit.signal.reason;
  visit.state.activity.beginStep();
  let outcome: string;
  try {
    outcome = await handler(action);
    const waits = [
      [step.until, false],
      [step.untilGone, true],
    ] as const;
    for (const [text, gone] of waits)
      if (text !== undefined)
        await waitForText(visit, text, gone, step.timeoutMs ?? UNTIL_MS).catch((error: unknown) =>
          Promise.reject(afterOutcome(error, action, outcome)),
        );
    if (waits.some(([text]) => text !== undefined)) {
      action.expects = action.pending = undefined;
      await settle(visit, {
        frame: visit.main,
        thorough: true,
        look: action.isLast,
        until: performance.now() + within(visit.request, 500),
      });
    }
  } catch (error) {
    if (!hasCode(error, 'dialog-open') || !(action.dispatched || step.do === 'wait')) throw error;
    outcome = /click|^(?:hover|press)$/.test(step.do)
      ? 'delivered, and a dialog opened'
      : 'a dialog opened before it was over, so it was not checked';
  }
  return `${action.title}: ${[outcome, ...action.remarks].join('; ')}`;
}

/** The step itself worked, and only the wait after it ran out. */
function afterOutcome(error: unknown, action: Action, outcome: string): unknown {
  if (!hasCode(error, 'timeout') || action.visit.request.signal.aborted) return error;
  action.dispatched = false;
  return action.step.do === 'wait'
    ? error
    : new TabshareError('timeout', `${action.subject} ${outcome}, so do not repeat it. But ${error.reason}`.trim());
}

/** Says what is known of a step that failed after its input had gone out. */
function explain(error: unknown, action: Action): TabshareError {
  const failure = TabshareError.from(error);
  if (!action.dispatched) return failure;
  if (hasCode(failure, 'detached', 'no-tab', 'timeout')) {
    return new TabshareError(
      'outcome-unknown',
      `${failure.reason} The action may have happened, and was not repeated. Read the page before trying again.`,
    );
  }
  const withheld =
    hasCode(failure, 'site-not-allowed', 'paused', 'view-only') && !/may have happened/.test(failure.reason);
  return withheld
    ? new TabshareError(failure.code, `${failure.reason} The action may have happened; its result is withheld.`)
    : failure;
}

function start(visit: Visit, changes: Changes, steps: Step[]): Promise<unknown> {
  const started = Promise.all([
    changes.start(steps.every((step) => step.do === 'wait')),
    visit.cdp('Page.setInterceptFileChooserDialog', { enabled: true }),
  ]);
  const ready = NEED_NO_PAGE.has(steps[0]!.do)
    ? Promise.race([started, new Promise((resolve) => setTimeout(resolve, 300).unref())]).catch(() => {})
    : started;
  // The step that waits for it gets the error.
  ready.catch(() => {});
  return ready;
}

function finish({ tab, readableFrames }: Visit): void {
  // These must go out even when the call was cancelled: the user's own clicks need the chooser, and no guard.
  const asker = { signal: AbortSignal.timeout(5000) };
  tab.cdp('Page.setInterceptFileChooserDialog', { enabled: false }, asker).catch(() => {});
  for (const { id } of readableFrames) tab.page(id, 'end', {}, asker).catch(() => {});
}

/** What a batch needs of the bridge around its tab. */
export interface Surroundings {
  engine: Engine;
  browsers: Browsers;
  host: { home: string };
}

async function announce(
  { events, isWatched }: Engine,
  { visit, place }: Action,
  receipt: string,
  failed: boolean,
  startedAt: number,
): Promise<void> {
  const ms = performance.now() - startedAt;
  const box =
    place && isWatched() ? await boxOnScreen(visit, place.frame, place.box).catch(() => undefined) : undefined;
  events.emit('step', { tab: visit.tab, agent: visit.request.agent, receipt, failed, ms, box });
}

/** A sign-in popup ends by closing itself, which is no failure. */
const closedItself = ({ tab }: Visit): boolean => tab.info.opener !== undefined && tab.gone?.code === 'no-tab';

/** Runs steps in order, and answers with their receipts and what changed. `first` replaces the first step's handler. */
export async function runBatch(
  visit: Visit,
  steps: Step[],
  { engine, browsers, host }: Surroundings,
  first?: StepHandler,
): Promise<string> {
  const changes = new Changes(visit);
  const outcome = new Outcome(visit, browsers, engine);
  const files = new Files(visit.request.workspace, host.home);
  const batch: Batch = {
    visit,
    changes,
    files,
    touched: new Set(),
    ready: first ? Promise.resolve() : start(visit, changes, steps),
  };
  const receiptChars = Math.min(700, Math.max(70, RECEIPTS_BYTES / steps.length / 2));
  const receipts = visit.memory.takeNotice();
  let last: Action | undefined;

  async function failure(error: unknown, action: Action, number: number): Promise<TabshareError> {
    const { code, reason } = explain(error, action);
    const lines = [
      steps.length > 1 ? `Step ${number} (${action.step.do}): ${reason}` : reason,
      ...(last ? ['Completed:'] : []),
      ...receipts,
    ];
    const mayHaveChanged = last !== undefined || action.dispatched || code === 'timeout';
    const described = mayHaveChanged
      ? await outcome.describe(changes, lines, undefined).catch(() => undefined)
      : undefined;
    return new TabshareError(code, described ?? lines.join('\n'));
  }

  try {
    for (const [index, step] of steps.entries()) {
      const action = new Action(batch, step, index === steps.length - 1);
      const [number, startedAt] = [index + 1, performance.now()];
      try {
        if (!visit.asUser) visit.state.admit(visit.request.agent, true);
        if (index && !NEED_NO_PAGE.has(step.do)) await changes.follow();
        const receipt = cut(
          await runStep(action, (index ? undefined : first) ?? HANDLERS[`./steps/${step.do}.ts`]!),
          receiptChars,
        );
        receipts.push(`${number} ${receipt}`);
        visit.state.report(`${step.do} ${action.subject.replace(/^\[e\d+\] /, '')}`.trim());
        await announce(engine, action, receipt, false, startedAt);
        last = action;
      } catch (error) {
        await announce(engine, action, `${action.title}: ${TabshareError.from(error).code}`, true, startedAt);
        if (!action.dispatched || !action.isLast || !closedItself(visit)) throw await failure(error, action, number);
        return [...receipts, `${number} ${action.title}: sent`, `! ${visit.tab.gone!.reason}`].join('\n');
      }
      const { dialog } = visit.tab.info;
      if (dialog && steps[number]?.do !== 'dialog') {
        const skipped = steps.length - number;
        return [
          ...receipts,
          `! The ${describeDialog(dialog)}${skipped ? ` The remaining ${count(skipped, 'step')} did not run.` : ''}`,
        ].join('\n');
      }
    }
    return await outcome.describe(changes, receipts, last).catch((error: unknown) => {
      if (hasCode(error, 'dialog-open') || closedItself(visit))
        return [...receipts, `! ${TabshareError.from(error).reason}`].join('\n');
      const { code, reason } = explain(error, last!);
      throw new TabshareError(code, [reason, 'Completed:', ...receipts].join('\n'));
    });
  } finally {
    visit.state.activity.acting = false;
    visit.state.afterAnswer(() => finish(visit));
  }
}
