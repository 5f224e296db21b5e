import type { Contender } from './contenders/contender.ts';

/** One contender's medians in one row. After a failure it has the error and no figure. */
export interface Cell {
  contender: Pick<Contender, 'id' | 'label' | 'kind' | 'node' | 'variant'>;
  value?: number;
  calls?: number;
  tokens?: number;
  also?: Record<string, number>;
  samples: number[];
  error?: string;
}

export interface Verdict {
  target: string;
  outcome: 'met' | 'missed' | 'not judged';
  found: string;
}

export interface Target {
  text: string;
  /** Returns nothing when the run lacks a figure to compare with. */
  judge(ours: Cell, others: Cell[]): { met: boolean; found: string } | undefined;
}

type Figure = 'value' | 'tokens' | 'calls';
type Among = (contender: Cell['contender']) => boolean;

export const figure = (value: number): string =>
  value.toLocaleString('en-US', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const peers: Among = ({ kind }) => kind === 'peer';
export const mcpPeers: Among = (contender) => peers(contender) && !contender.id.endsWith('-cli');
export const theFloor: Among = ({ kind }) => kind === 'floor';

/** Ours is at most `share` of the lowest figure among the others. A miss also says where the floor stands. */
export const atMostShare = (text: string, share: number, among: Among = peers, of: Figure = 'value'): Target => ({
  text,
  judge(ours, others) {
    const [best] = others
      .filter((cell) => among(cell.contender) && cell[of] !== undefined)
      .toSorted((a, b) => a[of]! - b[of]!);
    if (!best) return undefined;
    const ratio = ours[of]! / best[of]!;
    const met = ratio <= share;
    const least = others.find((cell) => theFloor(cell.contender) && cell !== best)?.[of];
    const floor = met || least === undefined ? '' : `; the floor is ${figure(least / best[of]!)}×`;
    return { met, found: `${figure(ratio)}× ${best.contender.label}${floor}` };
  },
});

export const atMost = (text: string, limit: number, read: (ours: Cell) => number | undefined): Target => ({
  text,
  judge(ours) {
    const value = read(ours);
    return value === undefined ? undefined : { met: value <= limit, found: figure(value) };
  },
});

export const inOneCall = atMost('one call', 1, ({ calls }) => calls);

export const either = (text: string, ...targets: Target[]): Target => ({
  text,
  judge(ours, others) {
    const results = targets.map((target) => target.judge(ours, others));
    return results.find((result) => result?.met) ?? (results.every(Boolean) ? results[0] : undefined);
  },
});

export function judge(targets: Target[], cells: Cell[]): Verdict[] {
  const ours = cells.find(({ contender }) => contender.kind === 'ours');
  const others = cells.filter((cell) => cell !== ours && !cell.error);
  return targets.map(({ text: target, judge: judgeOne }) => {
    if (ours?.error) return { target, outcome: 'missed', found: 'failed' };
    const result = ours && judgeOne(ours, others);
    if (!result) return { target, outcome: 'not judged', found: 'no figure to compare' };
    return { target, outcome: result.met ? 'met' : 'missed', found: result.found };
  });
}
