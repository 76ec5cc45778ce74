import { PathExt } from '@jupyterlab/coreutils';
import React from 'react';

import { useTrans } from '../translation';
import { ActionButton, LinkButton, Notice } from '../widgets/controls';
import { ProblemNotice } from '../widgets/problem';
import { JobProgress } from '../widgets/progress';
import { CommandIDs } from './commands';
import type { Authoring, IStepOutcome, Step } from './model';
import { Lines, QuestionEditor } from './questions';

interface IAuthoringViewProps {
  authoring: Authoring;
  execute: (command: string) => void;
  onRun: (step: Step) => void;
  onOpen: (path: string) => void;
}

export function AuthoringView(props: IAuthoringViewProps) {
  const trans = useTrans();
  const { authoring, execute } = props;
  const { source, rubric, outcome, rubricProblem, isRunning } = authoring;
  const button = (command: string, label: string, file: string | null) => (
    <ActionButton disabled={isRunning || file === null} onClick={() => execute(command)}>
      {label}
    </ActionButton>
  );
  return (
    <>
      <div className="jp-grader-Header">
        <div className="jp-grader-Row">
          {button(CommandIDs.draft, trans.__('Draft rubric'), source)}
          {button(CommandIDs.check, trans.__('Check'), rubric)}
          {button(CommandIDs.preview, trans.__('Preview'), rubric)}
          {button(CommandIDs.release, trans.__('Release…'), rubric)}
        </div>
        <p className="jp-grader-Muted">
          {rubric ? (
            <LinkButton onClick={() => props.onOpen(rubric)}>{rubric}</LinkButton>
          ) : source ? (
            trans.__('%1 has no rubric yet. Draft one first.', PathExt.basename(source))
          ) : (
            trans.__('Open a solution notebook, a question paper or a rubric.')
          )}
        </p>
      </div>
      <div className="jp-grader-Body">
        {isRunning && (
          <>
            <JobProgress label={trans.__('Running the solution…')} done={0} total={null} />
            <LinkButton onClick={() => authoring.cancel()}>{trans.__('Stop')}</LinkButton>
          </>
        )}
        {outcome && <OutcomeView outcome={outcome} {...props} />}
        {rubricProblem && rubricProblem.message !== outcome?.problem?.message && (
          <Notice tone="bad" title={rubricProblem.message} />
        )}
        {authoring.measures && authoring.isEdited && (
          <p className="jp-grader-Muted">{trans.__('Edited since it was checked.')}</p>
        )}
        {authoring.questions.map(question => (
          <QuestionEditor
            key={`${rubric} ${question.id}`}
            authoring={authoring}
            question={question}
          />
        ))}
      </div>
    </>
  );
}

function OutcomeView(props: IAuthoringViewProps & { outcome: IStepOutcome }) {
  const trans = useTrans();
  const { authoring, onRun, onOpen } = props;
  const { step, report, problem } = props.outcome;
  const runUnconfined = () => {
    authoring.allowUnconfined();
    onRun(step);
  };
  if (problem?.reason === 'exists') {
    return (
      <Notice tone="warn" title={problem.message}>
        <ActionButton onClick={() => onRun({ ...step, overwrite: true })}>
          {trans.__('Replace it')}
        </ActionButton>
      </Notice>
    );
  }
  if (problem) {
    return <ProblemNotice problem={problem} onRunUnconfined={runUnconfined} />;
  }
  if (!report) {
    return <Notice tone="info" title={trans.__('Stopped before it was done.')} />;
  }
  const tone = report.problems.length ? 'bad' : (report.settled ?? 1) < 1 ? 'warn' : 'good';
  return (
    <>
      <Notice tone={tone} title={report.summary}>
        {step.kind === 'check' && <p className="jp-grader-Muted">{step.path}</p>}
        <Lines lines={[...report.facts, ...report.problems]} />
        {report.written.map(path => (
          <LinkButton key={path} onClick={() => onOpen(path)}>
            {path}
          </LinkButton>
        ))}
      </Notice>
      {step.kind === 'init' && !step.withModel && /\.ipynb$/i.test(step.path) && (
        <p className="jp-grader-Muted">
          {trans.__('A model can read the questions and the solution, and propose more.')}{' '}
          <LinkButton onClick={() => props.execute(CommandIDs.draftWithModel)}>
            {trans.__('Draft again with a model')}
          </LinkButton>
        </p>
      )}
      {report.notes.length > 0 && (
        <Notice tone="warn" title={trans.__('Worth a look')}>
          <Lines lines={report.notes} />
        </Notice>
      )}
    </>
  );
}
