// Narrows a whole page to the few elements that may show some words, using only cheap native text.
// Candidates are not results: they are checked against what a reading would show, which leaves out what is hidden or secret.
import { escapeRegExp, foldLetters } from '../../protocol/text.ts';
import { isRegion } from '../consent/context.ts';
import { isField } from '../consent/secrets.ts';
import { suspect } from '../dom/suspects.ts';
import {
  firstChildOf,
  hasAttributes,
  is,
  isElement,
  isText,
  nextSiblingOf,
  rawTextOf,
  referenced,
  rootsUnder,
} from '../dom/tree.ts';

const NOT_TEXT = new Set(['script', 'style', 'noscript', 'template', 'head', 'option']);
const NAMING = ['aria-label', 'title', 'alt', 'placeholder', 'aria-placeholder', 'data-placeholder'];
const NAMED = `input,textarea,[aria-labelledby],${NAMING.map((name) => `[${name}]`).join()}`;
const SCATTERED_CHARS = 3000;
/** The start of a phrase is enough to make a candidate, and a pattern for thousands of letters does not compile. */
const SPELLED_CHARS = 200;
const WRAPPER_CHARS = 20_000;

function attributeText(element: Element): string {
  const own = NAMING.map((name) => element.getAttribute(name) ?? '');
  if (isField(element))
    own.push(element.value, element.type === 'submit' || element.type === 'reset' ? element.type : '');
  return [...own, ...referenced(element, 'aria-labelledby').map((label) => label.textContent)].join(' ');
}

/** The innermost elements whose text or naming attributes hold all of `words`. */
export function candidatesFor(words: string[], scopes: Element[]): Element[] {
  const holdsAll = (folded: string): boolean => words.every((word) => folded.includes(word));
  const phrase = words.join('');
  const found = new Set<Element>();

  const spelled = new RegExp(
    [...phrase]
      .slice(0, SPELLED_CHARS)
      .map(escapeRegExp)
      .join(String.raw`\s*`),
  );
  /** The page's text so far, folded a part at a time. */
  const parts: string[] = [];

  function descend(parent: Element | ShadowRoot): boolean {
    if (isElement(parent) && (NOT_TEXT.has(parent.localName) || isRegion(parent))) return false;
    const text = rawTextOf(parent);
    // A wrapper around much of the page is not worth folding whole.
    const wrapper = text.length > WRAPPER_CHARS && parent.childElementCount > 0;
    const whole = wrapper ? undefined : foldLetters(text);
    if (whole !== undefined && !holdsAll(whole)) {
      parts.push(whole);
      return false;
    }
    const from = parts.length;
    let [deeper, direct] = [false, false];
    for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) {
      if (isElement(child)) deeper = descend(child) || deeper;
      else if (isText(child)) {
        parts.push(foldLetters(child.data));
        direct ||= child.length >= phrase.length && holdsAll(parts.at(-1)!);
      }
    }
    const together = (): boolean =>
      text.length < SCATTERED_CHARS || (parent.childElementCount < 50 && spelled.test(parts.slice(from).join('')));
    const own = direct || (!deeper && together());
    if (own) found.add(isElement(parent) ? parent : parent.host);
    return own || deeper || !wrapper;
  }

  // The walk for shadow roots meets every element anyway, so it spares a query for those with names.
  const named = scopes.filter((scope) => is(scope, NAMED));
  function visit(element: Element): void {
    suspect(element, false);
    if (hasAttributes(element) ? is(element, NAMED) : isField(element)) named.push(element);
  }
  for (const root of scopes.flatMap((scope) => rootsUnder(scope, visit))) descend(root as Element | ShadowRoot);
  for (const element of named) {
    if (holdsAll(foldLetters(attributeText(element)))) found.add(element);
  }
  return [...found];
}
