import { memoryOf, memoryOfBareNode } from '../memory.ts';
import { load, orderName, tablePage } from '../pages.ts';
import { expectIn, mcpServers, onlyOurs, type Row } from '../row.ts';
import { atMostShare } from '../targets.ts';

// The peak covers the rows before this one, which everyone ran, and not the later ones, which only we run.
export default [
  {
    id: 'memory-peak',
    title: 'Peak memory',
    unit: 'MB',
    repeats: 1,
    takes: mcpServers,
    targets: [atMostShare("at most 0.5× the lowest peer's peak", 0.5)],
    async prepare(session, site) {
      await load(session.page, tablePage(site));
      expectIn(await session.driver.look(), orderName(0));
      expectIn(await session.driver.text(), orderName(4999));
      const also = onlyOurs(session.contender) ? { 'two bare Nodes': 2 * (await memoryOfBareNode()) } : undefined;
      return { run: async () => ({ value: await memoryOf(session, 'VmHWM'), also }) };
    },
  },
] satisfies Row[];
