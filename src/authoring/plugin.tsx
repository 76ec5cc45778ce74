import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, InputDialog } from '@jupyterlab/apputils';
import { PathExt } from '@jupyterlab/coreutils';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { ITranslator } from '@jupyterlab/translation';
import React from 'react';

import type { GraderClient } from '../api/client';
import { CommandIDs as NotebookCommandIDs } from '../notebook/commands';
import { Section } from '../panel/section';
import { IGraderClient, IGraderPanel } from '../tokens';
import { loadBundle } from '../translation';
import { CommandIDs } from './commands';
import { Authoring, type Step } from './model';
import { AuthoringView } from './view';

export const authoringPlugin: JupyterFrontEndPlugin<void> = {
  id: 'notebook-grader:authoring',
  description: 'Drafts, checks and releases an assignment.',
  autoStart: true,
  requires: [IGraderPanel, IGraderClient, IDocumentManager],
  optional: [ITranslator, ICommandPalette],
  activate: (
    app,
    sidebar: IGraderPanel,
    client: GraderClient,
    documents: IDocumentManager,
    translator: ITranslator | null,
    palette: ICommandPalette | null
  ) => {
    const { commands, shell } = app;
    const trans = loadBundle(translator);
    const authoring = new Authoring(client, { save, reload });
    const section = new Section(trans.__('Prepare an assignment'), trans, () => (
      <AuthoringView
        authoring={authoring}
        execute={command => void commands.execute(command)}
        onRun={step => void run(step)}
        onOpen={path => void documents.openOrReveal(path)}
      />
    ));

    const currentContext = () =>
      shell.currentWidget ? documents.contextForWidget(shell.currentWidget) : undefined;
    const follow = () => authoring.follow(currentContext()?.localPath ?? null);

    async function save(path: string): Promise<void> {
      const context = documents.findWidget(path, null)?.context;
      if (context?.model.dirty && !context.model.readOnly) {
        await context.save();
      }
    }

    /** An editor would go on showing the text from before. Unsaved changes are left alone. */
    async function reload(path: string): Promise<void> {
      const context = documents.findWidget(path, null)?.context;
      if (context && !context.model.dirty) {
        await context.revert();
      }
      await commands.execute(NotebookCommandIDs.findRubric);
    }

    async function run(step: Step): Promise<void> {
      // The server reads the files, so what is on screen must be in them.
      const beside = shell.currentWidget;
      await save(currentContext()?.localPath ?? step.path);
      const written = (await authoring.run(step))?.written ?? [];
      await Promise.all(written.map(reload));
      if (step.kind === 'preview' && written[0]) {
        // Merely opening it may count as a change, and a preview holds nothing to keep.
        await documents.findWidget(written[0], null)?.context.revert();
        const place = { mode: 'split-right', ref: beside?.id, activate: false } as const;
        const noKernel = { shouldStart: false, canStart: false };
        documents.openOrReveal(written[0], 'default', undefined, place, noKernel);
      }
      await follow();
    }

    function addCommand(
      id: string,
      label: string,
      stepOf: () => Promise<Step | null> | Step | null
    ) {
      commands.addCommand(id, {
        label,
        execute: async () => {
          sidebar.reveal(section);
          await follow();
          const step = await stepOf();
          return step && run(step);
        }
      });
      palette?.addItem({ command: id, category: trans.__('Grader') });
    }

    addCommand(CommandIDs.draft, trans.__('Draft Rubric from This File'), () =>
      authoring.source ? { kind: 'init', path: authoring.source } : null
    );
    addCommand(CommandIDs.draftWithModel, trans.__('Draft Rubric with a Model'), () =>
      authoring.source ? { kind: 'init', path: authoring.source, withModel: true } : null
    );
    addCommand(CommandIDs.check, trans.__('Check Rubric'), () =>
      authoring.rubric ? { kind: 'check', path: authoring.rubric } : null
    );
    addCommand(CommandIDs.preview, trans.__('Preview Handout'), () =>
      authoring.rubric ? { kind: 'preview', path: authoring.rubric } : null
    );
    addCommand(CommandIDs.release, trans.__('Release Assignment…'), async () => {
      const path = authoring.rubric;
      if (!path) {
        return null;
      }
      const { value: folder } = await InputDialog.getText({
        title: trans.__('Release the assignment'),
        label: trans.__("The folder for the students' copy"),
        text: PathExt.join(PathExt.dirname(path), 'release'),
        okLabel: trans.__('Release')
      });
      return folder ? { kind: 'release', path, folder } : null;
    });

    authoring.changed.connect(() => section.update());
    section.shown.connect(() => void follow());
    shell.currentChanged?.connect(() => section.isVisible && void follow());
    documents.services.contents.fileChanged.connect((_, { newValue }) => {
      if (section.isVisible && newValue?.path === authoring.rubric) {
        void follow();
      }
    });
    sidebar.addSection(section, 300);
  }
};
