import { PathExt } from '@jupyterlab/coreutils';
import React, { useState } from 'react';

import { useAttempt } from '../class/hooks';
import { useTrans } from '../translation';
import { ActionButton, LinkButton, Notice } from '../widgets/controls';
import { ProblemNotice } from '../widgets/problem';
import { JobProgress } from '../widgets/progress';
import { cancelCheck, type IChecks, runCheck, withCheck } from './check';
import { confirm } from './confirm';
import type { OpenFiles } from './files';
import { Grade } from './grade';
import { describePenalty } from './lateness';
import { type Courses, formatTime, type IAssignment, ROUTE } from './model';
import { CheckOutcome, type IOutcome, Outcome } from './outcome';
import { History } from './receipt';

/** What a student does with an assignment. Staff get it too, to see what students will. */
export function Work(props: IAssignment & { courses: Courses; files: OpenFiles }) {
  const { course, assignment, params, courses, files } = props;
  const { folder, own_notebooks: notebooks, receipts } = assignment;
  const { client } = courses;
  const trans = useTrans();
  // A check has its own state, so that a slow one never holds up Submit.
  const [transfer, checking] = [useAttempt(), useAttempt()];
  const [activity, setActivity] = useState('');
  const [outcome, setOutcome] = useState<IOutcome>({});
  const [checks, setChecks] = useState<IChecks | null>(null);
  const [showsChecks, setShowsChecks] = useState(false);
  const [mayCancel, setMayCancel] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const likely = [receipts[0]?.notebook, ...assignment.notebooks, ...notebooks];
  const worked = likely.filter(name => name && !assignment.untouched.includes(name));
  const notebook = [chosen, ...worked, ...likely].find(name => name && notebooks.includes(name));

  function run(label: string, step: () => Promise<IOutcome>): void {
    if (!transfer.busy) {
      setActivity(label);
      setOutcome({});
      void transfer.attempt(async () => setOutcome(await courses.change(step)));
    }
  }

  const keyOf = (name: string) => `${assignment.handout_version} ${name}`;

  function check(name: string, question: string | null = null): void {
    if (checking.busy) {
      return;
    }
    setOutcome({});
    setShowsChecks(question !== null);
    setMayCancel(false);
    const step = () => runCheck(props, { notebook: name, question }, () => setMayCancel(true));
    void checking.attempt(async () => {
      const checked = await courses.change(step);
      if (checked) {
        setChecks(withCheck(checks, keyOf(name), checked, question === null));
        setShowsChecks(true);
      }
    });
  }

  async function fetchHandout(): Promise<IOutcome> {
    await files.saveUnder(folder);
    const fetched = await client.send(api => api.POST(`${ROUTE}/fetch`, { params }));
    await files.reload(fetched.updated.map(name => PathExt.join(folder, name)));
    const first = assignment.notebooks.find(name => fetched.written.includes(name));
    if (first) {
      files.open(PathExt.join(folder, first));
    }
    return { fetched };
  }

  async function submit(name: string): Promise<IOutcome> {
    await files.saveUnder(folder);
    if (!(await isMeant(name))) {
      return {};
    }
    const body = { notebook: name };
    const receipt = await client.send(api => api.POST(`${ROUTE}/submissions`, { params, body }));
    return { receipt, repeated: receipt.id === receipts[0]?.id };
  }

  /** Ask first where submitting could cost the student something. The service's clock says what is late. */
  async function isMeant(name: string): Promise<boolean> {
    await courses.refresh();
    const now = courses.ofClass(assignment.class_id)?.assignment ?? assignment;
    const penalty = now.deadline?.penalty_now ?? null;
    const late = now.due !== null &&
      penalty !== null && [
        trans.__('It was due %1.', formatTime(now.due)),
        describePenalty(trans, penalty),
        now.receipts.length > 0 && trans.__('This replaces your last submission.')
      ];
    return confirm(trans.__('Submit %1?', name), trans.__('Submit'), [
      notebooks.length > now.notebooks.length &&
        trans.__('The folder holds several notebooks. This submits %1.', name),
      now.untouched.includes(name) &&
        trans.__('You have not changed %1 since you fetched it.', name),
      ...(late || [])
    ]);
  }

  const mayCheck = course.is_staff || course.allowance.checks_left > 0;
  const problem = transfer.problem ?? checking.problem;
  return (
    <>
      {assignment.handout_changed && (
        <Notice tone="warn" title={trans.__('The handout has been corrected')}>
          <p>{trans.__('Fetch it again. Nothing that you have changed is replaced.')}</p>
        </Notice>
      )}
      {notebooks.length > 1 ? (
        <label className="jp-grader-Field">
          {trans.__('Your notebook')}
          <select value={notebook} onChange={event => setChosen(event.target.value)}>
            {notebooks.map(name => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      ) : (
        notebook && (
          <LinkButton onClick={() => files.open(PathExt.join(folder, notebook))}>
            {PathExt.join(folder, notebook)}
          </LinkButton>
        )
      )}
      <div className="jp-grader-Row">
        <ActionButton
          primary={!notebook && !course.is_staff}
          aria-disabled={transfer.busy}
          onClick={() => run(trans.__('Fetching…'), fetchHandout)}
        >
          {trans.__('Fetch')}
        </ActionButton>
        {notebook && mayCheck && (
          <ActionButton aria-disabled={checking.busy} onClick={() => check(notebook)}>
            {trans.__('Check')}
          </ActionButton>
        )}
        {notebook && assignment.takes_submissions && (
          <ActionButton
            primary
            aria-disabled={transfer.busy}
            onClick={({ detail: clicks }) =>
              clicks < 2 && run(trans.__('Submitting…'), () => submit(notebook))
            }
          >
            {trans.__('Submit')}
          </ActionButton>
        )}
      </div>
      {transfer.busy && <JobProgress label={activity} done={0} total={null} />}
      {checking.busy && <JobProgress label={trans.__('Checking…')} done={0} total={null} />}
      {checking.busy && mayCancel && (
        <LinkButton onClick={() => void cancelCheck(props).catch(() => undefined)}>
          {trans.__('Cancel the check')}
        </LinkButton>
      )}
      {problem && <ProblemNotice problem={problem} />}
      <Outcome {...outcome} assignment={assignment} />
      {receipts.length > 0 && <History receipts={receipts} />}
      <Grade {...props} onOpen={() => (setShowsChecks(false), setOutcome({}))} />
      {showsChecks && checks && (
        <CheckOutcome
          {...props}
          checks={checks}
          onCheck={
            notebook && mayCheck && checks.key === keyOf(notebook)
              ? question => check(notebook, question)
              : undefined
          }
        />
      )}
    </>
  );
}
