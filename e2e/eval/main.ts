import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { VERSION } from '../../shared/protocol/product.ts';
import type { Session } from '../bench/contenders/contender.ts';
import { CONTENDERS, withSessions } from '../bench/contenders/index.ts';
import { tabshare } from '../bench/contenders/tabshare.ts';
import { choose, count, runCommand } from '../bench/flags.ts';
import { describeMachine, rewriteDocs } from '../bench/report.ts';
import { CACHE } from '../support/packages.ts';
import { startSite } from '../support/site.ts';
import { readSettings, runModel } from './model-run.ts';
import { createRunFolder, type RunFolder } from './run-folder.ts';
import { renderSelfTest, selfTest } from './self-test.ts';
import { TASKS } from './tasks/index.ts';

const PLAYERS = CONTENDERS.filter(({ id }) => id !== 'agent-browser-cli');

const HELP = `npm run eval -- --self-test [flags]    scripted agents, for tabshare and the peers; needs no key
  --contenders a,b  only these: ${PLAYERS.map(({ id }) => id).join(', ')}
  --repeats n       plays of each task (3)
  --write-docs      after a full run, rewrite the figures in docs/performance.md

npm run eval -- --model name [flags]   a live model, with tabshare's tools
  --base-url url    an OpenAI-compatible API (https://api.deepseek.com)
  --key-env NAME    the variable that holds its key (DEEPSEEK_API_KEY)
  --max-calls n     tool calls for each task (30)
  --max-seconds n   time for each task (180)

Both:
  --tasks a,b       only these: ${TASKS.map(({ id }) => id).join(', ')}
  --out folder      where the run's new folder goes (.cache/eval)
  --headless        no window`;

await runCommand(async () => {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const { values } = parseArgs({
    options: {
      'self-test': flag,
      contenders: text,
      repeats: text,
      'write-docs': flag,
      model: text,
      'base-url': { ...text, default: 'https://api.deepseek.com' },
      'key-env': { ...text, default: 'DEEPSEEK_API_KEY' },
      'max-calls': { ...text, default: '30' },
      'max-seconds': { ...text, default: '180' },
      tasks: text,
      out: { ...text, default: join(CACHE, 'eval') },
      headless: flag,
      help: flag,
    },
  });
  if (values.help) return (console.log(HELP), true);
  if (!values.model === !values['self-test']) throw new Error(`Choose either --self-test or --model.\n\n${HELP}`);
  if (values.model && (values.contenders || values.repeats || values['write-docs']))
    throw new Error('--contenders, --repeats and --write-docs go with --self-test.');
  if (values['write-docs'] && (values.tasks || values.contenders || values.headless))
    throw new Error('--write-docs needs a full run: leave out --tasks, --contenders and --headless.');
  const tasks = choose(TASKS, 'tasks', values.tasks);
  const options = { site: await startSite(), headless: values.headless };

  async function openFolder(sessions: Session[], about: object, secret?: string): Promise<RunFolder> {
    const folder = createRunFolder(resolve(values.out), secret);
    console.error(`Writing to ${folder.path}`);
    folder.write('manifest.json', {
      format: 1,
      started: new Date().toISOString(),
      tabshare: VERSION,
      machine: await describeMachine(sessions),
      headless: values.headless === true,
      tasks: tasks.map(({ id }) => id),
      ...about,
    });
    return folder;
  }

  if (values.model) {
    const shown = {
      model: values.model,
      baseUrl: values['base-url'],
      keyEnv: values['key-env'],
      maxCalls: count('max-calls', values['max-calls'])!,
      maxSeconds: count('max-seconds', values['max-seconds'])!,
    };
    const settings = readSettings(shown);
    return withSessions([tabshare], options, async (sessions) => {
      const folder = await openFolder(sessions, { scripted: false, ...shown }, settings.key);
      return runModel(tasks, sessions[0], options.site, settings, folder);
    });
  }

  const repeats = count('repeats', values.repeats) ?? 3;
  return withSessions(choose(PLAYERS, 'contenders', values.contenders), options, async (sessions) => {
    const contenders = sessions.map(({ contender }) => contender.id);
    const folder = await openFolder(sessions, { scripted: true, contenders, repeats });
    const { plays, results } = await selfTest(tasks, sessions, options.site, repeats);
    // The last play of each is kept, which is the failed one if any failed.
    for (const played of plays) folder.write(`traces/${played.task}.${played.contender}.json`, played);
    folder.write('results.json', { scripted: true, score: null, results });
    const report = renderSelfTest(results, await describeMachine(sessions));
    console.log(folder.write('report.md', `${report}\n`));
    if (values['write-docs']) rewriteDocs('eval', report);
    return plays.every(({ contender, passed }) => passed || contender !== tabshare.id);
  });
});
