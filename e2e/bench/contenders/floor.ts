import type { CDPSession, Dialog, Page } from 'puppeteer';
import { Meter } from '../meter.ts';
import { type Action, type Contender, type Driver, poll } from './contender.ts';
import { AIM, FIND, FIRST_CHANGE, ONCE_SHOWN, SETTERS, VIEW } from './floor-scripts.ts';
import { launchPeerChrome } from './peer.ts';

function drive(page: Page, firstTab: CDPSession, meter: Meter): Driver {
  let cdp = firstTab;
  async function run<Value = string>(source: string, ...args: unknown[]): Promise<Value> {
    const expression = `(${source})(...${JSON.stringify(args)})`;
    const reply = await cdp.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception?.description);
    return reply.result.value;
  }
  const timed = (work: () => Promise<string>, actions: Action[] = []): Promise<string> =>
    meter.time(
      'cdp',
      actions.map(({ do: verb, ref, value }) => [verb, ref, value].join(' ').trim()),
      work,
      String,
    );

  async function perform(actions: Action[]): Promise<void> {
    for (const { do: verb, ref, value } of actions) {
      const index = Number(ref.slice(1));
      if (verb in SETTERS) await run(SETTERS[verb], index, value);
      else await click(await run(AIM, index));
    }
  }
  const click = (point: { x: number; y: number }): Promise<unknown> =>
    Promise.all([
      cdp.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }),
      cdp.send('Input.dispatchMouseEvent', { type: 'mousePressed', button: 'left', clickCount: 1, ...point }),
      cdp.send('Input.dispatchMouseEvent', { type: 'mouseReleased', button: 'left', clickCount: 1, ...point }),
    ]);
  /** A navigation ends a wait, which then goes on in the next document. */
  const see = (until?: string): Promise<string> => (until ? poll(() => run(ONCE_SHOWN, until)) : run(FIRST_CHANGE));

  return {
    control: /\[(?<ref>e\d+)\] (?<role>\w+) "(?<name>[^"]*)"/g,
    look: () => timed(() => run(VIEW)),
    text: () => timed(() => run('() => document.body.innerText')),
    find: (text) => timed(() => run(FIND, text)),
    act: (actions, until) => timed(() => perform(actions).then(() => see(until)), actions),
    actAndAccept(actions, until) {
      page.once('dialog', (dialog: Dialog) => void dialog.accept());
      return this.act(actions, until);
    },
    follow(ref, urlPart) {
      const actions: Action[] = [{ do: 'click', ref }];
      return timed(async () => {
        const opened = page.browser().waitForTarget((target) => target.url().includes(urlPart));
        await perform(actions);
        cdp = await (await opened).createCDPSession();
        return see(' ');
      }, actions);
    },
    leave: async () => void (cdp = firstTab),
    async screenshot() {
      let data = '';
      // A background tab draws no frame to capture unless it is watched, and one in front would pay for that.
      const isBehind = (await page.browser().pages()).length > 1;
      if (isBehind) await cdp.send('Page.startScreencast', { maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 });
      await timed(async () => (({ data } = await cdp.send('Page.captureScreenshot', { format: 'jpeg' })), ''));
      if (isBehind) await cdp.send('Page.stopScreencast');
      return Buffer.from(data, 'base64');
    },
  };
}

/** The least that Chrome itself takes: bare commands on a debugging port, with no check of any kind. */
export const floor: Contender = {
  id: 'floor',
  label: 'Raw CDP floor',
  kind: 'floor',
  async start(site, env) {
    const { page, close } = await launchPeerChrome(site, env);
    const meter = new Meter();
    const cdp = await page.createCDPSession();
    await cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    return { contender: this, page, meter, driver: drive(page, cdp, meter), pids: async () => [], close };
  },
};
