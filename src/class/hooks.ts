import type { ISignal } from '@lumino/signaling';
import { useEffect, useReducer, useState } from 'react';

import { type GraderClient, problemOf } from '../api/client';
import type { Problem, Row } from '../api/schema';
import { useTrans } from '../translation';
import type { ClassModel } from './model';

/** Draws again at once, which a text field needs if it is to keep its caret. */
export function useChanges(source: { changed: ISignal<unknown, void> }): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const listener = () => redraw();
    source.changed.connect(listener);
    listener();
    return () => void source.changed.disconnect(listener);
  }, [source]);
}

/** Reads something of the class, and again after its rows change. `read` must keep its identity. */
export function useRead<T>(
  model: ClassModel,
  read: (model: ClassModel) => Promise<T>,
  paused = false
) {
  const [found, setFound] = useState<{ value?: T; problem?: Problem; rows?: readonly Row[] }>({});
  const [reading, setReading] = useState(false);
  const { rows } = model;
  // One reading at a time: rows change quicker than a large class is read while it is being graded.
  const isDue = !paused && !reading && found.rows !== rows;
  useEffect(() => {
    if (isDue) {
      setReading(true); // eslint-disable-line react-hooks/set-state-in-effect
      void read(model)
        .then(
          value => setFound({ value, rows }),
          (error: unknown) => setFound({ problem: model.problemOf(error), rows })
        )
        .then(() => setReading(false));
    }
  }, [isDue, model, read, rows]);
  return { ...found, retry: () => setFound({}) };
}

/** A request's state: `attempt` resolves with whether it succeeded. */
export function useAttempt() {
  const [state, setState] = useState<{ busy?: boolean; problem?: Problem }>({});
  async function attempt(request: () => Promise<unknown>): Promise<boolean> {
    setState({ busy: true });
    const problem = await request().then(() => undefined, problemOf);
    setState({ problem });
    return !problem;
  }
  return { ...state, attempt };
}

/** Reads as `useRead` does. `change` makes a request and reads again, with any `refusal` kept to show. */
export function useReadAndChange<T>(
  model: ClassModel,
  read: (model: ClassModel) => Promise<T>,
  paused: boolean
) {
  const { busy, problem, attempt } = useAttempt();
  async function change(request: Parameters<GraderClient['send']>[0]): Promise<void> {
    await attempt(() => model.client.send(request));
    await model.refresh();
  }
  const refusal = problem && model.concealed(problem);
  return { ...useRead(model, read, paused), busy, refusal, change };
}

/** How a student is named: by a code while names are hidden. */
export function useNames(model: ClassModel): (student: string) => string {
  const trans = useTrans();
  return student =>
    model.anonymous ? trans.__('Student %1', model.codeOf(student)) : model.nameOf(student);
}
