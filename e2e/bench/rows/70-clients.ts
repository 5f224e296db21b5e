import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Driver, refIn } from '../contenders/contender.ts';
import { connectMcp } from '../contenders/mcp-link.ts';
import { driveTabshare, tabshareServer } from '../contenders/tabshare.ts';
import { elapsed, Meter } from '../meter.ts';
import { load, smallPage } from '../pages.ts';
import { expectIn, onlyOurs, type Row } from '../row.ts';
import { atMost, figure } from '../targets.ts';

const AGENTS = 8;
const PHASE_MS = 1500;

/** The least that an authenticated call does: one hash, one request and one line of output. */
const bareRequest = (port: number): string => `require('node:crypto').hash('sha256', '');
  require('node:http').get('http://127.0.0.1:${port}/start', ({ statusCode }) => process.stdout.write(statusCode + '\\n', () => process.exit()));`;

export default [
  {
    id: 'cli',
    title: 'One CLI call',
    repeats: 15,
    takes: onlyOurs,
    targets: [atMost('at most 25 ms over an empty Node start', 25, ({ value, also }) => value! - also!['empty Node'])],
    async prepare({ page, home }, site) {
      await load(page, smallPage(site));
      const timeOf = (name: string, script: string): (() => Promise<number>) => {
        const path = join(home!.scratch, name);
        writeFileSync(path, script);
        return async () => (await elapsed(() => promisify(execFile)(process.execPath, [path], { env: home!.env })))[0];
      };
      const [empty, bare] = [timeOf('empty.cjs', ''), timeOf('bare.cjs', bareRequest(site.port))];
      return {
        async run() {
          const also = { 'empty Node': await empty(), 'one bare request': await bare() };
          const [value, { stdout }] = await elapsed(() => home!.cli(['read']));
          expectIn(stdout, 'Weekly summary');
          return { value, also };
        },
      };
    },
  },
  {
    id: 'agents',
    title: `${AGENTS} agents on ${AGENTS} tabs`,
    unit: 'clicks/s',
    repeats: 3,
    takes: onlyOurs,
    targets: [
      {
        text: "no errors, and a total rate no lower than one agent's",
        judge: ({ value, also }) => ({
          met: value! >= also!['one agent'],
          found: `${figure(value! / also!['one agent'])}×`,
        }),
      },
    ],
    async prepare({ home }, site) {
      const url = smallPage(site, `report('Saved #' + (window.clicks = (window.clicks ?? 0) + 1))`);
      const agents: { driver: Driver; ref: string; clicks: number; close(): Promise<void> }[] = [];
      for (let count = 0; count < AGENTS; count++) {
        const mcp = await connectMcp(tabshareServer(home!), new Meter());
        const [tab] = /\bt\d+\b/.exec(await mcp.call('browser_tabs', { action: 'open', url }))!;
        const driver = driveTabshare(mcp, tab);
        const close = (): Promise<void> => mcp.call('browser_tabs', { action: 'close', tab }).then(mcp.close);
        agents.push({
          driver,
          ref: refIn(driver, await driver.look(), { role: 'button', name: 'Save' }),
          clicks: 0,
          close,
        });
      }
      async function rate(team: typeof agents): Promise<number> {
        const end = performance.now() + PHASE_MS;
        let clicks = 0;
        const work = async (agent: (typeof agents)[number]): Promise<void> => {
          // The page counts its clicks, so one that is lost, repeated or sent to another tab shows.
          for (; performance.now() < end; clicks++)
            expectIn(await agent.driver.act([{ do: 'click', ref: agent.ref }]), `Saved #${++agent.clicks} `);
        };
        const [ms] = await elapsed(() => Promise.all(team.map(work)));
        return (clicks * 1000) / ms;
      }
      return {
        run: async () => ({ also: { 'one agent': await rate(agents.slice(0, 1)) }, value: await rate(agents) }),
        after: () => Promise.all(agents.map(({ close }) => close())),
      };
    },
  },
] satisfies Row[];
