import { Token } from '@lumino/coreutils';
import type { Widget } from '@lumino/widgets';
import type { ReactNode } from 'react';

import type { GraderClient } from './api/client';
import type { Marking, Result, Row } from './api/schema';
import type { Snapshot } from './notebook/cells';
import type { Jump } from './results/evidence';
import type { TryIt } from './results/question';

/** The sidebar. Each plugin adds a section of its own. */
export interface IGraderPanel {
  /** For what is dropped on it. */
  readonly node: HTMLElement;
  /** The section's title labels it. Lower ranks come first. */
  addSection(section: Widget, rank: number): void;
  /** Open the sidebar with this section expanded. */
  reveal(section: Widget): void;
}

export const IGraderPanel = new Token<IGraderPanel>('notebook-grader:IGraderPanel');

export type ClassActions = (view: {
  id: string;
  rows: readonly Row[];
  /** Who is being marked. */
  student: string | null;
  /** The answer being marked, once it has been read. */
  marking: Marking | null;
  refresh: () => Promise<void>;
}) => ReactNode;

/** The class views. A class's id comes from the server, and starts with its kind and a dot. */
export interface IClassViews {
  open(id: string): Promise<void>;
  /** Draw more in the header of every class of that kind. */
  addActions(kind: string, actions: ClassActions): void;
}

export const IClassViews = new Token<IClassViews>('notebook-grader:IClassViews');

/** Ties a result to the open notebook that it came from. */
export interface INotebookFeedback {
  /** Show it on the notebook's cells, in place of all earlier markers if it is of the whole notebook. */
  mark(result: Result, snapshot: Snapshot, isWhole: boolean): void;
  /** The props with which a `ResultView` leads to the cells, and to a console where there are any. */
  actions(snapshot: Snapshot): { onJump: Jump; onTry?: TryIt };
}

export const INotebookFeedback = new Token<INotebookFeedback>('notebook-grader:INotebookFeedback');

export const IGraderClient = new Token<GraderClient>('notebook-grader:IGraderClient');
