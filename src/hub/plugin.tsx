import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { ITranslator } from '@jupyterlab/translation';
import { Poll } from '@lumino/polling';
import React from 'react';

import type { GraderClient } from '../api/client';
import { Section } from '../panel/section';
import { IClassViews, IGraderClient, IGraderPanel, INotebookFeedback } from '../tokens';
import { loadBundle } from '../translation';
import { askForRubric } from '../widgets/rubric';
import { OpenFiles } from './files';
import { Courses } from './model';
import { ClassButtons } from './staff';
import { CoursesView } from './view';

const POLL_MS = 30_000;

export const hubPlugin: JupyterFrontEndPlugin<void> = {
  id: 'notebook-grader:hub',
  description: "The user's courses on a JupyterHub.",
  autoStart: true,
  requires: [IGraderPanel, IGraderClient, IClassViews, IDocumentManager, INotebookFeedback],
  optional: [ITranslator],
  activate: (
    app,
    sidebar: IGraderPanel,
    client: GraderClient,
    classes: IClassViews,
    documents: IDocumentManager,
    feedback: INotebookFeedback,
    translator: ITranslator | null
  ) => {
    if (PageConfig.getOption('notebookGraderHub') !== 'true') {
      return;
    }
    const trans = loadBundle(translator);
    const courses = new Courses(client);
    const files = new OpenFiles(app.shell, documents, trans, feedback);
    const section = new Section(trans.__('Courses'), trans, () => (
      <CoursesView courses={courses} files={files} onOpenClass={id => void classes.open(id)} />
    ));
    const poll = new Poll({
      factory: async () => section.isVisible && courses.refresh(),
      frequency: { interval: POLL_MS, backoff: false }
    });
    courses.changed.connect(() => section.update());
    section.shown.connect(() => void courses.refresh());
    // A notebook that was copied, renamed or deleted changes what can be submitted.
    app.serviceManager.contents.fileChanged.connect((_, { type }) => {
      if (type !== 'save') {
        void poll.refresh();
      }
    });
    const chooseRubric = () => askForRubric(documents, '', translator);
    classes.addActions('hub', view => (
      <ClassButtons {...view} courses={courses} chooseRubric={chooseRubric} />
    ));
    sidebar.addSection(section, 50);
  }
};
