// Script cannot see a closed shadow root, so elements that may have one are collected for the gate to look at.
import { shadowOf, tagOf } from './tree.ts';

const BUILT_IN_HOSTS = new Set([
  'div',
  'span',
  'section',
  'article',
  'aside',
  'main',
  'nav',
  'header',
  'footer',
  'p',
  'body',
]);
const MOST = 2000;

/** The height at which an empty element was looked at: a root attached later changes it. */
const examined = new WeakMap<Element, number>();
const suspects = new Map<Element, number>();

/** `thorough` also suspects built-in elements with children, where an id or a slot hints at a host. That is affordable on screen. */
export function suspect(element: Element, thorough: boolean): void {
  const tag = tagOf(element);
  const likely = tag.includes('-') || (BUILT_IN_HOSTS.has(tag) && !element.hasChildNodes());
  if (
    !(
      likely ||
      (thorough &&
        BUILT_IN_HOSTS.has(tag) &&
        (element.hasAttribute('id') || element.firstElementChild?.hasAttribute('slot')))
    ) ||
    suspects.size >= MOST ||
    shadowOf(element)
  )
    return;
  const height = likely ? element.getBoundingClientRect().height : 0;
  // An empty element with no height, or with the class of an icon, hosts nothing.
  if (likely && !tag.includes('-') && (!height || /\b(?:fa[srb]?|icon|bi)\b/.test(element.getAttribute('class') ?? '')))
    return;
  if (examined.get(element) !== height) suspects.set(element, height);
}

export const hasSuspects = (): boolean => suspects.size > 0;

export function takeSuspects(): Element[] {
  for (const [element, height] of suspects) examined.set(element, height);
  const taken = [...suspects.keys()];
  suspects.clear();
  return taken;
}
