import type { Session } from '../bench/contenders/contender.ts';
import { median, rotated } from '../bench/meter.ts';
import { renderResults } from '../bench/report.ts';
import type { RowResult } from '../bench/run-row.ts';
import { atMostShare, type Cell, judge, peers } from '../bench/targets.ts';
import type { Site } from '../support/site.ts';
import { type Play, playScripted } from './play.ts';
import type { Task } from './task.ts';

const TARGETS = [
  atMostShare("at most half the best peer's time", 0.5),
  atMostShare("at most half the best peer's tokens", 0.5, peers, 'tokens'),
  atMostShare('no more calls', 1, peers, 'calls'),
];

function cellOf({ contender: { id, label, kind } }: Session, plays: Play[]): Cell {
  const own = plays.filter(({ contender }) => contender === id);
  const cell = { contender: { id, label, kind }, samples: own.map(({ toolMs }) => toolMs) };
  const failed = own.find(({ passed }) => !passed);
  if (failed) return { ...cell, error: failed.faults.join('; ') };
  return {
    ...cell,
    value: median(cell.samples),
    calls: median(own.map(({ calls }) => calls.length)),
    tokens: median(own.map(({ tokens }) => tokens)),
  };
}

/** Plays each task's script with every contender in turn. */
export async function selfTest(tasks: Task[], sessions: Session[], site: Site, repeats: number) {
  const plays: Play[] = [];
  const results: RowResult[] = [];
  for (const [index, task] of tasks.entries()) {
    console.error(`[${index + 1}/${tasks.length}, ${Math.round(process.uptime())} s] ${task.id}`);
    const players = sessions.filter(({ contender }) => !(task.framed && contender.kind === 'floor'));
    const ofTask: Play[] = [];
    for (let round = 0; round < repeats; round++)
      for (const session of rotated(players, index + round)) {
        if (ofTask.some(({ contender, passed }) => contender === session.contender.id && !passed)) continue;
        const played = await playScripted(task, session, site);
        if (!played.passed) console.error(`  ${session.contender.label} failed: ${played.faults.join('; ')}`);
        ofTask.push(played);
      }
    const cells = players.map((session) => cellOf(session, ofTask));
    results.push({ id: task.id, title: task.id, unit: 'ms', cells, verdicts: judge(TARGETS, cells) });
    plays.push(...ofTask);
  }
  return { plays, results };
}

export const renderSelfTest = (results: RowResult[], machine: string): string =>
  `Scripted agents played these tasks. No model ran, so there is no model score.\n\n${renderResults(results, machine)}`;
