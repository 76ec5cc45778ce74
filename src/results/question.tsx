import React from 'react';

import type { Evidence, QuestionResult, Transcript } from '../api/schema';
import { useTrans } from '../translation';
import { Badge, Disclosure, LinkButton, Prose } from '../widgets/controls';
import { CellLink, EvidenceList, type Jump } from './evidence';
import { plainPrompt } from './prompt';
import { Remarks } from './remarks';
import { formatNumber, type IScore, Points, ScoreBar, toneOf, Was } from './score';
import { questionTitle } from './titles';
import { TranscriptLink } from './transcript';

export function useQuestionTitle(): (id: string) => string {
  const trans = useTrans();
  return id => questionTitle(trans, id);
}

export type TryIt = (question: QuestionResult, evidence: Evidence) => void;

export interface IQuestionCardProps {
  question: QuestionResult;
  /** All of the result's transcripts. The card shows those about its question. */
  transcripts?: readonly Transcript[];
  /** Its cells were edited after it was graded. */
  stale?: boolean;
  /** Start open, even with full marks. */
  open?: boolean;
  /** Its score in the last check. */
  before?: IScore;
  onJump?: Jump;
  onTry?: TryIt;
  onCheck?: () => void;
}

export function QuestionCard(props: IQuestionCardProps) {
  const { question, transcripts = [], stale, open, before, onJump, onTry, onCheck } = props;
  const trans = useTrans();
  const title = useQuestionTitle()(question.id);
  const tone = toneOf(question);
  const notes = [question.flags, question.line_comments, question.regrade_requests];
  const summary = (
    <>
      <span className="jp-grader-Name" title={plainPrompt(question.prompt)}>
        {title}
      </span>
      {stale && <Badge tone="warn">{trans.__('edited')}</Badge>}
      <Was before={before} now={question} />
      <Points score={question} />
      <ScoreBar score={question} />
    </>
  );
  return (
    <section className="jp-grader-Question" aria-label={title} data-stale={stale}>
      {/* A question that starts or stops needing work opens or closes by itself. */}
      <Disclosure
        key={tone}
        summary={summary}
        initiallyOpen={
          open || tone !== 'good' || question.comment !== '' || notes.some(list => list.length > 0)
        }
      >
        <ByHand scored={question} />
        <Remarks question={question} onJump={onJump} />
        <p>
          <Prose text={question.feedback} />
        </p>
        <Counts question={question} />
        <Flags flags={question.flags.filter(flag => flag !== question.feedback)} />
        <EvidenceList
          evidence={question.evidence}
          onJump={onJump}
          onTry={onTry && (evidence => onTry(question, evidence))}
        />
        <div className="jp-grader-Row jp-grader-Muted">
          {question.cells.length > 0 && trans.__('Answer:')}
          {question.cells.map(cell => (
            <CellLink key={cell} cell={cell} line={null} onJump={onJump} />
          ))}
          <TranscriptLink
            transcripts={transcripts.filter(each => each.questions.includes(question.id))}
          />
          {onCheck && (
            <span className="jp-grader-Row-end">
              <LinkButton title={trans.__('Check only this question')} onClick={onCheck}>
                {trans.__('Check again')}
              </LinkButton>
            </span>
          )}
        </div>
      </Disclosure>
    </section>
  );
}

/** What a person said. Where they set the points, the tests below need not add up to them. */
export function ByHand({ scored }: { scored: { marked: boolean; comment: string } }) {
  const trans = useTrans();
  const { marked, comment } = scored;
  return !marked && !comment ? null : (
    <p className="jp-grader-ByHand">
      <strong>{marked ? trans.__('Marked by a TA.') : trans.__('From a TA:')}</strong>{' '}
      <Prose text={comment} />
    </p>
  );
}

export function Flags({ flags }: { flags: readonly string[] }) {
  return flags.length === 0 ? null : (
    <ul className="jp-grader-Flags">
      {flags.map((flag, index) => (
        <li key={index}>
          <Prose text={flag} />
        </li>
      ))}
    </ul>
  );
}

function Counts({ question }: { question: QuestionResult }) {
  const trans = useTrans();
  const major = question.number_of_major_errors;
  const minor = question.number_of_minor_errors;
  const comments = question.descriptive_comments;
  return (
    <div className="jp-grader-Row">
      {question.pending_points > 0 && (
        <Badge tone="info">{trans.__('%1 pending', formatNumber(question.pending_points))}</Badge>
      )}
      {question.correctness !== null && (
        <Badge>{trans.__('logic %1/10', formatNumber(question.correctness))}</Badge>
      )}
      {major !== null && (
        <Badge tone={major ? 'bad' : undefined}>
          {trans._n('%1 major error', '%1 major errors', major)}
        </Badge>
      )}
      {minor !== null && (
        <Badge tone={minor ? 'warn' : undefined}>
          {trans._n('%1 minor error', '%1 minor errors', minor)}
        </Badge>
      )}
      {comments !== null && <Badge>{trans._n('%1 comment', '%1 comments', comments)}</Badge>}
    </div>
  );
}
