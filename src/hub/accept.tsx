import React, { useState } from 'react';

import { ProblemError } from '../api/client';
import type { Marking } from '../api/schema';
import { useAttempt } from '../class/hooks';
import { useTrans } from '../translation';
import { ActionButton, Notice, Prose } from '../widgets/controls';
import { ProblemNotice } from '../widgets/problem';
import { type Courses, type IAssignment, ROUTE } from './model';

interface IAcceptProps extends IAssignment {
  courses: Courses;
  marking: Marking;
  chooseRubric: () => Promise<string | null>;
}

/** The answer goes into the user's own rubric, since publishing that would replace the service's copy. */
export function AcceptSubmitted({ params, courses, marking, chooseRubric }: IAcceptProps) {
  const { client } = courses;
  const trans = useTrans();
  const { busy, problem, attempt } = useAttempt();
  const [summary, setSummary] = useState<string>();

  async function accept(): Promise<void> {
    const path = await chooseRubric();
    if (path) {
      const body = { path, student: marking.row.student, question: marking.question };
      const { id } = await client.send(api => api.POST(`${ROUTE}/accept`, { params, body }));
      const job = await client.follow(id, () => undefined, new AbortController().signal);
      if (job.error) {
        throw new ProblemError(job.error);
      }
      setSummary(job.authored?.summary);
    }
  }
  if (summary) {
    return (
      <Notice tone="good" title={trans.__('Publish the rubric again to grade the class with it')}>
        <p>
          <Prose text={summary} />
        </p>
      </Notice>
    );
  }
  return (
    <>
      <ActionButton
        disabled={busy}
        title={trans.__('Add it as another solution to your copy of the rubric.')}
        onClick={() => void attempt(accept)}
      >
        {busy ? trans.__('Trying it as a solution…') : trans.__('Accept this answer too…')}
      </ActionButton>
      {problem && <ProblemNotice problem={problem} />}
    </>
  );
}
