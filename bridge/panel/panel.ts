import type { Result } from '../../shared/protocol/declaration.ts';
import type { Permissions } from '../../shared/protocol/gate-api.ts';
import type { Browser } from '../browsers/tab.ts';
import type { Grant, Routes } from '../server/routes.ts';
import type { Bridge } from '../tools/handler.ts';
import type { PanelHost } from '../tools/panel-host.ts';
import { Admission } from './admission.ts';
import { Annotations } from './annotations.ts';
import type { PanelState } from './api.ts';
import { asUser, ignore } from './as-user.ts';
import { servePage } from './files.ts';
import { Settings } from './settings.ts';
import { Album } from './timeline.ts';
import { Viewer } from './viewer.ts';
import { WatchedTab } from './watched-tab.ts';

/** Holds, agents and site rules announce no change, so they are looked at this often while a panel is open. */
const LOOK_MS = 500;

/** The live panel's side of the bridge: its links, the open panels, and what is recorded for them. */
export class Panel implements PanelHost {
  readonly bridge: Bridge;
  readonly settings: Settings;
  readonly annotations = new Annotations();
  readonly #routes: Routes;
  /** By the origin that may frame the page. */
  readonly #doors = new Map<string | undefined, { grant: Grant; admission: Admission }>();
  readonly #viewers = new Set<Viewer>();
  readonly #tabs = new Map<string, WatchedTab>();
  readonly #permissions = new WeakMap<Browser, Permissions>();
  #looking: NodeJS.Timeout | undefined;
  #reading = false;

  constructor(bridge: Bridge, routes: Routes) {
    const { host, browsers, engine } = bridge;
    this.bridge = bridge;
    this.settings = new Settings(host.home);
    this.#routes = routes;
    const album = new Album();
    browsers.on('tab', (tab) => {
      const watched = new WatchedTab(engine.stateOf(tab), album);
      this.#tabs.set(tab.id, watched);
      tab.once('gone', () => {
        if (this.#tabs.get(tab.id) === watched) this.#tabs.delete(tab.id);
      });
    });
    browsers.on('change', () => this.update());
    this.annotations.on('change', () => this.update());
    engine.isWatched = () => this.#isOpen;
    engine.events.on('step', (step) => this.#tabs.get(step.tab.id)?.recorder.record(step, { pictures: this.#isOpen }));
  }

  get #isOpen(): boolean {
    return [...this.#viewers].some(({ admitted }) => admitted);
  }

  link(embed?: string): string {
    const door = this.#doors.get(embed) ?? this.#openDoor(embed);
    this.#doors.set(embed, door);
    return `http://127.0.0.1:${this.bridge.host.port}${door.grant.path}#${door.admission.newTicket()}`;
  }

  revoke(embed?: string): void {
    for (const origin of embed === undefined ? this.#doors.keys() : [embed]) {
      this.#doors.get(origin)?.grant.revoke();
      this.#doors.delete(origin);
    }
  }

  takeAnnotations(agent: string): Result | undefined {
    return this.annotations.take(agent);
  }

  nextAnnotations(agent: string, ms: number, signal: AbortSignal): Promise<Result | undefined> {
    return this.annotations.next(agent, ms, signal);
  }

  find(id: string | undefined): WatchedTab | undefined {
    return id === undefined ? undefined : this.#tabs.get(id);
  }

  update(): void {
    const open = this.#isOpen;
    if (!open && !this.#looking) return;
    for (const viewer of this.#viewers) viewer.update();
    if (open) this.#looking ??= setInterval(() => this.#look(), LOOK_MS).unref();
    else this.#looking = void clearInterval(this.#looking);
  }

  async readPermissions(): Promise<void> {
    await Promise.all(
      this.bridge.browsers.connected.map(async (browser) => {
        const permissions = await browser.gate.request('permissions', {}, asUser().signal).catch(ignore);
        if (permissions) this.#permissions.set(browser, permissions);
      }),
    );
    this.update();
  }

  describe(viewer: Viewer, locked: boolean): PanelState {
    const { host, browsers, engine } = this.bridge;
    const common = { locked, port: host.port, paired: host.pairings().length > 0, takeOver: this.settings.takeOver };
    if (locked) return { ...common, agents: [], browsers: [], tabs: [] };
    return {
      ...common,
      agents: [...new Set([...engine.agents, ...this.annotations.listening])].toSorted(),
      browsers: browsers.connected.map((browser) => ({
        id: browser.id,
        name: browser.name,
        extension: !browser.direct,
        permissions: this.#permissions.get(browser),
      })),
      tabs: [...this.#tabs.values()].map((watched) => watched.describe(viewer, this.annotations.countAbout(watched))),
    };
  }

  #look(): void {
    this.update();
    if (this.#reading || ![...this.#viewers].some(({ visible }) => visible)) return;
    this.#reading = true;
    void this.readPermissions().finally(() => (this.#reading = false));
  }

  #openDoor(embed: string | undefined): { grant: Grant; admission: Admission } {
    const admission = new Admission();
    const grant = this.#routes.grant('panel', {
      http: (request, response, path) => servePage(request, response, path, embed),
      socket: (socket, { headers }) => {
        const viewer = new Viewer(this, admission, socket, new URL(`http://${headers.host}`).origin, () => {
          this.#viewers.delete(viewer);
          this.update();
        });
        this.#viewers.add(viewer);
      },
    });
    return { grant, admission };
  }
}
