import type { Session } from '../contenders/contender.ts';
import { memoryOf } from '../memory.ts';
import { median, msOfCalls } from '../meter.ts';
import { load, orderName, tablePage } from '../pages.ts';
import { expectIn, onlyOurs, type Row } from '../row.ts';
import { atMost } from '../targets.ts';
import { findTrial } from '../trials.ts';

/** Each job's median time on a table, and the memory in use after them. */
async function costs(session: Session, url: string, rows: number): Promise<Record<string, number>> {
  const { driver, meter } = session;
  async function time(repeats: number, job: () => Promise<unknown>): Promise<number> {
    const samples = [];
    for (meter.take(); samples.length < repeats;) samples.push(await job().then(() => msOfCalls(meter.take())));
    return median(samples);
  }
  await load(session.page, url);
  const view = await time(5, async () => expectIn(await driver.look(), orderName(10)));
  const text = await time(3, async () => expectIn(await driver.text(), orderName(rows - 1)));
  const find = await time(3, findTrial(session, rows).run);
  return { view, 'find and click': find, text, memory: await memoryOf(session, 'VmRSS') };
}

export default [
  {
    id: 'scale',
    title: 'Growth from 5,000 to 50,000 rows: the worst job',
    unit: '×',
    repeats: 1,
    takes: onlyOurs,
    targets: [atMost('time and memory grow at most 10×', 10, ({ value }) => value)],
    prepare: async (session, site) => ({
      async run() {
        const small = await costs(session, tablePage(site), 5000);
        const large = await costs(session, tablePage(site, 50_000), 50_000);
        const also = Object.fromEntries(Object.keys(small).map((job) => [job, large[job] / small[job]]));
        return { value: Math.max(...Object.values(also)), also };
      },
    }),
  },
] satisfies Row[];
