import React, { useState } from 'react';

import type { QuestionProgress, ShareRequest } from '../api/schema';
import { useQuestionTitle } from '../results/question';
import { formatNumber } from '../results/score';
import { useTrans } from '../translation';
import { ActionButton, Badge, Empty } from '../widgets/controls';
import { useReadAndChange } from './hooks';
import { TextField } from './inline-form';
import type { ClassModel } from './model';
import type { IPageProps } from './props';
import { Reading, SaveProblem } from './reading';

const readTeam = ({ client, params }: ClassModel) =>
  client.send(api => api.GET('/classes/{id}/team', { params }));

/** Who marks which question, how far each has come, and who is on it now. */
export function Team({ model, covered }: IPageProps) {
  const trans = useTrans();
  const questionTitle = useQuestionTitle();
  const [names, setNames] = useState(model.me);
  const { value, problem, retry, refusal, change } = useReadAndChange(model, readTeam, covered);
  if (!value) {
    return <Reading problem={problem} onRetry={retry} />;
  }
  if (value.questions.length === 0) {
    return (
      <Empty title={trans.__('Nothing to share out')}>
        {trans.__('Questions that need a person are listed here, with who marks them.')}
      </Empty>
    );
  }

  function share(body: ShareRequest): Promise<void> {
    const { params, me } = model;
    const markers = body.markers.map(name => name.trim() || me);
    return change(api => api.POST('/classes/{id}/share', { params, body: { ...body, markers } }));
  }
  function toggle({ question, markers }: QuestionProgress): void {
    const others = markers.filter(each => each !== model.me);
    const next = others.length < markers.length ? others : [...others, model.me];
    void share({ questions: [question], markers: next });
  }
  const titles = [
    trans.__('Question'),
    trans.__('Left'),
    trans.__('Marked'),
    trans.__('Shared out to')
  ];
  return (
    <div className="jp-grader-Page">
      <form
        className="jp-grader-Fields"
        onSubmit={event => {
          event.preventDefault();
          void share({ markers: names.split(',').filter(name => name.trim()) });
        }}
      >
        <TextField
          label={trans.__("The TAs' usernames, with commas")}
          value={names}
          onChange={setNames}
        />
        <ActionButton type="submit">{trans.__('Share the questions out')}</ActionButton>
      </form>
      <SaveProblem problem={refusal} />
      <table className="jp-grader-List">
        <thead>
          <tr>
            {titles.map(title => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {value.questions.map(each => (
            <tr key={each.question}>
              <th scope="row">{questionTitle(each.question)}</th>
              <td>
                <Progress progress={each} />
              </td>
              <td>
                {Object.entries(each.marked)
                  .map(([marker, count]) => `${marker} ${formatNumber(count)}`)
                  .join(', ')}
              </td>
              <td>
                <div className="jp-grader-Row">
                  <ActionButton onClick={() => toggle(each)}>
                    {each.markers.includes(model.me) ? trans.__('Give back') : trans.__('Take')}
                  </ActionButton>
                  {each.markers.join(', ')}
                  {model.others
                    .filter(other => other.question === each.question)
                    .map(({ marker }) => (
                      <Badge key={marker} tone="info">
                        {trans.__('%1 is on it now', marker)}
                      </Badge>
                    ))}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Progress({ progress }: { progress: QuestionProgress }) {
  const trans = useTrans();
  const { open_answers, open_groups, marked } = progress;
  const done = Object.values(marked).reduce((sum, count) => sum + count, 0);
  const left = trans._n(
    '%2 in %1 group',
    '%2 in %1 groups',
    open_groups,
    formatNumber(open_answers)
  );
  return (
    <label className="jp-grader-Row">
      <progress value={done} max={done + open_answers} />
      {open_answers > 0 ? left : trans.__('done')}
    </label>
  );
}
