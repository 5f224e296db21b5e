// What is on screen, put together from every frame that shows.
import type { Beyond, Box, Line, View } from '../../shared/protocol/page-content.ts';
import { count, cut, defuse, quote } from '../../shared/protocol/text.ts';
import type { Entry, LineEntry } from './entries.ts';
import { controlsOf } from './format.ts';
import type { Visit } from './visit.ts';

export interface Screen {
  main: View;
  document: string | undefined;
  url: string | undefined;
  lines: LineEntry[];
  /** What lies outside the screen, still to be fetched. */
  rest: Entry[];
  offscreen: LineEntry[];
  /** The frames that show, each with its revision. */
  frames: [id: string, revision: string][];
}

interface Options {
  boxes?: boolean;
  offscreen?: boolean;
}

/** Completes a frame's line, and says whether the frame can be read. */
export function describeFrame(visit: Visit, line: Line): boolean {
  const frame = line.frame?.id === undefined ? undefined : visit.tab.frame(line.frame.id);
  const state = !frame?.loaded
    ? 'not loaded'
    : frame.access === 'none'
      ? `${frame.origin} not allowed; act on it to ask the user`
      : undefined;
  if (state) controlsOf(line)[0]!.states = [state];
  return state === undefined;
}

function placeBoxes(lines: LineEntry[], { box: [left, top], scale }: NonNullable<Line['frame']>): void {
  for (const control of lines.flatMap(({ line }) => controlsOf(line))) {
    const [x, y, width, height] = control.box ?? [0, 0, 0, 0];
    control.box = [left + x * scale, top + y * scale, width * scale, height * scale];
  }
}

async function compose(visit: Visit, frame: string, view: View, options: Options): Promise<Screen> {
  const look = async (id: string, clip: Box | undefined): Promise<Screen | undefined> => {
    const inner = await visit.pageIfThere(id, 'view', { ...options, clip });
    return inner && compose(visit, id, inner, options);
  };
  const children = new Map(
    await Promise.all(
      view.lines
        .filter((line) => line.frame && describeFrame(visit, line))
        .map(async (line) => [line, await look(line.frame!.id!, line.frame!.clip)] as const),
    ),
  );
  const screen: Screen = {
    main: view,
    document: visit.tab.frame(frame)?.document,
    url: visit.tab.info.url,
    lines: [],
    rest: [],
    offscreen: (view.offscreen ?? []).map((line) => ({ frame, line })),
    frames: [[frame, view.revision]],
  };
  for (const line of view.lines) {
    screen.lines.push({ frame, line });
    const child = children.get(line);
    if (children.has(line) && !child) controlsOf(line)[0]!.states = ['did not answer'];
    if (!child) continue;
    if (options.boxes) placeBoxes(child.lines, line.frame!);
    const { scrollY, height, pageHeight } = child.main.viewport;
    if (pageHeight > height + 2) controlsOf(line)[0]!.states = [`scrollable ${span(scrollY, height, pageHeight)}`];
    for (const key of ['lines', 'rest', 'offscreen', 'frames'] as const) (screen[key] as unknown[]).push(...child[key]);
  }
  if (view.rest !== undefined) screen.rest.push({ frame, rest: view.rest });
  return screen;
}

export const lookAtScreen = (visit: Visit, options: Options = {}): Promise<Screen> =>
  visit.steadily(async () => {
    const frame = visit.main;
    const kept = options.offscreen ? visit.takeView() : undefined;
    return compose(visit, frame, kept ?? (await visit.page(frame, 'view', options)), options);
  });

export const span = (from: number, size: number, extent: number): string =>
  `${Math.round(from)}–${Math.round(Math.min(from + size, extent))} of ${Math.round(extent)} px`;

export function header({ tab }: Visit, view?: View): string {
  const { title = '', url = '' } = tab.info;
  const { scrollY = 0, height = 0, pageHeight = 0 } = view?.viewport ?? {};
  return `${tab.id} ${quote(view?.title ?? title, 100)} ${defuse(cut(url, 300))}${view ? ` · ${span(scrollY, height, Math.max(height, pageHeight))}` : ''}`;
}

function describeBeyond(side: string, beyond: Beyond | undefined): string[] {
  if (!beyond) return [];
  const { controls, partial, headings } = beyond;
  const amount = controls ? count(controls, 'control').replace(' ', partial ? '+ ' : ' ') : 'more content';
  return [`${side}: ${amount}${headings.length ? `; ${headings.map((heading) => quote(heading)).join(', ')}` : ''}.`];
}

export const footer = ({ main }: Screen): string =>
  [...describeBeyond('Above', main.above), ...describeBeyond('Below', main.below)].join(' ');

export function screenNotes(visit: Visit, { main, lines }: Screen): string[] {
  const steps = new Set(lines.flatMap(({ line }) => controlsOf(line).flatMap((control) => control.forUser ?? [])));
  return [
    ...(visit.tab.info.loadFailed ? ["! This is Chrome's error page: the address did not load."] : []),
    ...(main.loading ? ['! The page is still loading.'] : []),
    ...(main.modal ? ['! A modal covers the rest of the page.'] : []),
    ...(steps.size ? [`! The ${[...steps].join(' and ')} step here is one for the user: use browser_handoff.`] : []),
  ];
}
