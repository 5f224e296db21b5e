import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CallName } from '../../shared/protocol/client-api.ts';
import { STEPS } from '../../shared/protocol/steps.ts';
import { TOOLS } from '../../shared/protocol/tools.ts';
import { inPopup, press } from '../support/chrome.ts';
import type { Site } from '../support/site.ts';
import { poll, type Session } from './contenders/contender.ts';
import { elapsed, median, tokensOf } from './meter.ts';
import { realPage } from '../support/real-pages.ts';
import { load, pythonPage } from './pages.ts';
import { markdownTable } from './report.ts';
import { type Case, CASES, PANEL, type Scene, UPLOAD } from './sweep-cases.ts';
import { CLIENTS, nodeApi } from './sweep-clients.ts';
import { figure } from './targets.ts';

export interface Timing {
  title: string;
  page: string;
  client: string;
  ms?: number;
  tokens?: number;
  error?: string;
}

async function timeCase(test: Case, stage: Omit<Scene, 'view'>, repeats: number): Promise<Partial<Timing>> {
  const samples: number[] = [];
  let answer = '';
  try {
    while (samples.length < repeats && !samples.some((ms) => ms > 1000)) {
      await stage.page.evaluate(PANEL);
      const scene = { ...stage, view: await stage.call('browser_read', {}) };
      const args = await test.args(scene);
      const [ms] = await elapsed(async () => (answer = await stage.call(test.name, args)));
      await test.after?.(scene, answer);
      samples.push(ms);
    }
    return { ms: median(samples), tokens: tokensOf(answer) };
  } catch (error) {
    console.error(`  ${test.title} failed: ${(error as Error).message}`);
    // A dialog that is left open would hold up every later case.
    await stage.call('browser_act', { steps: [{ do: 'dialog', value: 'dismiss' }] }).catch(() => {});
    return { error: (error as Error).message };
  }
}

function render(timings: Timing[], labels: string[]): string {
  const groups = Map.groupBy(timings, ({ title, page }) => `${title}, ${page}`);
  const worst = (group: Timing[]): number => Math.max(...group.map(({ ms }) => ms ?? Number.MAX_VALUE));
  const rows = [...groups.values()]
    .toSorted((a, b) => worst(b) - worst(a))
    .map((group) => [
      group[0].title,
      group[0].page,
      ...labels.map((label) => {
        const timing = group.find(({ client }) => client === label);
        return timing?.error ? '**failed**' : timing ? figure(timing.ms!) : '';
      }),
      group[0].tokens === undefined ? '' : figure(group[0].tokens),
    ]);
  const untimed = [...Object.keys(TOOLS), ...Object.keys(STEPS)].filter(
    (wanted) => !CASES.some(({ name, step }) => wanted === name || wanted === step),
  );
  return (
    markdownTable(['Call', 'Page', ...labels.map((label) => `${label}, ms`), 'Tokens'], rows) +
    (untimed.length > 0 ? `\n\nWithout a case in e2e/bench/sweep-cases.ts: ${untimed.join(', ')}.` : '')
  );
}

/** Times every tool and step through each client, on two real pages that no row uses. */
export async function sweep(session: Session, site: Site, cases: Case[], repeats = 3) {
  const pages = [
    { label: 'small', url: realPage(site, 'admin-lte/pages/examples/projects.html'), farText: 'All rights reserved' },
    { label: 'large', url: pythonPage(site, 'library/os.html'), farText: 'non-profit corporation' },
  ];
  writeFileSync(join(session.home!.workspace, UPLOAD), 'A note.');
  const timings: Timing[] = [];
  const asUser = nodeApi(session.home!);

  async function timeAll(chosen: Case[]): Promise<void> {
    for (const [client, connect] of chosen.length > 0 ? Object.entries(CLIENTS) : []) {
      const { call: own, toolsOnly, close } = await connect(session.home!);
      const has = (name: CallName): boolean => !toolsOnly || name in TOOLS;
      const call: Scene['call'] = async (name, args) =>
        has(name) ? own(name, args) : (await asUser.call(name, args)).text;
      for (const { label: page, url, farText } of pages) {
        console.error(`[${Math.round(process.uptime())} s] ${client}, ${page} page`);
        await load(session.page, url);
        for (const test of chosen.filter(({ name }) => has(name))) {
          const result = await timeCase(test, { page: session.page, url, farText, call }, repeats);
          timings.push({ title: test.title, page, client, ...result });
        }
      }
      await close();
    }
  }

  await timeAll(cases.filter(({ developer }) => !developer));
  // Developer access adds work to every action, so it comes last.
  await load(session.page, pages[0].url);
  await session.home!.cli(['webmcp', 'on']);
  await inPopup(session.page, async (popup) => {
    await press(popup, 'Turn on');
    await press(popup, 'Developer access', 'switch');
    await poll(async () => assert.match((await asUser.call('browser_tabs', {})).text, /Developer access/));
  });
  await timeAll(cases.filter(({ developer }) => developer));
  return { timings, table: render(timings, Object.keys(CLIENTS)) };
}
