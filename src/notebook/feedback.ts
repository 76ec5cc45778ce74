import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { TranslationBundle } from '@jupyterlab/translation';

import { problemOf } from '../api/client';
import type { Result } from '../api/schema';
import type { Jump } from '../results/evidence';
import type { TryIt } from '../results/question';
import type { INotebookFeedback } from '../tokens';
import type { Snapshot } from './cells';
import { codeToTry, putInConsole } from './console';
import { NotebookMarkers } from './markers';

/** Leads from a result to its notebook: markers on cells, jumps to lines, and trying a failing run. */
export class NotebookFeedback implements INotebookFeedback {
  private readonly markers = new WeakMap<NotebookPanel, NotebookMarkers>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly trans: TranslationBundle,
    private readonly options: { showsMarkers: () => boolean; hasConsoles: boolean }
  ) {}

  markersOf(panel: NotebookPanel): NotebookMarkers {
    const markers =
      this.markers.get(panel) ?? new NotebookMarkers(panel, this.trans, this.options.showsMarkers);
    this.markers.set(panel, markers);
    return markers;
  }

  mark(result: Result, snapshot: Snapshot, isWhole: boolean): void {
    if (!snapshot.panel.isDisposed) {
      const markers = this.markersOf(snapshot.panel);
      if (isWhole) {
        markers.clear();
      }
      markers.show(result, snapshot);
    }
  }

  actions(snapshot: Snapshot): { onJump: Jump; onTry?: TryIt } {
    const { app, trans } = this;
    const onJump: Jump = (cell, line) => {
      app.shell.activateById(snapshot.panel.id);
      void snapshot
        .reveal(cell, line)
        .then(found => found || tell(trans.__('That cell was deleted after grading.')));
    };
    const onTry: TryIt = (question, evidence) => {
      const answer = question.cells.flatMap(cell => snapshot.sourceNow(cell) ?? []).join('\n');
      putInConsole(app, snapshot.panel, codeToTry(evidence, answer, trans), trans).catch(error =>
        tell(problemOf(error).message)
      );
    };
    const hasConsoles = this.options.hasConsoles && app.commands.hasCommand('console:open');
    return { onJump, onTry: hasConsoles ? onTry : undefined };
  }
}

function tell(message: string): void {
  Notification.info(message, { autoClose: 5000 });
}
