import { PathExt } from '@jupyterlab/coreutils';

import type { QuestionResult, Result } from '../api/schema';
import { Snapshot } from '../notebook/cells';
import { type IScore, totalOf } from '../results/changes';
import type { OpenFiles } from './files';
import { type Courses, type IAssignment, ROUTE } from './model';

export interface IChecked {
  result: Result;
  snapshot?: Snapshot;
}

/** The checks of one notebook against one version of the handout. */
export interface IChecks {
  key: string;
  /** The last check of the whole notebook. */
  whole: IChecked;
  totalBefore: IScore | null;
  /** By question id: its latest result, and the one before. */
  cards: ReadonlyMap<string, { question: QuestionResult; before?: QuestionResult; from: IChecked }>;
}

/** `earlier` counts only if it has the same key. A check of one question keeps the rest as it was. */
export function withCheck(
  earlier: IChecks | null,
  key: string,
  from: IChecked,
  isWhole: boolean
): IChecks {
  const kept = earlier?.key === key ? earlier : null;
  const cards = new Map(kept?.cards);
  for (const question of from.result.questions) {
    cards.set(question.id, { question, before: cards.get(question.id)?.question, from });
  }
  if (kept && !isWhole) {
    return { ...kept, cards };
  }
  const last = kept?.whole.result;
  const totalBefore = last && last.status !== 'failed' ? totalOf(last) : null;
  return { key, whole: from, totalBefore, cards };
}

/** Have the service check a notebook or one question, and wait for it. Null if it was cancelled. */
export async function runCheck(
  { assignment, params, courses, files }: IAssignment & { courses: Courses; files: OpenFiles },
  body: { notebook: string; question: string | null },
  onStarted: () => void
): Promise<IChecked | null> {
  const { client } = courses;
  await files.saveUnder(assignment.folder);
  const panel = files.notebook(PathExt.join(assignment.folder, body.notebook));
  const snapshot = panel && assignment.notebooks.length === 1 ? new Snapshot(panel) : undefined;
  // A check from before the page was reloaded would stand in this one's way, with no button to stop it.
  await cancelCheck({ params, courses });
  await client.send(api => api.POST(`${ROUTE}/check`, { params, body }));
  onStarted();
  for (;;) {
    const { result, cancelled } = await client.send(api => api.GET(`${ROUTE}/check`, { params }));
    if (cancelled) {
      return null;
    }
    if (result?.error && body.question !== null) {
      throw new Error(result.error);
    }
    if (result) {
      if (snapshot) {
        files.feedback.mark(result, snapshot, body.question === null);
      }
      return { result, snapshot };
    }
  }
}

export function cancelCheck({
  params,
  courses
}: Pick<IAssignment, 'params'> & { courses: Courses }) {
  return courses.client.send(api => api.DELETE(`${ROUTE}/check`, { params }));
}
