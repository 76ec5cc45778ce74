import React from 'react';

import type { QuestionResult } from '../api/schema';
import { withoutOutdatedFixes } from '../results/changes';
import { type IQuestionCardProps, QuestionCard } from '../results/question';
import { ResultView } from '../results/result';
import type { INotebookFeedback } from '../tokens';
import type { IRun, NotebookCheck } from './check';

export interface ICheckResultsProps {
  check: NotebookCheck;
  feedback: INotebookFeedback;
  onCheck: (question: string) => void;
}

/** The last check of the whole notebook, with the cards of questions that were checked since. */
export function CheckResults({ check, feedback, onCheck }: ICheckResultsProps) {
  function cardOf(run: IRun, question: QuestionResult): IQuestionCardProps {
    const edited = run.snapshot.edited();
    return {
      question,
      transcripts: run.job?.results[0]?.transcripts,
      stale: question.cells.some(cell => edited.has(cell)),
      before: run.job?.state === 'done' ? run.before?.questions.get(question.id) : undefined,
      onCheck: () => onCheck(question.id),
      ...feedback.actions(run.snapshot)
    };
  }

  const rechecked = new Map<string, IQuestionCardProps>();
  for (const run of check.rechecks.values()) {
    for (const question of run.job?.results[0]?.questions ?? []) {
      rechecked.set(question.id, cardOf(run, question));
    }
  }
  const { run } = check;
  const result = run?.job?.results[0];
  const listed = new Set(result?.questions.map(question => question.id));
  const isDone = run?.job?.state === 'done';
  return (
    <>
      {run && result && (
        <ResultView
          result={withoutOutdatedFixes(result, id => rechecked.get(id)?.question)}
          partial={!run.job?.runs_done}
          awaitsModel={!isDone}
          before={isDone ? run.before?.total : null}
          cardProps={question => rechecked.get(question.id) ?? cardOf(run, question)}
          {...feedback.actions(run.snapshot)}
        />
      )}
      {[...rechecked].map(([id, card]) => !listed.has(id) && <QuestionCard key={id} {...card} />)}
    </>
  );
}
