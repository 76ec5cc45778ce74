import { ILayoutRestorer, type JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ITranslator } from '@jupyterlab/translation';
import { SidePanel } from '@jupyterlab/ui-components';
import { MessageLoop } from '@lumino/messaging';
import { type AccordionPanel, Widget } from '@lumino/widgets';

import { graderIcon } from '../icons';
import { IGraderPanel } from '../tokens';
import { loadBundle } from '../translation';

export const panelPlugin: JupyterFrontEndPlugin<IGraderPanel> = {
  id: 'notebook-grader:panel',
  description: "The grader's sidebar.",
  autoStart: true,
  provides: IGraderPanel,
  optional: [ITranslator, ILayoutRestorer],
  activate: (app, translator: ITranslator | null, restorer: ILayoutRestorer | null) => {
    const trans = loadBundle(translator);
    const panel = new SidePanel({ translator: translator ?? undefined });
    panel.id = 'notebook-grader';
    panel.addClass('jp-grader-Panel');
    panel.title.icon = graderIcon;
    panel.title.caption = trans.__('Grader');
    app.shell.add(panel, 'right', { rank: 50 });
    restorer?.add(panel, panel.id);

    const accordion = panel.content as AccordionPanel;
    // A section that was collapsed before it was ever laid out would open with no height.
    accordion.expansionToggled.connect(() => {
      MessageLoop.sendMessage(accordion, Widget.Msg.FitRequest);
      accordion.setRelativeSizes(panel.widgets.map(section => (section.isHidden ? 0 : 1)));
    });

    const ranks: number[] = [];
    return {
      node: panel.node,
      addSection(section, rank) {
        panel.insertWidget(ranks.filter(other => other <= rank).length, section);
        ranks.push(rank);
        // Most users need only the first section, and the whole height for it.
        panel.widgets.forEach((_, index) =>
          index === 0 ? accordion.expand(index) : accordion.collapse(index)
        );
      },
      reveal(section) {
        // Notebook 7 closes a side panel that is activated while it is open.
        if (!panel.isVisible) {
          app.shell.activateById(panel.id);
        }
        accordion.expand(panel.widgets.indexOf(section));
      }
    };
  }
};
