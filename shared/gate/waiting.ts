import { abortError } from '../protocol/rpc.ts';

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(abortError(signal));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Settles as `work` does, or with undefined once `ms` have passed. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Keeps order among jobs, of which only a few have anything to wait for. */
export class Turns {
  /** Settles when every job so far has had its turn. Undefined when none is waiting. */
  busy: Promise<void> | undefined;

  /** Starts `job` at once if it can. The next one waits for the promise that it returns, if any. */
  take(job: () => unknown): void {
    const held = this.busy ? this.busy.then(job) : job();
    if (!(held instanceof Promise)) return;
    const release = (): void => {
      if (this.busy === turn) this.busy = undefined;
    };
    const turn: Promise<void> = held.then(release, release);
    this.busy = turn;
  }
}

/** Lets code wait for a condition that only changes when `notify` is called. */
export class Watchers {
  readonly #checks = new Set<() => void>();

  notify(): void {
    for (const check of this.#checks) check();
  }

  /** Resolves when `holds` does, or when `work` settles. */
  until(holds: () => boolean, work?: Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        this.#checks.delete(check);
        resolve();
      };
      const check = (): void => void (holds() && finish());
      this.#checks.add(check);
      work?.then(finish, finish);
      check();
    });
  }
}
