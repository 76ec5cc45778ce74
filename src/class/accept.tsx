import React, { useState } from 'react';

import type { Marking, Problem, SubjectResult, TestResult } from '../api/schema';
import { useTrans } from '../translation';
import { ActionButton, Notice } from '../widgets/controls';
import type { ClassModel } from './model';

const COMPARED = ['matches_result', 'matches_solution', 'same_behaviour'];

function testsOf(subject: SubjectResult, question: string, isInside = false): TestResult[] {
  const isOwn = isInside || subject.question === question;
  const inner = subject.subjects.flatMap(each => testsOf(each, question, isOwn));
  return isOwn ? [...subject.tests, ...inner] : inner;
}

/** Whether a test that compares with the solution withholds points from the answer. */
export function isAcceptable({ question, result }: Marking): boolean {
  const tests = result.result_tree ? testsOf(result.result_tree.base, question) : [];
  return tests.some(test => COMPARED.includes(test.type) && test.score !== 100);
}

/** Adds the answer to those that the rubric accepts, and grades the class again. */
export function AcceptAnswer({ model, marking }: { model: ClassModel; marking: Marking }) {
  const trans = useTrans();
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);
  const { client, run } = model;
  const { question, row } = marking;
  const request = run?.request;
  if (!request || !isAcceptable(marking)) {
    return null;
  }
  const accept = async () => {
    const { unconfined } = request;
    const body = { class_id: model.id, student: row.student, question, unconfined };
    setBusy(true);
    try {
      const { id } = await client.send(api => api.POST('/authoring/accept', { body }));
      const { error } = await client.follow(id, () => undefined, new AbortController().signal);
      setProblem(error && model.concealed(error));
      if (!error) {
        await model.runAgain({ regrade: false });
      }
    } catch (error) {
      setProblem(model.problemOf(error));
    }
    setBusy(false);
  };
  return (
    <>
      <div className="jp-grader-Row">
        <ActionButton
          disabled={isBusy || model.isRunning}
          title={trans.__('Add it to the rubric as another solution, and grade the class again.')}
          onClick={() => void accept()}
        >
          {isBusy ? trans.__('Trying it as a solution…') : trans.__('Accept this answer too')}
        </ActionButton>
      </div>
      {problem && <Notice tone="bad" title={problem.message} />}
    </>
  );
}
