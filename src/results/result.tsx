import React from 'react';

import type { Lateness, QuestionResult, Result, Usage } from '../api/schema';
import { useTrans } from '../translation';
import { Disclosure, Notice, Prose } from '../widgets/controls';
import { totalOf } from './changes';
import type { Jump } from './evidence';
import { FixFirst } from './fixes';
import { ByHand, Flags, type IQuestionCardProps, QuestionCard, type TryIt } from './question';
import { formatDollars, formatNumber, type IScore, Points, ScoreBar, Was } from './score';
import { TranscriptLink } from './transcript';
import { TreeView } from './tree';

interface IResultViewProps {
  result: Result;
  /** The result holds only the questions that are done so far, so no total is shown. */
  partial?: boolean;
  /** The model has not answered yet. */
  awaitsModel?: boolean;
  /** The total in the last check. */
  before?: IScore | null;
  /** More for one question's card, or a later result to show in it. */
  cardProps?: (question: QuestionResult) => Partial<IQuestionCardProps>;
  onJump?: Jump;
  onTry?: TryIt;
}

export function ResultView(props: IResultViewProps) {
  const { result, partial, awaitsModel, before, cardProps, onJump, onTry } = props;
  const trans = useTrans();
  if (result.status === 'failed') {
    return (
      <Notice tone="bad" title={trans.__('This notebook could not be graded')}>
        <p>
          <Prose text={result.error ?? ''} />
        </p>
      </Notice>
    );
  }
  const part = (title: string, open: boolean, content: React.ReactNode) => (
    <Disclosure className="jp-grader-Part" summary={title} initiallyOpen={open}>
      {content}
    </Disclosure>
  );
  const cards = result.questions.map(question => (
    <QuestionCard
      key={question.id}
      question={question}
      transcripts={result.transcripts}
      onJump={onJump}
      onTry={onTry}
      {...cardProps?.(question)}
    />
  ));
  const tree = partial ? null : result.result_tree;
  return (
    <div className="jp-grader-Result">
      {tree && <Total result={result} before={before} />}
      {tree &&
        result.fixes.length > 0 &&
        part(trans.__('Fix first'), true, <FixFirst result={result} onJump={onJump} />)}
      {cards.length > 0 && part(trans.__('Questions'), true, cards)}
      {tree &&
        part(trans.__('Score tree'), cards.length === 0, <TreeView tree={tree} onJump={onJump} />)}
      {tree && !awaitsModel && (
        <div className="jp-grader-Usage jp-grader-Row jp-grader-Muted">
          <UsageLine usage={result.usage} />
          <TranscriptLink transcripts={result.transcripts} />
        </div>
      )}
    </div>
  );
}

function Total({ result, before }: Pick<IResultViewProps, 'result' | 'before'>) {
  const trans = useTrans();
  const score = totalOf(result);
  const onCards = result.questions.flatMap(question => question.flags);
  return (
    <>
      <div className="jp-grader-Total" role="status">
        <Points score={score} />
        <Was before={before} now={score} />
        <span className="jp-grader-Muted">
          {result.final_score === null
            ? trans.__('not final')
            : `${formatNumber(result.final_score)}%`}
        </span>
        <ScoreBar score={score} />
      </div>
      <ByHand scored={result} />
      {result.late && <LateNotice late={result.late} />}
      {result.status === 'incomplete' && (
        <Notice
          tone="info"
          title={trans.__('%1 points are pending', formatNumber(score.pending_points))}
        >
          <p>
            <Prose
              text={result.pending_reason ?? trans.__('They are neither earned nor lost yet.')}
            />
          </p>
        </Notice>
      )}
      <Flags flags={result.flags.filter(flag => !onCards.some(own => flag.endsWith(own)))} />
    </>
  );
}

function LateNotice({ late }: { late: Lateness }) {
  const trans = useTrans();
  if (!late.is_late) {
    return <p className="jp-grader-Muted">{late.note}</p>;
  }
  const title = late.penalty
    ? trans.__('Late: −%1 points', formatNumber(late.penalty))
    : trans.__('Late');
  return (
    <Notice tone="warn" title={title}>
      <p>{late.note}</p>
    </Notice>
  );
}

function UsageLine({ usage }: { usage: Usage }) {
  const trans = useTrans();
  if (usage.model === null) {
    return <span>{trans.__('No model was used.')}</span>;
  }
  const parts = [
    usage.model,
    trans._n('%1 request', '%1 requests', usage.requests),
    trans.__(
      '%1 tokens in, %2 out',
      ...[usage.input_tokens, usage.output_tokens].map(formatNumber)
    ),
    usage.cost_usd === null ? trans.__('cost unknown') : formatDollars(usage.cost_usd)
  ];
  return <span>{parts.join(' · ')}</span>;
}
