import type { QuestionResult, Result } from '../api/schema';

export interface IScore {
  points: number;
  pending_points: number;
  max_points: number;
}

/** Smaller differences are rounding, and do not show. */
export const VISIBLE_POINTS = 0.005;

export function totalOf(result: Result): IScore {
  return {
    points: result.points ?? 0,
    pending_points: result.pending_points ?? 0,
    max_points: result.max_points ?? 0
  };
}

export type Change = 'better' | 'worse' | 'unclear' | 'same';

/** A score with pending points is a range. It is better or worse only if no end moved the other way. */
export function changeOf(before: IScore, now: IScore): Change {
  const low = now.points - before.points;
  const high = low + now.pending_points - before.pending_points;
  const rose = Math.max(low, high) >= VISIBLE_POINTS;
  const fell = Math.min(low, high) <= -VISIBLE_POINTS;
  if (rose) {
    return fell ? 'unclear' : 'better';
  }
  return fell ? 'worse' : 'same';
}

/** The scores that earlier checks gave against one revision of a rubric. */
export interface IHistory {
  revision: string | undefined;
  total: IScore | null;
  questions: ReadonlyMap<string, QuestionResult>;
}

/** A fix is dropped once a `later` check has changed the points of its questions. */
export function withoutOutdatedFixes(
  result: Result,
  later: (id: string) => QuestionResult | undefined
): Result {
  const outdated = result.questions
    .filter(question => (later(question.id) ?? question).points !== question.points)
    .map(question => question.id);
  const fixes = result.fixes.filter(fix => !fix.questions.some(id => outdated.includes(id)));
  return { ...result, fixes };
}
