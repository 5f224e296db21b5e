// The page's half of waiting for an action's effects. Requests and navigations are the engine's half.
import type { PageCalls, ReadBackArgs, SettleArgs, Settled } from '../../protocol/page-calls.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import { refreshContext } from '../consent/context.ts';
import { forgetItems } from '../describe/items.ts';
import { isOnScreen } from '../dom/geometry.ts';
import { changes, endAction, startAction } from '../dom/action-changes.ts';
import { closest, is } from '../dom/tree.ts';
import { atMost, endOfTask, nextFrame, nextTask } from '../dom/waits.ts';
import { revision, view } from '../read/view.ts';
import { finishTyping, forgetFilling, readBack } from './read-back.ts';
import { isAwaitingInput, release, released } from './guard.ts';
import { animatedProperties, animationTarget, isFinite, runningAnimations } from './readiness.ts';

type Page = Handlers<PageCalls>;

const REVEALS =
  /^(?:opacity|visibility|display|transform|translate|scale|clipPath|top|left|right|bottom|margin|gridTemplate|(?:max|min)?(?:width|height))/i;

let earlier = new WeakSet<Animation>();

let tookDrop = false;
const noteDrop = ({ isTrusted }: Event): void => void (tookDrop ||= isTrusted);

let leaving = Promise.withResolvers<undefined>();
let isLeaving = false;

function noteLeaving({ destination }: NavigateEvent): void {
  if (destination.sameDocument) return;
  isLeaving = true;
  leaving.resolve(undefined);
}

export const begin: Page['begin'] = () => {
  earlier = new WeakSet(runningAnimations());
  tookDrop = false;
  addEventListener('drop', noteDrop, true);
  [leaving, isLeaving] = [Promise.withResolvers(), false];
  navigation.addEventListener('navigate', noteLeaving);
  startAction();
  return { revision: revision() };
};

export const end: Page['end'] = () => {
  release();
  forgetFilling();
  removeEventListener('drop', noteDrop, true);
  navigation.removeEventListener('navigate', noteLeaving);
  endAction();
};

export const dropped: Page['dropped'] = () => tookDrop;

const isSpinner = (animation: Animation): boolean =>
  !isFinite(animation) &&
  (animation.effect as KeyframeEffect)
    .getKeyframes()
    .some((frame) => 'rotate' in frame || String(frame.transform).includes('rotate'));

/** Hover colours, focus rings and ripples change nothing that a view shows. */
function matters(animation: Animation): boolean {
  const target = animationTarget(animation)!;
  if (earlier.has(animation)) return false;
  if (isSpinner(animation)) return isOnScreen(target);
  if (
    (animation.effect as KeyframeEffect).pseudoElement ||
    Number(animation.effect!.getComputedTiming().endTime) > 2000
  )
    return false;
  const decoration =
    closest(
      target,
      (each) => is(each, 'button,a,label,input,select,textarea,[role=button],[role=switch],[role=checkbox]'),
      3,
    ) !== null;
  return !decoration && animatedProperties(animation).some((property) => REVEALS.test(property)) && isOnScreen(target);
}

export async function settle({ thorough, frame, ms, readBack: asked, releases, look }: SettleArgs): Promise<Settled> {
  if (releases) {
    if (!(await released(releases))) return {};
    await endOfTask();
  }
  const until = performance.now() + ms;
  changes.wait++;
  if (asked?.value !== undefined) finishTyping();
  const early = changes.batches;
  await (frame || isAwaitingInput() ? nextFrame() : nextTask());
  const delivery = release();
  let pending: string | undefined;
  // Changes made by the input's own handlers are complete. One that came later suggests that more will follow.
  let batchesSeen = early;
  while (thorough) {
    const animations = runningAnimations().filter(matters);
    const changing = changes.batches > batchesSeen || changes.restyled;
    if (!animations.length && !changing) break;
    if (performance.now() >= until) {
      pending = animations.some(isSpinner)
        ? 'a spinner is showing'
        : animations.length
          ? 'an animation is running'
          : 'the page is still changing';
      break;
    }
    batchesSeen = changes.batches;
    changes.restyled = false;
    await atMost(until - performance.now(), (done) =>
      Promise.allSettled(animations.map((animation) => animation.finished)).then(done),
    );
    await nextFrame();
    if (changes.batches === batchesSeen) await nextFrame();
  }
  refreshContext();
  forgetItems();
  const isWorthALook = !isLeaving && document.readyState !== 'loading';
  return {
    delivery,
    pending,
    held: asked && readBack(asked),
    view: look && isWorthALook ? view({ offscreen: true }) : undefined,
  };
}

/**
 * What a call that has just set a field adds to its answer, where the engine asked it to.
 * A document that is leaving answers at once, since it would take a later answer with it.
 */
export const settleIf = async (asked: boolean | undefined, readBack: ReadBackArgs): Promise<Settled | undefined> =>
  asked ? Promise.race([leaving.promise, settle({ thorough: false, ms: 0, readBack })]) : undefined;
