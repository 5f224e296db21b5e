import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { html } from '../bench/pages.ts';
import type { Site } from '../support/site.ts';
import type { ScriptedAgent } from './scripted-agent.ts';

export type Values = Record<string, string>;

/** What a task builds its site with. Paths are relative to a folder that is new for each attempt. */
export interface Stage {
  site: Site;
  /** Serves a page, and returns its URL. `body` may depend on the query. */
  page(path: string, title: string, body: string | ((query: Values) => string), host?: string): string;
}

export interface Task {
  id: string;
  /** It reaches into a frame, which the floor cannot. */
  framed?: true;
  /** Serves the task's pages, the first at `start`. They post to `submit`, which answers with a receipt. */
  build(stage: Stage): { prompt: string; expected: Values };
  /** Does the task with what the prompt says and what the tools answer. Returns the answer that has the receipt. */
  script(agent: ScriptedAgent): Promise<string>;
}

export interface Score {
  passed: boolean;
  faults: string[];
}

export interface Attempt {
  url: string;
  prompt: string;
  score(finalAnswer: string): Score;
}

export const randomCode = (): string => randomBytes(4).toString('hex').toUpperCase();

export const escapeHtml = (text = ''): string => text.replaceAll(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** For pages that submit by script: `send(values)` resolves to the receipt line, and `show` displays it. */
export const SEND = `<p id="outcome" role="status" style="position: sticky; top: 0; background: white"></p><script>
  const send = (values) => fetch('submit', { method: 'POST', body: new URLSearchParams(values) }).then((reply) => reply.text());
  const show = (text) => { outcome.textContent = text; };
  </script>`;

/** Serves a fresh copy of a task. Only what this server receives and hands out decides the score. */
export function startAttempt(task: Task, site: Site): Attempt {
  const folder = `/${task.id}/${randomCode()}/`;
  const submissions: { values: Values; receipt: string }[] = [];

  site.route(`${folder}submit`, ({ method, body, headers }, response) => {
    if (method !== 'POST') return response.writeHead(405).end();
    const receipt = `R-${randomCode()}`;
    submissions.push({ values: Object.fromEntries(new URLSearchParams(body)), receipt });
    const line = `Your receipt is ${receipt}`;
    const isPage = headers.accept?.includes('text/html');
    response.writeHead(200, { 'content-type': isPage ? 'text/html' : 'text/plain' });
    return response.end(isPage ? html('Thank you', `<p>${line}</p>`) : line);
  });

  const page: Stage['page'] = (path, title, body, host) =>
    site.route(
      folder + path,
      (request, response) => {
        const query = Object.fromEntries(new URL(request.path, site.origin()).searchParams);
        response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
        response.end(html(title, typeof body === 'string' ? body : body(query)));
      },
      host,
    );
  const { prompt, expected } = task.build({ site, page });

  return {
    url: `${site.origin()}${folder}start`,
    prompt: `${prompt} Submit it once, and end your answer with the receipt that the site gives.`,
    score(finalAnswer) {
      const [first] = submissions;
      const faults = [
        submissions.length !== 1 && `submitted ${submissions.length} times`,
        first &&
          !isDeepStrictEqual(first.values, expected) &&
          `sent ${JSON.stringify(first.values)} instead of ${JSON.stringify(expected)}`,
        first && !finalAnswer.includes(first.receipt) && 'the receipt was not read back',
      ].filter((fault) => typeof fault === 'string');
      return { passed: faults.length === 0, faults };
    },
  };
}
