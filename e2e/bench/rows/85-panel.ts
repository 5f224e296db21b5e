import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'puppeteer';
import { colourAt, onPicture, openPanel, PICTURE } from '../../panel/rig.ts';
import { press } from '../../support/chrome.ts';
import type { Session } from '../contenders/contender.ts';
import { median, msOfCalls } from '../meter.ts';
import { load, smallPage } from '../pages.ts';
import { onlyOurs, type Row } from '../row.ts';
import { atMost, figure } from '../targets.ts';
import { clickTrial } from '../trials.ts';

const COUNTED_MS = 2000;
const LEAST_FPS = 20;

async function watch({ page, home }: Session): Promise<Page> {
  const panel = await openPanel({ browser: page.browser(), home: home! });
  await panel.waitForSelector(PICTURE);
  return panel;
}

const costRow = (id: string, title: string, { clicks, thinkMs, repeats }: Record<string, number>): Row => ({
  id,
  title,
  unit: '%',
  repeats,
  takes: onlyOurs,
  targets: [atMost('at most 10%', 10, ({ value }) => value)],
  async prepare(session, site) {
    const click = await clickTrial(session, smallPage(site), 'Save', 'Saved');
    async function medianClick(): Promise<number> {
      // The panel's own opening and closing are not what is measured.
      for (let count = 0; count < 10; count++) await click.run();
      const times = [];
      for (let count = 0; count < clicks; count++) {
        if (thinkMs) await delay(thinkMs);
        session.meter.take();
        await click.run();
        times.push(msOfCalls(session.meter.take()));
      }
      return median(times);
    }
    return {
      async run() {
        const closed = await medianClick();
        const panel = await watch(session);
        const open = await medianClick();
        await panel.waitForSelector('.thumb .target');
        await panel.close();
        return { value: 100 * (open / closed - 1), also: { 'closed, ms': closed, 'open, ms': open } };
      },
    };
  },
});

export default [
  {
    id: 'panel-fps',
    title: 'Frames shown in the panel, of an animating background tab',
    unit: 'a second',
    repeats: 3,
    takes: onlyOurs,
    targets: [
      { text: `at least ${LEAST_FPS}`, judge: ({ value }) => ({ met: value! >= LEAST_FPS, found: figure(value!) }) },
    ],
    async prepare(session, site) {
      const style = `@keyframes slide { to { margin-left: 800px } }
        div { width: 300px; height: 300px; background: teal; animation: slide 3s linear infinite }`;
      await load(session.page, site.page(`<title>Moving</title><style>${style}</style><div></div>`));
      const front = await session.page.browser().newPage();
      const panel = await watch(session);
      return {
        async run() {
          const frames = await panel.evaluate(`new Promise((resolve) => {
            const seen = new Set();
            document.body.addEventListener('load', ({ target }) => seen.add(target.src), {
              capture: true,
              signal: AbortSignal.timeout(${COUNTED_MS}),
            });
            setTimeout(() => resolve(seen.size), ${COUNTED_MS});
          })`);
          return { value: (1000 * (frames as number)) / COUNTED_MS };
        },
        after: () => Promise.all([panel.close(), front.close()]).then(() => session.page.bringToFront()),
      };
    },
  },
  {
    id: 'panel-click',
    title: 'From a click on the picture to the changed frame',
    repeats: 15,
    takes: onlyOurs,
    targets: [atMost('under 100 ms', 100, ({ value }) => value)],
    async prepare(session, site) {
      const flip = `document.body.style.background = document.body.style.background === 'red' ? 'blue' : 'red'`;
      await load(session.page, site.page(`<body style="background:red;height:90vh" onclick="${flip}">`));
      const panel = await watch(session);
      await press(panel, 'Take over');
      await panel.waitForSelector('.surface');
      const point = await onPicture(panel, session.page, 'body');
      return {
        async run() {
          const before = await colourAt(panel);
          // On the panel's own clock, from the release of the button until another picture has loaded.
          await panel.evaluate(`void (window.timed = new Promise((resolve) => {
            const image = document.querySelector('${PICTURE}'), old = image.src;
            addEventListener('mouseup', ({ timeStamp }) => {
              image.onload = () => image.src !== old && resolve(performance.now() - timeStamp);
            }, { once: true, capture: true });
          }))`);
          await panel.mouse.click(...point);
          const value = (await panel.evaluate('timed')) as number;
          assert.notEqual(await colourAt(panel), before, 'The picture does not show the click.');
          return { value };
        },
        after: () => panel.close(),
      };
    },
  },
  costRow('panel-cost', 'Added to click-and-see by an open panel', { clicks: 40, thinkMs: 0, repeats: 7 }),
  // The screencast rests during a quick run, which an agent that thinks between its calls never has.
  costRow('panel-cost-paced', 'The same, with a pause before each click', { clicks: 7, thinkMs: 1100, repeats: 5 }),
] satisfies Row[];
