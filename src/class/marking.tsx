import React, { useEffect, useRef } from 'react';

import type { Marking } from '../api/schema';
import type { Jump } from '../results/evidence';
import { plainPrompt } from '../results/prompt';
import { Flags, QuestionCard, useQuestionTitle } from '../results/question';
import { ResultView } from '../results/result';
import { useTrans } from '../translation';
import { ActionButton, Disclosure, LinkButton, Prose } from '../widgets/controls';
import { AcceptAnswer } from './accept';
import { Cells } from './cells';
import { CommandIDs } from './commands';
import { Members, NearMatches } from './group';
import { useChanges, useNames } from './hooks';
import { MarkForm, MarkHistory } from './mark-form';
import type { Marker } from './marker';
import { MarkingNotices } from './marking-notices';
import type { IMarkingProps } from './props';
import { Reading } from './reading';
import { Rulings } from './rulings';
import { Results } from './side-by-side';
import { Status } from './students';
import { Lateness, Submission } from './submission';

export function MarkingView({ marker, execute }: IMarkingProps) {
  useChanges(marker);
  const trans = useTrans();
  const nameOf = useNames(marker.model);
  const questionTitle = useQuestionTitle();
  const { place, index, trail, marking, selection } = marker;
  const root = useRef<HTMLDivElement>(null);
  const work = useRef<HTMLElement>(null);
  useEffect(() => void work.current?.scrollTo(0, 0), [place]);
  useFocusKeeper(root);
  const others = (selection?.details.members.length ?? 1) - 1;
  const name = nameOf(marking?.row.student ?? marker.student);

  const jump: Jump = (cell, line) => {
    const node = work.current?.querySelector<HTMLElement>(`[data-cell="${cell}"]`);
    node?.focus({ preventScroll: true });
    (node?.querySelector(`[data-line="${line}"]`) ?? node)?.scrollIntoView({ block: 'center' });
  };
  const step = (command: string, label: string, keys: string, isPossible: boolean) => (
    <ActionButton
      aria-disabled={!isPossible}
      aria-keyshortcuts={keys}
      title={keys}
      onClick={() => execute(command)}
    >
      {label}
    </ActionButton>
  );
  return (
    <div className="jp-grader-Marking" ref={root} tabIndex={-1}>
      <div className="jp-grader-Toolbar">
        {step(CommandIDs.leave, trans.__('Back'), 'Escape', true)}
        <h3 aria-live="polite">
          {others > 0 ? trans.__('%1 and %2 more', name, others) : name} ·{' '}
          {questionTitle(place.question)}
        </h3>
        {marking && <Status row={marking.row} />}
        <span className="jp-grader-Toolbar-end jp-grader-Muted">
          {trans.__('%1 of %2', index + 1, trail.length)}
        </span>
        {step(CommandIDs.undo, trans.__('Undo'), 'Alt+Z', true)}
        {step(CommandIDs.previous, trans.__('Previous'), 'Alt+ArrowUp', index > 0)}
        {step(CommandIDs.next, trans.__('Next'), 'Alt+ArrowDown', index < trail.length - 1)}
      </div>
      <div className="jp-grader-Marking-sides">
        <section ref={work} aria-label={trans.__("The student's work")} tabIndex={0}>
          {marking ? (
            <StudentsWork marker={marker} marking={marking} />
          ) : (
            <Reading problem={marker.readProblem} onRetry={() => void marker.read()} />
          )}
        </section>
        <section aria-label={trans.__('Score')}>
          <MarkForm marker={marker} execute={execute} />
          <MarkingNotices marker={marker} />
          {selection && <Members key={place.group} marker={marker} selection={selection} />}
          {marking && (
            <Score key={index} marker={marker} marking={marking} execute={execute} onJump={jump} />
          )}
        </section>
      </div>
    </div>
  );
}

/** When the control that has the focus goes, such as a link that was just used, Points gets it. */
function useFocusKeeper(root: React.RefObject<HTMLElement>): void {
  useEffect(() => {
    const node = root.current!;
    let focused: Node | null = null;
    const note = (event: FocusEvent) => (focused = event.target as Node);
    const observer = new MutationObserver(() => {
      if (focused && !focused.isConnected && document.activeElement === document.body) {
        node.querySelector<HTMLElement>('.jp-grader-MarkForm input')?.focus();
      }
    });
    node.addEventListener('focusin', note);
    observer.observe(node, { childList: true, subtree: true });
    return () => {
      node.removeEventListener('focusin', note);
      observer.disconnect();
    };
  }, [root]);
}

function StudentsWork({ marker, marking }: { marker: Marker; marking: Marking }) {
  const trans = useTrans();
  const { work, result, question } = marking;
  const scored = result.questions.filter(each => !question || each.id === question);
  const prompt = question && plainPrompt(scored[0]?.prompt ?? '');
  const placed = scored.filter(each => question || each.notebook === null);
  return (
    <>
      {[prompt, ...marking.criteria].filter(Boolean).map((text, index) => (
        <p key={index} className="jp-grader-Prompt">
          <Prose text={text ?? ''} />
        </p>
      ))}
      <Results results={marking.results} />
      <div className="jp-grader-Row jp-grader-Muted">
        {work.cells.length === 0
          ? trans.__('There is no notebook to show.')
          : trans.__('Outputs are as the student saved them. The evidence comes from real runs.')}
        {question && (work.excerpt || marker.wholeNotebook) && (
          <LinkButton onClick={() => marker.showWholeNotebook(!marker.wholeNotebook)}>
            {marker.wholeNotebook ? trans.__('Show the answer alone') : trans.__('Show all cells')}
          </LinkButton>
        )}
      </div>
      {!question && placed.length < scored.length && (
        <p>{trans.__('This is the first of several notebooks. Each question shows its own.')}</p>
      )}
      <Cells marker={marker} marking={marking} evidence={placed.flatMap(each => each.evidence)} />
      {marker.selection && <NearMatches marker={marker} selection={marker.selection} />}
    </>
  );
}

function Score(props: IMarkingProps & { marking: Marking; onJump: Jump }) {
  const { marker, marking, execute, onJump } = props;
  const trans = useTrans();
  const { result, row, question, failures } = marking;
  const scored = result.questions.find(each => each.id === question);
  const ruleable = failures.filter(failure => failure.kind !== 'unanswered');
  return (
    <>
      {!question && <Lateness marker={marker} row={row} />}
      {scored ? (
        <QuestionCard question={scored} transcripts={result.transcripts} onJump={onJump} open />
      ) : (
        <>
          <ResultView
            result={result}
            onJump={result.questions.some(each => each.notebook) ? undefined : onJump}
          />
          {!result.result_tree && <Flags flags={result.flags} />}
        </>
      )}
      <AcceptAnswer model={marker.model} marking={marking} />
      {ruleable.length > 0 && (
        <Disclosure className="jp-grader-Part" summary={trans.__('Rulings')} initiallyOpen>
          {ruleable.map((failure, index) => (
            <div key={index} className="jp-grader-Failure">
              <p>
                <Prose text={failure.report} />
              </p>
              <Rulings marker={marker} marking={marking} failure={failure} />
            </div>
          ))}
        </Disclosure>
      )}
      <MarkHistory marks={marking.marks} />
      {!question && (
        <Submission marker={marker} row={row} onRemoved={() => execute(CommandIDs.leave)} />
      )}
    </>
  );
}
