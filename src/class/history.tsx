import React, { useCallback, useState } from 'react';

import type { Action } from '../api/schema';
import { useQuestionTitle } from '../results/question';
import { useTrans } from '../translation';
import { ActionButton, Empty, LinkButton } from '../widgets/controls';
import { useNames, useReadAndChange } from './hooks';
import type { ClassModel } from './model';
import type { IPageProps } from './props';
import { Reading, SaveProblem } from './reading';

const PAGE = 100;

/** All that people have done to the class, the latest first. Each action can be undone. */
export function History({ model, covered }: IPageProps) {
  const trans = useTrans();
  const nameOf = useNames(model);
  const questionTitle = useQuestionTitle();
  const [most, setMost] = useState(PAGE);
  const read = useCallback(
    ({ client, params }: ClassModel) =>
      client.send(api =>
        api.GET('/classes/{id}/history', { params: { ...params, query: { most } } })
      ),
    [most]
  );
  const { value, problem, retry, busy, refusal, change } = useReadAndChange(model, read, covered);
  if (!value) {
    return <Reading problem={problem} onRetry={retry} />;
  }
  if (value.actions.length === 0) {
    return (
      <Empty title={trans.__('Nothing has been done yet')}>
        {trans.__('Marks, rulings, comments and extensions are listed here, and can be undone.')}
      </Empty>
    );
  }

  const undo = (action: number) =>
    change(api => api.POST('/classes/{id}/undo', { params: model.params, body: { action } }));
  const whom = ({ students }: Action) =>
    students.length > 2
      ? trans.__('%1 students', students.length)
      : students.map(nameOf).join(', ');
  const titles = [
    trans.__('When'),
    trans.__('Who'),
    trans.__('What'),
    trans.__('For'),
    trans.__('Undo')
  ];
  return (
    <div className="jp-grader-Page">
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
          {value.actions.map(action => (
            <tr key={action.id} data-undone={action.undone_by !== null}>
              <td>
                {new Date(action.at).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' })}
              </td>
              <td>{action.students.includes(action.by) ? nameOf(action.by) : action.by}</td>
              <td>{action.summary}</td>
              <td>
                {[action.question && questionTitle(action.question), whom(action)]
                  .filter(Boolean)
                  .join(' · ')}
              </td>
              <td>
                <ActionButton
                  disabled={busy || action.undone_by !== null}
                  onClick={() => void undo(action.id)}
                >
                  {action.undone_by === null
                    ? trans.__('Undo')
                    : trans.__('Undone by %1', action.undone_by)}
                </ActionButton>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {value.actions.length === most && (
        <LinkButton
          onClick={() => {
            setMost(most * 4);
            retry();
          }}
        >
          {trans.__('Show earlier ones')}
        </LinkButton>
      )}
    </div>
  );
}
