// The way of a command or a page call through the gate: checked, sent in order, and checked again.
import { TabshareError } from '../protocol/errors.ts';
import type { GateApi } from '../protocol/gate-api.ts';
import { PAGE_CALL_ACCESS } from '../protocol/page-calls.ts';
import type { PageContext } from '../protocol/page-script.ts';
import { abortError, type ParamsOf } from '../protocol/rpc.ts';
import { COMMANDS } from './commands.ts';
import type { Connection } from './connection.ts';
import { badInput, documentGone, recheck } from './denials.ts';
import type { Commands, Host, Params } from './host.ts';
import { destination } from './navigation.ts';
import { type Call, type CommandRow, pick } from './row.ts';
import type { Share } from './share.ts';
import { sleep, unlessAborted } from './waiting.ts';

const SECRET_FIELDS = 200;
const BETWEEN_DOCUMENTS = 'Not attached to an active page';
const SWAP_MS = 3000;

function unreachable(share: Share, agent: string | undefined): TabshareError {
  if (share.tether.outage !== 'internal') share.demandSite(share.origin, agent);
  const code = share.tether.outage === 'stalled' ? 'dialog-open' : 'detached';
  return new TabshareError(code, share.unavailable ?? 'The debugger is not on the tab. List the tabs again.');
}

/** What must hold both before a command is sent and before its result leaves. */
function checkAccess(call: Call, row: CommandRow): void {
  const { share, connection, agent, session } = call;
  share.demandUse(row.needs, agent);
  if (connection.closed) throw unreachable(share, agent);
  if (!row.leaves) {
    const { main } = share;
    if (!main || share.unavailable) throw unreachable(share, agent);
    share.demand(main, row.needs === 'developer' ? 'act' : row.needs, agent);
  }
  if (session !== undefined) {
    const { sessions, frames } = connection.attachment;
    const root = frames.get(sessions.get(session)?.target.targetId) ?? connection.workerOwner(session);
    if (!root) throw documentGone(false);
    share.demand(root, 'view', agent);
  }
  row.check?.(call);
}

function checkReady(call: Call, row: CommandRow): void {
  if (call.signal.aborted) throw abortError(call.signal);
  checkAccess(call, row);
  if (call.connection.attachment.dialog && !row.duringDialog) throw call.connection.dialogError();
}

function sendInTurn(call: Call, row: CommandRow): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const send = (): void => resolve(row.run ? row.run(call) : call.send());
    const job = (): unknown => {
      try {
        checkReady(call, row);
        const preparing = row.before?.(call);
        if (!preparing) return send();
        return unlessAborted(row.duringDialog ? preparing : call.connection.unlessDialog(preparing), call.signal)
          .then(() => {
            checkReady(call, row);
            send();
          })
          .catch(reject);
      } catch (error) {
        reject(error);
      }
    };
    call.connection.turns.take(job);
  });
}

/** While a new document is being put in place Chrome turns some commands away unrun, and no event tells the end of that. */
async function sendOnceActive(call: Call, row: CommandRow): Promise<unknown> {
  for (const until = Date.now() + SWAP_MS; ;) {
    try {
      return await sendInTurn(call, row);
    } catch (error) {
      if (TabshareError.from(error).detail.chrome?.message !== BETWEEN_DOCUMENTS || Date.now() > until) throw error;
    }
    await sleep(10);
  }
}

export async function runCommand(
  share: Share,
  host: Host,
  request: ParamsOf<GateApi['cdp']>,
  signal: AbortSignal,
): Promise<unknown> {
  const { method, session, agent, params: given = {} } = request;
  const row = COMMANDS.get(method);
  if (!row || (session !== undefined && !row.anySession)) {
    const name = JSON.stringify(method.slice(0, 80));
    const reason = row
      ? `${name} is allowed only on the tab's own session.`
      : `${name} is not among the page-scoped commands that a shared tab takes. What reaches beyond the page is never allowed.`;
    throw new TabshareError('browser-wide', reason);
  }
  share.demandUse(row.needs, agent);
  const params = row.params ? pick(given as Params, row.params) : { ...given };
  const attaching = share.tether.ensure();
  if (attaching) await unlessAborted(attaching, signal);
  const { connection } = share.tether;
  const loads = method === 'Page.navigate' || method === 'Page.reload';
  if (!connection || (loads && session === undefined && share.tether.outage === 'stalled')) {
    share.demandUse(row.needs, agent);
    if (!loads) throw unreachable(share, agent);
    const url = destination(share, method, params, agent);
    // What waits for a blocked page may never be answered once the next page takes its place.
    if (connection) await share.tether.release();
    share.demandUse(row.needs, agent);
    await host.load(share.record.tab, url);
    return {};
  }
  const call: Call = {
    share,
    connection,
    session,
    method: method as keyof Commands,
    params,
    agent,
    signal,
    send: (sent = params) => connection.attachment.send(session, call.method, sent),
  };
  let result: unknown;
  try {
    result = await sendOnceActive(call, row);
  } catch (error) {
    // Chrome's words may be about a page that is no longer granted.
    if (TabshareError.from(error).detail.chrome) recheck(() => checkAccess(call, row));
    throw error;
  }
  recheck(() => checkAccess(call, row));
  return result;
}

function usable(share: Share, agent: string | undefined): Connection {
  const { connection } = share.tether;
  if (!connection || share.unavailable) throw unreachable(share, agent);
  return connection;
}

export async function runPageCall(
  share: Share,
  { frame: frameId, name, args, agent }: ParamsOf<GateApi['page']>,
  signal: AbortSignal,
): Promise<string> {
  if (!Object.hasOwn(PAGE_CALL_ACCESS, name)) throw badInput(`${JSON.stringify(name.slice(0, 80))} is no page call.`);
  const needed = PAGE_CALL_ACCESS[name];
  share.demandUse(needed, agent);
  const attaching = share.tether.ensure();
  if (attaching) await unlessAborted(attaching, signal);
  const earlier = share.tether.connection?.turns.busy;
  if (earlier) await unlessAborted(earlier, signal);

  share.demandUse(needed, agent);
  const { attachment, worlds } = usable(share, agent);
  share.demandSite(share.origin, agent);
  const frame = attachment.frames.get(frameId);
  if (!frame) throw documentGone(false);
  let sent: PageContext | undefined;
  const context = (): PageContext => {
    if (signal.aborted) throw abortError(signal);
    share.demand(frame, needed, agent);
    if (attachment.dialog) throw share.tether.connection!.dialogError();
    return (sent = share.pageContext(frame));
  };
  // Once before the script is injected, and again when the call itself is sent.
  context();
  const answer = await worlds.call(frame, name, args, context);
  for (const field of answer.secretFields ?? [])
    if (share.secretFields.size < SECRET_FIELDS) share.secretFields.add(field);
  if (!attachment.frames.isCurrent(frame)) throw documentGone(true);
  recheck(() => {
    share.demand(frame, needed, agent);
    const now = share.pageContext(frame);
    if ((sent!.developer && !now.developer) || now.hidden.some((selector) => !sent!.hidden.includes(selector)))
      throw new TabshareError('busy', 'The user narrowed what may be seen of the page. Read it again.');
  });
  if (answer.json !== undefined) return answer.json;
  if (answer.wrongOrigin && frame.inherited && frame.loaded)
    throw new TabshareError('site-not-allowed', 'The frame holds a document that another origin wrote.');
  throw documentGone(false);
}
