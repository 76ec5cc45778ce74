const TAG =
  /<\/?(?:a|b|blockquote|br|center|div|em|font|h[1-6]|hr|i|img|li|ol|p|span|strong|u|ul)(?:\s+[\w-]+\s*=[^<>]*)?\s*\/?>/gi;
/** Stars around words. Those of `2**3` and `a * b` stay. */
const EMPHASIS = /(?<![\w*)])(\*{1,3})(?![\s*])([^\n]+?)(?<![\s*])\1(?![\w*(])/g;
/** Bold text such as `__Q2:__`. A name such as `__init__` stays. */
const UNDERSCORED = /\b__([a-z\d]+[^\w\n][^_\n]*)__\b/gi;

/**
 * A question's Markdown or HTML as text for `Prose`. It is never rendered, since without a rubric it is a
 * student's own.
 */
export function plainPrompt(prompt: string): string {
  const code: string[] = [];
  return prompt
    .replace(/<\/?code>/gi, '`')
    .replace(/(`+)[^`]+\1/g, span => `\uE000${code.push(span) - 1}\uE000`)
    .replace(TAG, '')
    .replace(/^#+ /gm, '')
    .replace(UNDERSCORED, '$1')
    .replace(EMPHASIS, '$2')
    .replace(EMPHASIS, '$2')
    .replace(/\uE000(\d+)\uE000/g, (_, number: string) => code[Number(number)] ?? '')
    .trim();
}
