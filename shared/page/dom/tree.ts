// The page as it is rendered: shadow roots entered, slots filled.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const rootListeners: ((root: ShadowRoot) => void)[] = [];
const announced = new WeakSet<ShadowRoot>();

// A form's fields shadow its own properties, so one named "matches" or "parentNode" would break or loop a walk.
const getter = <Of extends object, Name extends keyof Of>(prototype: Of, name: Name): ((node: Of) => Of[Name]) =>
  Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, name)!.get!);
export const parentNodeOf = getter(Node.prototype, 'parentNode');
export const firstChildOf = getter(Node.prototype, 'firstChild');
export const nextSiblingOf = getter(Node.prototype, 'nextSibling');
export const tagOf = getter(Element.prototype, 'localName');
export const rawTextOf = getter(Node.prototype, 'textContent') as (node: Node) => string;
const typeOf = getter(Node.prototype, 'nodeType');
const openRootOf = getter(Element.prototype, 'shadowRoot');
export const isElement = (node: Node): node is Element => typeOf(node) === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => typeOf(node) === Node.TEXT_NODE;
export const hasAttributes = (element: Element): boolean => Element.prototype.hasAttributes.call(element);
export const is = (element: Element, selector: string): boolean => Element.prototype.matches.call(element, selector);

/** `listener` hears of each shadow root once, when it is first met. */
export const onShadowRoot = (listener: (root: ShadowRoot) => void): void => void rootListeners.push(listener);

export function shadowOf(element: Element): ShadowRoot | undefined {
  const root = openRootOf(element) ?? closedRoots.get(element);
  if (root && !announced.has(root)) {
    announced.add(root);
    for (const listener of rootListeners) listener(root);
  }
  return root;
}

export const adoptRoot = (root: ShadowRoot): void => void closedRoots.set(root.host, root);

export function parentOf(node: Node): Element | null {
  const parent = parentNodeOf(node);
  if (!parent) return null;
  if (!isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  // `assignedSlot` is null for a closed root.
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node))
    : (node as Element).assignedSlot;
  return slot ?? parent;
}

export function closest(start: Node | null, test: (element: Element) => unknown, levels = Infinity): Element | null {
  let element = start && (isElement(start) ? start : parentOf(start));
  for (let level = 0; element && level <= levels; element = parentOf(element), level++)
    if (test(element)) return element;
  return null;
}

export const holds = (outer: Element, inner: Node | null): boolean =>
  Node.prototype.contains.call(outer, inner) || closest(inner, (element) => element === outer) !== null;

/** What a slot shows, unless that is its own fallback content. */
export function slotted(element: Element): Node[] | undefined {
  const nodes = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  return nodes?.length ? nodes : undefined;
}

export function* childrenOf(element: Element): Generator<Node> {
  const assigned = slotted(element);
  if (assigned) return yield* assigned;
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child)) yield child;
}

/** `scope` and every shadow root beneath it. `visit` sees each element on the way. */
export function rootsUnder(
  scope: Document | Element,
  visit?: (element: Element) => void,
): (Document | Element | ShadowRoot)[] {
  const own = isElement(scope) ? shadowOf(scope) : undefined;
  const roots: (Document | Element | ShadowRoot)[] = own ? [scope, own] : [scope];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = walker.nextNode() as Element | null);) {
      visit?.(element);
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export const queryAll = (roots: ParentNode[], selector: string): Element[] =>
  roots.flatMap((root) => [...root.querySelectorAll(selector)]);

function ancestry(node: Node): Node[] {
  const chain = [node];
  for (let root; (root = chain[0]!.getRootNode()) instanceof ShadowRoot;) chain.unshift(root.host);
  return chain;
}

/** Compares for reading order, across shadow roots. */
export function inPageOrder(a: Node, b: Node): number {
  const [left, right] = [ancestry(a), ancestry(b)];
  const level = left.findIndex((node, index) => node !== right[index]);
  if (level < 0 || !right[level]) return left.length - right.length;
  return left[level]!.compareDocumentPosition(right[level]) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

export function deepActiveElement(): Element | null {
  let active = document.activeElement;
  for (let inner; active && (inner = shadowOf(active)?.activeElement);) active = inner;
  return active;
}

/** The elements that an attribute such as `aria-labelledby` points to. */
export function referenced(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  return (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap((id) => root.getElementById?.(id) ?? []);
}
