import type { Step } from '../../../shared/protocol/steps.ts';
import { launchChrome, shareThroughPopup, WITH_WEBMCP } from '../../support/chrome.ts';
import { CLI, createHome, type Home } from '../../support/home.ts';
import { startPage } from '../pages.ts';
import type { Action, Contender, Driver } from './contender.ts';
import { type McpLink, mcpSession } from './mcp-link.ts';

export const tabshareServer = ({ env, workspace }: Home) => ({
  command: process.execPath,
  args: [CLI, 'mcp'],
  env,
  cwd: workspace,
});

const stepOf = (action: Action): Step => ({ ...action, do: action.do === 'write' ? 'fill' : action.do });

export function driveTabshare(mcp: McpLink, firstTab = 't1'): Driver {
  let tab = firstTab;
  const read = (args: object = {}): Promise<string> => mcp.call('browser_read', { tab, ...args });
  const act = (steps: Step[]): Promise<string> => mcp.call('browser_act', { tab, steps });
  /** It is not told what to wait for, so an action that settles too early costs a second call. */
  const shown = async (answer: string, until?: string): Promise<string> =>
    !until || answer.includes(until) ? answer : `${answer}\n${await act([{ do: 'wait', until }])}`;

  return {
    control: /\[(?<ref>e\d+)\] (?<role>\w+) "(?<name>[^"]*)"/g,
    look: read,
    text: () => read({ mode: 'text', maxChars: 4_000_000 }),
    find: (query) => read({ query }),
    act: async (actions, until) => shown(actions.length > 0 ? await act(actions.map(stepOf)) : '', until),
    actAndAccept: async (actions, until) =>
      shown(await act([...actions.map(stepOf), { do: 'dialog', value: 'accept' }]), until),
    async follow(ref, urlContains) {
      const idIn = (answer: string): string | undefined =>
        new RegExp(`\\b(t\\d+)\\b.*${urlContains}`).exec(answer)?.[1];
      const answer = await act([{ do: 'click', ref }]);
      const opened = idIn(answer) ?? idIn(await mcp.call('browser_tabs', { action: 'wait', urlContains }));
      if (!opened) throw new Error('No answer names the new tab.');
      tab = opened;
      return answer.split('! New tab:\n')[1] ?? read();
    },
    leave: async () => void (tab = firstTab),
    screenshot: () => mcp.image('browser_screenshot', { tab }),
  };
}

/** The product as a user runs it: the built extension, paired through its popup, and `tabshare mcp`. */
export const tabshare: Contender = {
  id: 'tabshare',
  label: 'tabshare',
  kind: 'ours',
  node: true,
  async start(site, env) {
    const home = await createHome();
    const closers = [home.close];
    const close = async (): Promise<void> => {
      for (const closer of closers) await closer();
    };
    try {
      const { code, extensionPath } = await home.json('pair');
      const browser = await launchChrome({
        extension: extensionPath,
        headless: !env,
        env,
        handleSIGINT: false,
        args: [WITH_WEBMCP],
      });
      closers.unshift(() => browser.close());
      const [page] = await browser.pages();
      await page.goto(startPage(site));
      await shareThroughPopup(page, code);
      const parts = await mcpSession(tabshareServer(home), driveTabshare);
      closers.unshift(parts.mcp.close);
      const pids = async (): Promise<number[]> => [parts.mcp.pid, (await home.json('status')).pid];
      return { ...parts, contender: this, page, home, pids, close };
    } catch (error) {
      await close();
      throw error;
    }
  },
};
