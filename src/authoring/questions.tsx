import React, { useState } from 'react';

import type { DescribedQuestion, DescribedTest, ShownCases } from '../api/schema';
import { parsePoints } from '../class/session';
import { plainPrompt } from '../results/prompt';
import { useQuestionTitle } from '../results/question';
import { formatNumber } from '../results/score';
import { useTrans } from '../translation';
import { Badge, Disclosure, Notice, Prose } from '../widgets/controls';
import type { Authoring, Edit } from './model';

/** A heading above other text only repeats the question's name. */
const HEADING = /^#.*\n+/;

export function Lines({ lines }: { lines: readonly string[] }) {
  return lines.map(line => (
    <p key={line}>
      <Prose text={line} />
    </p>
  ));
}

/** A question of the rubric, to read and correct, with what the last check measured for it. */
export function QuestionEditor(props: { authoring: Authoring; question: DescribedQuestion }) {
  const { authoring, question } = props;
  const trans = useTrans();
  const questionTitle = useQuestionTitle();
  const { id, points } = question;
  const measured = authoring.measures?.questions.find(each => each.id === id);
  const { settled = null, unstated = [], survivors = [], mutants = 0 } = measured ?? {};
  const warnings = unstated.length + survivors.length;
  const setPoints = (text: string) => {
    const value = parsePoints(text);
    return value !== null && authoring.edit({ question: id, key: 'points', value });
  };
  const summary = (
    <>
      <span className="jp-grader-Name" title={plainPrompt(question.prompt)}>
        {id === null ? trans.__('Outside the questions') : questionTitle(id)}
      </span>
      {question.tests.some(test => test.hidden) && <Badge tone="info">{trans.__('Hidden')}</Badge>}
      {settled !== null && settled < 1 && (
        <Badge tone="warn">{trans.__('%1% by running', Math.round(100 * settled))}</Badge>
      )}
      {warnings > 0 && <Badge tone="warn">{trans.__('%1 to look at', warnings)}</Badge>}
      {points !== null && (
        <Badge>{trans._n('%2 point', '%2 points', points, formatNumber(points))}</Badge>
      )}
    </>
  );
  return (
    <Disclosure className="jp-grader-Drafted" summary={summary}>
      <p className="jp-grader-Drafted-prompt">
        <Prose text={plainPrompt(question.prompt.replace(HEADING, ''))} />
      </p>
      {points !== null && (
        <TextField label={trans.__('Points')} value={String(points)} onCommit={setPoints} />
      )}
      {unstated.length > 0 && (
        <Notice tone="warn" title={trans.__('Not in the question')}>
          <Lines lines={unstated} />
        </Notice>
      )}
      {survivors.length > 0 ? (
        <Notice tone="warn" title={trans.__('These changes to the solution still earn full marks')}>
          <Lines lines={survivors} />
        </Notice>
      ) : (
        mutants > 0 && (
          <p className="jp-grader-Muted">
            {trans.__('Small changes to the solution that lose points: %1 of %1.', mutants)}
          </p>
        )
      )}
      {question.tests.map(test => (
        <TestEditor key={test.id} authoring={authoring} test={test} />
      ))}
    </Disclosure>
  );
}

function TestEditor({ authoring, test }: { authoring: Authoring; test: DescribedTest }) {
  const trans = useTrans();
  const set = (key: string, value: Edit['value']) => authoring.edit({ test: test.id, key, value });
  const cases = authoring.measures?.tests.find(each => each.id === test.id);
  const key = test.subject_key;
  const setSubject = (text: string) => {
    const lines = text.split('\n').filter(line => line.trim());
    return key !== null && lines.length > 0 && set(key, lines);
  };
  const isOneLineEach = test.subject.every(line => !line.includes('\n'));
  return (
    <div className="jp-grader-Drafted-test" role="group" aria-label={test.compares}>
      <Lines lines={[test.compares, ...test.assumed.map(text => `${text}.`)]} />
      {key !== null && isOneLineEach && (
        <TextField
          label={trans.__('Compared, one to a line')}
          value={test.subject.join('\n')}
          onCommit={setSubject}
          isCode
        />
      )}
      <Tick isOn={test.hidden} onChange={isOn => set('hidden', isOn)}>
        {trans.__('Hide this test from students')}
      </Tick>
      {test.settings.map(setting => (
        <Tick key={setting.key} isOn={setting.is_on} onChange={isOn => set(setting.key, isOn)}>
          {setting.label}
        </Tick>
      ))}
      {cases && <Cases authoring={authoring} test={cases} />}
    </div>
  );
}

interface ITextFieldProps {
  label: string;
  value: string;
  /** False refuses the text. */
  onCommit: (text: string) => Promise<void> | false;
  isCode?: boolean;
}

/** What is typed is committed when the field is left or, in a single line, on Enter. */
function TextField({ label, value, onCommit, isCode }: ITextFieldProps) {
  // What was typed counts only until the rubric's own value changes.
  const [typed, setTyped] = useState({ text: value, over: value });
  const text = typed.over === value ? typed.text : value;
  const [isInvalid, setInvalid] = useState(false);
  const commit = () => setInvalid(text !== value && onCommit(text) === false);
  const common = {
    value: text,
    'aria-invalid': isInvalid,
    onBlur: commit,
    onChange: (event: { target: { value: string } }) =>
      setTyped({ text: event.target.value, over: value })
  };
  return (
    <label className="jp-grader-Field">
      {label}
      {isCode ? (
        <textarea rows={Math.max(2, text.split('\n').length)} spellCheck={false} {...common} />
      ) : (
        <input inputMode="decimal" onKeyDown={e => e.key === 'Enter' && commit()} {...common} />
      )}
    </label>
  );
}

/** It shows a click at once, and the rubric's own value when the edit is through. */
function Tick(
  props: React.PropsWithChildren<{ isOn: boolean; onChange: (isOn: boolean) => Promise<void> }>
) {
  const [wanted, setWanted] = useState<boolean | null>(null);
  const change = (isOn: boolean) => {
    setWanted(isOn);
    void props.onChange(isOn).then(() => setWanted(now => (now === isOn ? null : now)));
  };
  return (
    <label className="jp-grader-Tick">
      <input
        type="checkbox"
        checked={wanted ?? props.isOn}
        onChange={e => change(e.target.checked)}
      />
      {props.children}
    </label>
  );
}

function Cases({ authoring, test }: { authoring: Authoring; test: ShownCases }) {
  const trans = useTrans();
  const count = test.cases.filter(shown => !shown.struck_out).length;
  return (
    <Disclosure summary={trans._n('%1 case', '%1 cases', count)}>
      <div className="jp-grader-Muted">
        <Lines lines={[...test.assumed, trans.__('Untick a case to strike it out.')]} />
      </div>
      {test.cases.map((shown, index) => (
        <label key={index} className="jp-grader-Tick">
          <input
            type="checkbox"
            checked={!shown.struck_out}
            onChange={() => void authoring.strike(test, shown)}
          />
          <code>
            {shown.label} <span className="jp-grader-Muted">→ {shown.expected}</span>
          </code>
        </label>
      ))}
    </Disclosure>
  );
}
