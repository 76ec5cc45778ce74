import { expect } from '@jupyterlab/galata';
import type { Page } from '@playwright/test';

import { pickFromMenu, viewOf } from './class';
import { expectAccessible, notebookOf, open, panelOf, RUBRIC, test, upload } from './course';

const SOLUTION = [
  '## Question 1\nWrite `largest(values)`, which returns the largest number of a list.',
  'def largest(values):\n    return sorted(values)[-1]\n\nlargest([4, 9, 2])',
  '## Question 2\nWrite `fever(f)`, which says whether a temperature is a fever.',
  'def fever(f):\n    return f >= 100\n\nfever(103), fever(97)'
];

const openFile = (page: Page, path: string) =>
  page.evaluate(async path => {
    await window.jupyterapp.commands.execute('docmanager:open', { path });
  }, path);

test('drafts, corrects, checks, previews and releases', async ({ page, tmpPath }, info) => {
  const folder = `${tmpPath}/week2`;
  await upload(page.request, `${tmpPath}/rubric.yaml`, RUBRIC);
  await upload(page.request, folder);
  await open(page, folder, { 'solution.ipynb': notebookOf(SOLUTION) });
  await page.sidebar.openTab('notebook-grader');
  const panel = panelOf(page);
  const press = (name: string) => panel.getByRole('button', { name, exact: true }).click();
  const editor = page.locator('.jp-FileEditor');
  const look = async (name: string) => {
    await expectAccessible(page);
    await page.screenshot({ path: info.outputPath(`${name}.png`) });
  };
  await panel.getByText('Grade notebook', { exact: true }).click();
  await panel.getByText('Prepare an assignment').click();

  await press('Draft rubric');
  await expect(panel).toContainText('Questions: 2, worth 20 points');
  await look('drafted');
  await press('Draft again with a model');
  await expect(panel).toContainText('No model is set up. For Gemini');
  await panel.locator('summary', { hasText: 'Question 2' }).click();
  await panel.getByRole('textbox', { name: 'Points' }).fill('4');
  await page.keyboard.press('Enter');
  await expect(panel).toContainText('4 points');

  await press('Check');
  await expect(panel).toContainText('The solution earns 14 of 14 points.');
  await expect(panel).toContainText('The solution compares with 100');
  await look('checked');

  // An edit here keeps what is typed in the rubric's editor, and the file's comments.
  await press(`${folder}/rubric.yaml`);
  await editor.locator('.cm-line').first().click();
  await page.keyboard.press('Control+Home');
  await page.keyboard.type('# Mine\n');
  await panel.getByRole('checkbox', { name: 'Hide this test from students' }).check();
  await expect(editor).toContainText('hidden: true');
  await panel.locator('summary', { hasText: /\d cases/ }).click();
  await panel.getByRole('checkbox', { name: 'fever(103) → True' }).uncheck();
  await expect(editor).toContainText('skip: ["fever(103)"]');
  await expect(editor).toContainText('# Mine# Drafted from solution.ipynb');
  await look('edited');

  await openFile(page, `${folder}/solution.ipynb`);
  await press('Preview');
  await expect(page.locator('.jp-Notebook:visible')).toHaveCount(2);
  const handout = page.locator('.jp-Notebook:visible').last();
  await expect(handout).toContainText('def largest(values):');
  await expect(handout).not.toContainText('sorted');
  await look('preview');

  for (const outcome of [`${folder}/release/assignment.ipynb`, 'release is not empty']) {
    await press('Release…');
    await page.getByRole('dialog').getByRole('button', { name: 'Release' }).click();
    await expect(panel).toContainText(outcome);
  }
  await openFile(page, `${folder}/release/assignment.ipynb`);
  await expect(panel).not.toContainText('Replace it');
  await panel.getByText('Grade notebook', { exact: true }).click();
  await expect(panel).toContainText(`Rubric: ${folder}/release/rubric.yaml`);
});

test("accepts a student's answer, and grades the class again", async ({ page, tmpPath }, info) => {
  const work = (answer: string) => notebookOf(['## Question 1\nWrite `half(n)`.', answer]);
  const rubric = `solution: solution.ipynb
questions:
  - {id: 1, points: 4, tests: [{type: matches_solution, examples: half(5), count: 8}]}
`;
  await upload(page.request, `${tmpPath}/class`);
  for (const [name, text] of Object.entries({
    'solution.ipynb': work('def half(n):\n    return n / 2'),
    'rubric.yaml': rubric,
    'class/ada.ipynb': work('def half(n):\n    return n // 2'),
    'class/alan.ipynb': work('def half(n):\n    return divmod(n, 2)[0]')
  })) {
    await upload(page.request, `${tmpPath}/${name}`, text);
  }
  await page.evaluate(async path => {
    await window.jupyterapp.commands.execute('filebrowser:go-to-path', { path });
    await window.jupyterapp.commands.execute('filebrowser:refresh');
  }, tmpPath);
  await pickFromMenu(page, 'class', 'Grade as a Class…');
  await panelOf(page).getByRole('button', { name: 'Grade class' }).click();
  const view = viewOf(page);
  await expect(view.getByRole('button', { name: 'Grade again' })).toBeVisible();
  const row = (name: string) => view.locator('[role="rowgroup"] [role="row"]', { hasText: name });
  await row('ada').getByRole('gridcell').last().click();
  await page.screenshot({ path: info.outputPath('accept.png') });
  const accept = view.getByRole('button', { name: 'Accept this answer too' });
  await accept.click();
  await expect(view).toContainText('4 / 4');
  await view.getByRole('button', { name: 'Back' }).click();
  await expect(row('alan')).toContainText(/alan\s*4/);
});
