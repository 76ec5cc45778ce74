import React, { useCallback, useState } from 'react';

import type { AnswerGroup } from '../api/schema';
import { useQuestionTitle } from '../results/question';
import { formatNumber, formatRange } from '../results/score';
import { useTrans } from '../translation';
import { Badge, Empty, Notice, Prose } from '../widgets/controls';
import { Grid } from './grid';
import { useNames, useRead } from './hooks';
import type { ClassModel } from './model';
import type { IPageProps } from './props';
import { Reading } from './reading';

type Shown = 'open' | 'mine' | 'mistakes' | 'marked';

const TONES = { failed: 'bad', pending: 'info', flagged: 'warn' } as const;

/** A long result must leave room for the reason after it. */
const gist = ({ text, reasons }: AnswerGroup) =>
  reasons.length > 0 && text.length > 80 ? `${text.slice(0, 80)}…` : text;

async function readGroups(model: ClassModel, shown: Shown): Promise<AnswerGroup[]> {
  const { client, params, anonymous } = model;
  const query = { shown: shown === 'mine' ? ('open' as const) : shown, anonymous };
  const { groups } = await client.send(api =>
    api.GET('/classes/{id}/groups', { params: { ...params, query } })
  );
  if (shown !== 'mine') {
    return groups;
  }
  const { questions } = await client.send(api => api.GET('/classes/{id}/team', { params }));
  const mine = questions.filter(each => each.markers.includes(model.me)).map(each => each.question);
  return groups.filter(group => mine.includes(group.question));
}

export function Queue(props: IPageProps) {
  const trans = useTrans();
  const [shown, setShown] = useState<Shown>('open');
  const { waiting } = props.statistics;
  const choices: Record<Shown, string> = {
    open: trans.__('All that needs a person'),
    mine: trans.__('My questions'),
    mistakes: trans.__('Common mistakes'),
    marked: trans.__('Marked by hand')
  };
  return (
    <>
      <div className="jp-grader-Toolbar">
        <select
          aria-label={trans.__('Show')}
          value={shown}
          onChange={event => setShown(event.target.value as Shown)}
        >
          {Object.entries(choices).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <span className="jp-grader-Muted">
          {trans.__('Like answers are grouped. One mark settles a group.')}
        </span>
      </div>
      {waiting > 0 && (
        <div className="jp-grader-Run">
          <Notice
            tone="warn"
            title={trans._n(
              '%1 submission has not been run yet, and is not listed here',
              '%1 submissions have not been run yet, and are not listed here',
              waiting
            )}
          />
        </div>
      )}
      <Groups key={`${shown} ${props.model.anonymous}`} shown={shown} {...props} />
    </>
  );
}

function Groups({ model, statistics, onOpen, covered, shown }: IPageProps & { shown: Shown }) {
  const trans = useTrans();
  const nameOf = useNames(model);
  const questionTitle = useQuestionTitle();
  const read = useCallback((model: ClassModel) => readGroups(model, shown), [shown]);
  const { value: groups, problem, retry } = useRead(model, read, covered);
  if (!groups) {
    return <Reading problem={problem} onRetry={retry} />;
  }
  if (groups.length === 0) {
    const explanations = {
      open: trans.__(
        'Answers that are pending or flagged, and submissions that failed, come here.'
      ),
      mine: trans.__('Nothing is left in the questions that are shared out to %1.', model.me),
      mistakes: trans.__('No two answers lost points in the same way.'),
      marked: trans.__('No answer has been marked by hand.')
    };
    const title = shown === 'open' ? trans.__('Nothing to review') : trans.__('Nothing here');
    return statistics.waiting > 0 ? null : <Empty title={title}>{explanations[shown]}</Empty>;
  }
  const needs = {
    failed: trans.__('failed'),
    pending: trans.__('pending'),
    flagged: trans.__('flagged')
  };
  const text = (content: React.ReactNode) => <span className="jp-grader-Name">{content}</span>;
  const who = ({ students }: AnswerGroup) =>
    students.length > 1 ? (
      <strong>{trans.__('%1 students', formatNumber(students.length))}</strong>
    ) : (
      text(nameOf(students[0]!))
    );
  const state = (group: AnswerGroup) => (
    <>
      {group.regrade && <Badge tone="warn">{trans.__('regrade')}</Badge>}
      {group.need && !group.regrade && <Badge tone={TONES[group.need]}>{needs[group.need]}</Badge>}
      {!group.need && `${formatRange(group)} / ${formatNumber(group.max_points)}`}
      {model.others
        .filter(each => each.group === group.id)
        .map(({ marker }) => (
          <Badge key={marker}>{marker}</Badge>
        ))}
    </>
  );
  const answer = (group: AnswerGroup) =>
    text(
      <Prose
        text={[group.blank ? trans.__('(blank)') : gist(group), ...group.reasons]
          .filter(Boolean)
          .join(' · ')}
      />
    );
  const places = () =>
    groups.map(({ id, question, students }) => ({ group: id, question, student: students[0]! }));
  const column = (title: string, width: string, draw: (group: AnswerGroup) => React.ReactNode) => ({
    title,
    width,
    cell: (group: AnswerGroup) => ({ content: draw(group) }),
    onOpen: (index: number) => onOpen(places(), index)
  });
  return (
    <Grid
      label={trans.__('Review queue')}
      items={groups}
      keyOf={group => group.id}
      columns={[
        column(trans.__('Question'), '150px', group => text(questionTitle(group.question))),
        column(trans.__('Who'), 'minmax(120px, 1fr)', who),
        column(trans.__('State'), 'minmax(110px, 1fr)', state),
        column(trans.__('Answer'), 'minmax(160px, 5fr)', answer)
      ]}
    />
  );
}
