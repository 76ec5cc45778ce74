import React from 'react';

import type { Fetched, OwnAssignment, QuestionResult, Receipt } from '../api/schema';
import { withoutOutdatedFixes } from '../results/changes';
import { ResultView } from '../results/result';
import { useTrans } from '../translation';
import { Notice } from '../widgets/controls';
import type { IChecked, IChecks } from './check';
import type { OpenFiles } from './files';
import { describePenalty } from './lateness';
import { ReceiptView } from './receipt';

export interface IOutcome {
  fetched?: Fetched;
  receipt?: Receipt;
  /** The same work had been submitted before. */
  repeated?: boolean;
}

/** What came of Fetch or Submit. */
export function Outcome(props: IOutcome & { assignment: OwnAssignment }) {
  const { fetched, receipt, repeated, assignment } = props;
  const trans = useTrans();
  if (fetched) {
    return <FetchOutcome {...fetched} />;
  }
  if (!receipt) {
    return null;
  }
  const penalty = assignment.deadline?.penalty ?? null;
  const title = penalty === null ? trans.__('Submitted') : trans.__('Submitted late');
  return (
    <Notice
      tone={penalty === null ? 'good' : 'warn'}
      title={repeated ? trans.__('This very work is already submitted') : title}
    >
      {penalty !== null && <p>{describePenalty(trans, penalty)}</p>}
      <ReceiptView receipt={receipt} />
    </Notice>
  );
}

function FetchOutcome({ written, updated, kept, corrected }: Fetched) {
  const trans = useTrans();
  const count = written.length + updated.length + corrected.length;
  return (
    <Notice
      tone="good"
      title={
        count > 0
          ? trans._n('Fetched %1 file', 'Fetched %1 files', count)
          : trans.__('Nothing new to fetch')
      }
    >
      {updated.length > 0 && <p>{trans.__('Brought up to date: %1.', updated.join(', '))}</p>}
      {kept.length > 0 && (
        <p>
          {trans.__('Left as you have them: %1.', kept.join(', '))}{' '}
          {corrected.length > 0
            ? trans.__('To see what staff corrected, open %1.', corrected.join(', '))
            : trans.__('For a fresh copy, rename yours and fetch again.')}
        </p>
      )}
    </Notice>
  );
}

export function CheckOutcome(props: {
  checks: IChecks;
  assignment: OwnAssignment;
  files: OpenFiles;
  /** Left out when no check is left. */
  onCheck?: (question: string) => void;
}) {
  const { checks, assignment, files, onCheck } = props;
  const { whole, cards } = checks;
  const trans = useTrans();
  const actionsOf = ({ snapshot }: IChecked) => snapshot && files.feedback.actions(snapshot);
  function cardOf({ id }: QuestionResult) {
    const { from, ...card } = cards.get(id)!;
    const { transcripts } = from.result;
    return { ...card, ...actionsOf(from), transcripts, onCheck: onCheck && (() => onCheck(id)) };
  }
  return (
    <>
      <p className="jp-grader-Muted">
        {trans.__('A check is no grade, and submits nothing.')}{' '}
        {assignment.has_hidden_tests &&
          trans.__('The course also runs hidden tests, so your grade may be lower.')}
      </p>
      <ResultView
        result={withoutOutdatedFixes(whole.result, id => cards.get(id)?.question)}
        before={checks.totalBefore}
        cardProps={cardOf}
        {...actionsOf(whole)}
      />
    </>
  );
}
