import { InputDialog } from '@jupyterlab/apputils';
import React, { useEffect, useState } from 'react';

import type { Marking } from '../api/schema';
import { isAcceptable } from '../class/accept';
import { useAttempt, useChanges } from '../class/hooks';
import { useTrans } from '../translation';
import { ActionButton, LinkButton } from '../widgets/controls';
import { ProblemNotice } from '../widgets/problem';
import { AcceptSubmitted } from './accept';
import { showAttempts } from './attempts';
import { confirm } from './confirm';
import { type Courses, type IAssignment, ROUTE } from './model';
import { Release } from './release';
import { RosterView } from './roster';

/** What staff do with an assignment in the sidebar. */
export function Staff(
  props: IAssignment & { courses: Courses; onOpenClass: (id: string) => void }
) {
  const { course, assignment, params, courses } = props;
  const { title, tally, visible, takes_regrade_requests: takesRequests } = assignment;
  const trans = useTrans();
  const { problem, attempt } = useAttempt();
  const [showsRoster, setShowsRoster] = useState(false);

  async function rename(): Promise<unknown> {
    const { value } = await InputDialog.getText({
      title: trans.__('Rename %1', title),
      label: trans.__('Title'),
      text: title,
      okLabel: trans.__('Rename')
    });
    return value && courses.switch(props, { title: value });
  }

  async function remove(): Promise<unknown> {
    const isMeant = await confirm(trans.__('Remove %1?', title), trans.__('Remove'), [
      trans.__('Nobody will see it or its grades.'),
      trans.__(
        'Its submissions and marks are kept, and return if you publish %1 again.',
        assignment.name
      )
    ]);
    const send = () => courses.client.send(api => api.DELETE(ROUTE, { params }));
    return isMeant && courses.change(send);
  }

  const counts = tally && [
    trans.__('%1 submitted', tally.submitted),
    tally.missing > 0 && trans.__('%1 missing', tally.missing),
    tally.waiting > 0 && trans.__('%1 not run yet', tally.waiting),
    tally.unsettled > 0 && trans.__('%1 to review', tally.unsettled)
  ];
  return (
    <>
      <p className="jp-grader-Muted">{counts?.filter(Boolean).join(' · ')}</p>
      <div className="jp-grader-Row">
        <ActionButton
          primary={!visible}
          onClick={() => void attempt(() => courses.switch(props, { visible: !visible }))}
        >
          {visible ? trans.__('Hide') : trans.__('Show to students')}
        </ActionButton>
        <ActionButton primary={visible} onClick={() => props.onOpenClass(assignment.class_id)}>
          {trans.__('Class')}
        </ActionButton>
        <ActionButton aria-expanded={showsRoster} onClick={() => setShowsRoster(!showsRoster)}>
          {trans.__('Students')}
        </ActionButton>
        <Release {...props} />
      </div>
      <div className="jp-grader-Row">
        <LinkButton onClick={() => void attempt(rename)}>{trans.__('Rename…')}</LinkButton>
        <LinkButton onClick={() => void attempt(remove)}>{trans.__('Remove…')}</LinkButton>
        {assignment.released && course.regrade_requests > 0 && (
          <LinkButton
            onClick={() =>
              void attempt(() => courses.switch(props, { regrade_requests: !takesRequests }))
            }
          >
            {takesRequests ? trans.__('Stop regrade requests') : trans.__('Allow regrade requests')}
          </LinkButton>
        )}
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {showsRoster && <RosterView {...props} />}
    </>
  );
}

/** For the class view's header. `student` is the one being marked. */
export function ClassButtons(props: {
  courses: Courses;
  id: string;
  student: string | null;
  marking: Marking | null;
  chooseRubric: () => Promise<string | null>;
}) {
  const { courses, id, student, marking } = props;
  useChanges(courses);
  useEffect(() => void courses.refresh(), [courses]);
  const trans = useTrans();
  const { problem, attempt } = useAttempt();
  const found = courses.ofClass(id);
  if (!found) {
    return null;
  }
  const { params } = found;
  const again = () => courses.client.send(api => api.POST(`${ROUTE}/grading`, { params }));
  return (
    <>
      {marking && isAcceptable(marking) && (
        <AcceptSubmitted
          key={`${student} ${marking.question}`}
          {...found}
          {...props}
          marking={marking}
        />
      )}
      {student !== null && (
        <ActionButton
          onClick={() => void attempt(() => showAttempts({ ...found, courses, trans }, student))}
        >
          {trans.__('Attempts and files')}
        </ActionButton>
      )}
      <ActionButton
        title={trans.__('Try again what failed, or waits for the model.')}
        onClick={() => void attempt(again)}
      >
        {trans.__('Grade again')}
      </ActionButton>
      <Release {...found} courses={courses} />
      {problem && <ProblemNotice problem={problem} />}
    </>
  );
}
