import { Dialog, showDialog } from '@jupyterlab/apputils';
import type { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import type { TranslationBundle } from '@jupyterlab/translation';
import { ReactWidget } from '@jupyterlab/ui-components';
import type { Message } from '@lumino/messaging';
import React from 'react';

import type { GraderClient } from '../api/client';
import type { MarkChange } from '../api/schema';
import { graderIcon } from '../icons';
import type { ClassActions } from '../tokens';
import { TransContext } from '../translation';
import { ActionButton } from '../widgets/controls';
import { LanguagesContext } from './cells';
import { Marker } from './marker';
import { ClassModel } from './model';
import type { IPlace } from './session';
import { ClassView } from './view';

interface IClassWidgetOptions {
  client: GraderClient;
  trans: TranslationBundle;
  languages: IEditorLanguageRegistry | null;
  actions: ReadonlyMap<string, ClassActions>;
  execute: (command: string) => void;
  /** It covers the page, since the application has no tabs to put it in. */
  covers: boolean;
}

export class ClassWidget extends ReactWidget {
  readonly model: ClassModel;
  marker: Marker | null = null;
  private opener: Element | null = null;

  constructor(
    id: string,
    private readonly options: IClassWidgetOptions
  ) {
    super();
    this.id = `notebook-grader-class-${id}`;
    this.addClass('jp-grader-Class');
    this.addClass('jp-grader-Section');
    this.toggleClass('jp-mod-covers', options.covers);
    this.node.tabIndex = -1;
    this.title.icon = graderIcon;
    this.title.closable = true;
    this.title.label = options.trans.__('Class');
    this.model = new ClassModel(id, options.client, () => this.isVisible);
    this.model.changed.connect(() => (this.title.label = this.model.title || this.title.label));
    const session = this.model.session.get();
    if (session) {
      this.setMarker(new Marker(this.model, session));
    }
  }

  async move(step: number): Promise<void> {
    const { marker } = this;
    if (marker?.trail[marker.index + step] && (await this.mayLeave())) {
      marker.moveTo(marker.index + step);
    }
  }

  /** After the last answer, it goes back to the list. */
  async saveAndAdvance(more?: Partial<MarkChange>): Promise<void> {
    if (await this.marker?.saveAndAdvance(more)) {
      await this.leaveMarking();
    }
  }

  async leaveMarking(): Promise<void> {
    if ((await this.mayLeave()) && (await this.marker?.mayEnd()) !== false) {
      this.marker?.dispose();
      this.setMarker(null);
      requestAnimationFrame(() => requestAnimationFrame(() => this.returnFocus()));
    }
  }

  dispose(): void {
    this.marker?.dispose();
    this.model.dispose();
    super.dispose();
  }

  protected render(): React.ReactElement {
    const { model, marker } = this;
    const { trans, languages, actions, execute, covers } = this.options;
    const more = () => (
      <>
        {actions.get(model.kind)?.({
          id: model.id,
          rows: model.rows,
          student: marker?.student ?? null,
          marking: marker?.marking ?? null,
          refresh: () => model.refresh()
        })}
        {covers && <ActionButton onClick={() => this.close()}>{trans.__('Close')}</ActionButton>}
      </>
    );
    return (
      <TransContext.Provider value={trans}>
        <LanguagesContext.Provider value={languages}>
          <ClassView
            model={model}
            marker={marker}
            onOpen={(trail, index) => this.mark(trail, index)}
            execute={command => {
              // Commands go to the view that has the focus, and Safari gives a pressed button none.
              this.activateNow();
              execute(command);
            }}
            actions={more}
          />
        </LanguagesContext.Provider>
      </TransContext.Provider>
    );
  }

  protected onActivateRequest(): void {
    this.activateNow();
  }

  protected onAfterShow(message: Message): void {
    super.onAfterShow(message);
    void this.model.refresh();
  }

  protected onCloseRequest(): void {
    void this.mayLeave().then(may => may && this.dispose());
  }

  private activateNow(): void {
    if (!this.node.contains(document.activeElement)) {
      this.node.focus();
    }
  }

  private mark(trail: readonly IPlace[], index: number): void {
    this.opener = document.activeElement;
    this.marker?.dispose();
    this.setMarker(new Marker(this.model, { trail, index, drafts: {} }));
  }

  private setMarker(marker: Marker | null): void {
    this.marker = marker;
    let [student, marking] = [marker?.student, marker?.marking];
    // The header's actions depend on what is being marked.
    marker?.changed.connect(() => {
      if (student !== marker.student || marking !== marker.marking) {
        ({ student, marking } = marker);
        this.update();
      }
    });
    this.update();
  }

  private returnFocus(): void {
    const { opener, node } = this;
    const target = node.contains(opener) ? opener : node.querySelector('[aria-selected="true"]');
    (target as HTMLElement | null)?.focus();
  }

  private async mayLeave(): Promise<boolean> {
    const { marker } = this;
    const { trans } = this.options;
    if (!marker?.isDirty || marker.isSaving) {
      return !marker?.isSaving;
    }
    const { button } = await showDialog({
      title: trans.__('This mark is not saved'),
      buttons: [
        Dialog.cancelButton(),
        Dialog.warnButton({ label: trans.__('Discard'), actions: ['discard'] }),
        Dialog.okButton({ label: trans.__('Save') })
      ]
    });
    if (button.actions.includes('discard')) {
      marker.discard();
    }
    return button.accept && (!marker.isDirty || marker.save());
  }
}
