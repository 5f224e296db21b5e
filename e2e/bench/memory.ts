import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Session } from './contenders/contender.ts';

type Field = 'VmRSS' | 'VmHWM';

function megabytesOf(pid: number, field: Field): number {
  if (process.platform !== 'linux') throw new Error('Memory is measured on Linux only.');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** Resident megabytes of the contender's processes, now (`VmRSS`) or at their peaks (`VmHWM`). */
export const memoryOf = async (session: Session, field: Field): Promise<number> =>
  (await session.pids()).reduce((sum, pid) => sum + megabytesOf(pid, field), 0);

/** The peak of a Node process that has made one hash and listens, which is the least that either of ours does. */
export async function memoryOfBareNode(): Promise<number> {
  const script = `require('node:crypto').hash('sha256', ''); require('node:http').createServer().listen(0, '127.0.0.1', () => console.log())`;
  const child = spawn(process.execPath, ['--input-type=commonjs', '--eval', script]);
  try {
    await once(child.stdout, 'data');
    return megabytesOf(child.pid!, 'VmHWM');
  } finally {
    child.kill();
  }
}
