/** Trims, and turns each run of white space into one space. */
export const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** `fold` without the work on spaces, for looking for single words in much text. */
export const foldLetters = (text: string): string =>
  (/[^\s -~]/.test(text)
    ? text
        .normalize('NFKC')
        .replace(/[\u064b-\u0652\u0640\p{Cf}]/gu, '')
        .replace(/[‘’]/g, "'")
        .replace(/[“”]/g, '"')
        .replace(/[‐-―−]/g, '-')
    : text
  ).toLowerCase();

/** The form in which typed text is compared with a page's: case, width, spacing and typographic quotes do not count. */
export const fold = (text: string): string => squeeze(foldLetters(text));

let graphemes: Intl.Segmenter | undefined;

/** The longest start of `text` within `length` UTF-16 units that splits no character, accent or emoji. */
export function head(text: string, length: number): string {
  if (text.length <= length) return text;
  // Making a segmenter takes milliseconds, and a cut between two plain letters needs none.
  if (/^[ -~]{2}$/.test(text.slice(length - 1, length + 1))) return text.slice(0, length).toWellFormed();
  graphemes ??= new Intl.Segmenter();
  const end = graphemes.segment(text.slice(0, length + 2)).containing(length)!.index;
  return text.slice(0, end || length).toWellFormed();
}

export const cut = (text: string, length: number): string =>
  text.length <= length ? text : `${head(text, length - 1)}…`;

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`;

/** Printable ASCII with no opening bracket. */
const PLAIN = /^[ -Z\\-~]*$/;

/** Keeps page text from passing for a ref, and from carrying line breaks or terminal codes. */
export const defuse = (text: string): string =>
  PLAIN.test(text)
    ? text
    : text
        .toWellFormed()
        .replace(/[\p{Cc}\u2028\u2029]/gu, ' ')
        .replace(/[\u202a-\u202e\u2066-\u2069]/g, '')
        .replace(/\[(e\d+)\]/gi, '\\[$1\\]');

export const quote = (text: string, length = Infinity): string =>
  defuse(JSON.stringify(cut(text, length).toWellFormed()));

/** `RegExp.escape` needs Chrome 136. */
export const escapeRegExp = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');

/** Whether folded text has the phrase at the start of a word, so that "Unsaved" has no "saved", and "Order 10" no "Order 1". */
export function mentions(text: string, phrase: string): boolean {
  const [first, last] = [/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u.test(phrase), /\d$/.test(phrase)];
  const words = phrase.split(' ').map(escapeRegExp);
  const start = first
    ? String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}])`
    : /^\d/.test(phrase)
      ? String.raw`(?<!\d)`
      : '';
  return new RegExp(start + words.join(' ?') + (last ? String.raw`(?!\d)` : ''), 'u').test(text);
}
