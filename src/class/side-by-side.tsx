import React from 'react';

import type { ComparedResult } from '../api/schema';
import { useTrans } from '../translation';

/** What the answer gave when it was run, beside what the solution gives. */
export function Results({ results }: { results: readonly ComparedResult[] }) {
  const trans = useTrans();
  return results.map(({ got, got_figures, expected, expected_figures }, index) => (
    <div key={index} className="jp-grader-Sides">
      <Side title={trans.__('This answer gives')} text={got} figures={got_figures} />
      <Side title={trans.__('The solution gives')} text={expected} figures={expected_figures} />
    </div>
  ));
}

function Side(props: { title: string; text: string; figures: readonly string[] }) {
  const { title, text, figures } = props;
  return !text && figures.length === 0 ? null : (
    <figure>
      <figcaption className="jp-grader-Muted">{title}</figcaption>
      {/* Wrapping would break up a table's rows. */}
      {text && (
        <pre tabIndex={0} data-wraps={!text.trim().includes('\n')}>
          {text}
        </pre>
      )}
      {figures.map((figure, index) => (
        <img key={index} src={`data:image/png;base64,${figure}`} alt={title} />
      ))}
    </figure>
  );
}
