// What the floor runs in the page. It knows no accessible names, frames, shadow roots or cover, so it is no product.

/** Walks what is in the viewport, or in the open modal. */
export const VIEW = `(root = document.querySelector('dialog[open]') ?? document.body, everywhere = false) => {
  const refs = (window.floorRefs ??= []), lines = [];
  const walk = (element) => {
    const box = element.getBoundingClientRect();
    if (!everywhere && box.height && (box.bottom < 0 || box.top > innerHeight)) return;
    if (!element.checkVisibility()) return;
    const role = /^(?:listbox|option|textbox)$/.exec(element.role)?.[0] ??
      { A: 'link', BUTTON: 'button', SELECT: 'combobox', TEXTAREA: 'textbox' }[element.tagName] ??
      (element.tagName === 'INPUT' && (element.type === 'checkbox' ? 'checkbox' : 'textbox'));
    if (role) {
      const name = element.ariaLabel ?? (element.labels?.[0] ?? element).textContent.trim();
      lines.push('[e' + (element.floorRef ??= refs.push(element)) + '] ' + role + ' "' + name + '"');
      if (role !== 'listbox') return;
    }
    for (let node = element.firstChild; node; node = node.nextSibling)
      if (node.nodeType === 1) walk(node);
      else if (node.nodeType === 3 && node.data.trim() && !element.control) lines.push(node.data.trim());
  };
  walk(root);
  return lines.join('\\n');
}`;

export const FIND = `(text) => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode())
    if (walker.currentNode.data.includes(text)) return (${VIEW})(walker.currentNode.parentElement.closest('tr, p, body'), true);
}`;

/** From now on, `floorChange` waits for the first element whose content changes. */
const WATCH = `window.floorChange = new Promise((resolve) =>
  new MutationObserver(([{ target }], observer) => (observer.disconnect(), resolve(target)))
    .observe(document, { childList: true, subtree: true }))`;

export const AIM = `(ref) => {
  const element = floorRefs[ref - 1];
  element.scrollIntoViewIfNeeded();
  ${WATCH};
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}`;

const FILL = `(ref, value) => {
  floorRefs[ref - 1].focus();
  document.execCommand('selectAll');
  document.execCommand('insertText', false, value);
}`;

/** The actions that take one command and no input. */
export const SETTERS: Record<string, string> = {
  fill: FILL,
  write: FILL,
  select: `(ref, value) => {
    floorRefs[ref - 1].value = value;
    floorRefs[ref - 1].dispatchEvent(new Event('change', { bubbles: true }));
  }`,
  scroll: `(ref, value) => {
    ${WATCH};
    floorRefs[ref - 1].scrollTop += Number(value);
  }`,
};

export const FIRST_CHANGE = `() => floorChange.then((target) => (${VIEW})(target, true))`;

/** The view, as soon as the document has `text`. Of a document that was read before, only the part that has it. */
export const ONCE_SHOWN = `(text) => new Promise((resolve) => {
  const holder = () => document.evaluate('//body//*[not(self::script)][text()[contains(., ' + JSON.stringify(text) + ')]]', document, null, 9).singleNodeValue;
  const check = () => {
    const found = document.readyState !== 'loading' && holder();
    if (!found) return;
    observer.disconnect();
    resolve((${VIEW})(window.floorRefs ? found.closest('ul, dialog, main') ?? found : undefined, Boolean(window.floorRefs)));
  };
  const observer = new MutationObserver(check);
  observer.observe(document, { childList: true, subtree: true, attributes: true });
  document.addEventListener('readystatechange', check);
  check();
})`;
