import { describe, expect, test } from 'vitest';

import type { Evidence, Result } from '../../src/api/schema';
import { codeToTry } from '../../src/notebook/console';
import { followLine } from '../../src/notebook/lines';
import { faultsOf } from '../../src/notebook/markers/faults';
import { changeOf } from '../../src/results/changes';
import { diffOutput } from '../../src/results/evidence/diff';
import { plainPrompt } from '../../src/results/prompt';
import { trans } from './server';

function evidence(fields: Partial<Evidence>): Evidence {
  return {
    inputs: [],
    call: null,
    error: null,
    severity: null,
    cell: 1,
    line: 2,
    ...fields
  } as Evidence;
}

test.each([
  ['a\nb\nc', 2],
  ['new\nnew\na\nb\nc', 4],
  ['b\nc', 1],
  ['a\nrewritten\nc', 2],
  ['all new', 1],
  ['a\nc', null]
])('line 2 of "a b c" is followed into %j', (after, line) => {
  expect(followLine('a\nb\nc', after, 2)).toBe(line);
});

test('a diff keeps one line around each difference', () => {
  const lines = diffOutput('a\nb\nc\nd\ne\n', 'a\nb\nC\nd\ne');
  expect(lines.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'skipped …',
    'same b',
    'expected c',
    'got C',
    'same d',
    'skipped …'
  ]);
});

test.each([
  [[4, 0], [6, 0], 'better'],
  [[4, 0], [4, 2], 'better'],
  [[4, 0], [3, 0], 'worse'],
  [[4, 0], [0, 9], 'unclear'],
  [[4, 0], [4.001, 0], 'same']
])('from %j points earned and pending to %j is %s', (before, now, change) => {
  const score = ([points = 0, pending_points = 0]: number[]) => ({
    points,
    pending_points,
    max_points: 9
  });
  expect(changeOf(score(before), score(now))).toBe(change);
});

test('a call is tried as it is, and a program with what to type', () => {
  expect(codeToTry(evidence({ call: 'mean([])' }), 'def mean(): ...', trans)).toBe('mean([])');
  expect(codeToTry(evidence({ inputs: ['7', '', 'a\nb'] }), 'input()\n', trans)).toBe(
    'input()\n# When asked, type: 7 ↵ ↵ a b ↵'
  );
});

describe('the lines that are underlined', () => {
  function faults(score: number | null, type: string, ...items: Evidence[]) {
    const tests = [{ score, type, report: 'The report.', evidence: items }];
    const inner = { question: null, subjects: [], tests };
    const base = {
      question: null,
      tests: [],
      subjects: [{ question: '2', subjects: [inner], tests: [] }]
    };
    return faultsOf({ result_tree: { base } } as unknown as Result);
  }

  test('each crash has its own message', () => {
    const major = evidence({ error: 'NameError', severity: 'major' });
    const minor = evidence({ error: 'ValueError', inputs: ['0'], severity: 'minor', line: 5 });
    expect(faults(0, 'review', major, minor)).toEqual([
      { question: '2', cell: 1, line: 2, tone: 'bad', message: 'The report.' },
      { question: '2', cell: 1, line: 5, tone: 'warn', message: '`0`: ValueError' }
    ]);
  });

  test('a pending test is not drawn as an error', () => {
    expect(faults(null, 'run_code', evidence({}))[0]?.tone).toBe('info');
  });

  test("none for a hidden test, an excused crash, or only the answer's start", () => {
    expect(
      faults(0, 'run_code', evidence({ hidden: true }), evidence({ whole_answer: true }))
    ).toEqual([]);
    expect(faults(50, 'review', evidence({ error: 'ValueError' }))).toEqual([]);
  });
});

test.each([
  ['**1. How many (*sex* feature)?**', '1. How many (sex feature)?'],
  ['## Tags\n<p>Use <code>a*b*c</code>, <a href="x">here</a>.</p>', 'Tags\nUse `a*b*c`, here.'],
  ['Print 2**3 and 3**2, a * b * c, if a<b and c>d.', null],
  ['__Q2:__ Write __init__ and __str__.', 'Q2: Write __init__ and __str__.'],
  ['Match `<p>` and `*a*`.', null]
])('shows the prompt %j without its markup', (prompt, plain) => {
  expect(plainPrompt(prompt)).toBe(plain ?? prompt);
});
