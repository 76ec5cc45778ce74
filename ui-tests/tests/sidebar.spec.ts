import { expect } from '@jupyterlab/galata';

import type { Job } from '../../src/api/schema';
import {
  ANSWERS,
  card,
  expectAccessible,
  notebookOf,
  open,
  panelOf,
  pressToolbarGrade,
  RUBRIC,
  test,
  total,
  upload
} from './course';

const FILES = { 'homework.ipynb': notebookOf(ANSWERS), 'rubric.yaml': RUBRIC };
const selectedText = () => window.getSelection()?.toString().trim();

test('grades, explains, and jumps to the failing line', async ({ page, tmpPath }, info) => {
  await open(page, tmpPath, FILES);
  await pressToolbarGrade(page);
  const panel = panelOf(page);

  await expect(total(page)).toHaveText('12 / 15');
  await expect(panel).toContainText(`Rubric: ${tmpPath}/rubric.yaml`);
  await expect(card(page, 1)).toContainText('4 / 4');
  await expect(card(page, 2)).toContainText('mean([])');
  await expect(card(page, 2)).toContainText('ZeroDivisionError');
  await expect(card(page, 3)).toContainText('1900 is a leap year');
  await expect(panel.locator('.jp-grader-Fixes li')).toHaveText([/−2Question 2/, /−1Question 3/]);
  await expect(panel).toContainText('No model was used.');

  await panel.getByText('Score tree').click();
  const branch = panel.locator('.jp-grader-Tree summary', { hasText: 'Question 2' });
  await expect(branch).toHaveText(/4 \/ 6weight 40$/);
  await branch.click();
  await expect(branch.locator('..').locator('details summary')).toHaveText([
    /2 \/ 2weight 33.33$/,
    /2 \/ 2weight 33.33$/,
    /0 \/ 2weight 33.33$/
  ]);

  await card(page, 2).getByText('mean([])', { exact: true }).last().click();
  await expect.poll(() => page.evaluate(selectedText)).toBe('return total / len(values)');

  const body = panel.locator('.jp-grader-Body').first();
  await body.evaluate(node => node.scrollTo(0, 0));
  for (const theme of ['Light', 'Dark']) {
    await page.theme.setTheme(`JupyterLab ${theme}`);
    await expectAccessible(page);
    await page.screenshot({ path: info.outputPath(`${theme.toLowerCase()}.png`) });
  }
  expect(await body.evaluate(node => node.scrollWidth - node.clientWidth)).toBe(0);
});

test('grades unsaved edits by keyboard, and follows cells that move', async ({ page, tmpPath }) => {
  await open(page, tmpPath, FILES);
  await page.sidebar.openTab('notebook-grader');
  const panel = panelOf(page);
  await expect(panel).toContainText('Not graded yet');
  await expectAccessible(page);
  const grade = panel.getByRole('button', { name: 'Grade', exact: true });
  await grade.press('Enter');
  await expect(total(page)).toHaveText('12 / 15');
  await expect(grade).toBeFocused();

  await page.notebook.selectCells(0);
  await page.evaluate(() => window.jupyterapp.commands.execute('notebook:insert-cell-above'));
  await card(page, 2).getByRole('button', { name: 'Cell 4, line 3' }).press('Enter');
  await expect.poll(() => page.evaluate(selectedText)).toBe('return total / len(values)');
  await expect(panel).not.toContainText('out of date');

  await page.keyboard.insertText('    return total / (len(values) or 1)');
  await expect(panel).toContainText('This result is out of date');
  await expect(card(page, 2)).toContainText('edited');
  await expect(card(page, 3)).not.toContainText('edited');

  await grade.press('Enter');
  await expect(total(page)).toHaveText('14 / 15');
  await expect(panel).not.toContainText('out of date');
});

test('shows questions as they finish, and cancels', async ({ page, tmpPath }) => {
  const endless = notebookOf([...ANSWERS.slice(0, -1), 'while True:\n    pass']);
  await open(page, tmpPath, { ...FILES, 'homework.ipynb': endless });
  await pressToolbarGrade(page);
  const panel = panelOf(page);
  await expect(panel).toContainText('2 of 3 questions done');
  await expect(card(page, 1)).toContainText('4 / 4');
  await expect(total(page)).toBeHidden();
  await expectAccessible(page);
  await panel.getByRole('button', { name: 'Cancel' }).click();
  await expect(panel).toContainText('Grading was cancelled');
  await expect(total(page)).toBeHidden();
});

test('pins a cell to a question', async ({ page, tmpPath }) => {
  const misplaced = notebookOf([...ANSWERS, 'scale = 5 / 9']);
  await open(page, tmpPath, { ...FILES, 'homework.ipynb': misplaced });
  await page.sidebar.openTab('notebook-grader');
  await page.notebook.selectCells(6);
  await panelOf(page).getByLabel('Cell 7 answers:').selectOption('Question 2');
  await pressToolbarGrade(page);
  await expect(card(page, 2).getByRole('button', { name: 'Cell 7' })).toBeVisible();
});

test('asks which rubric, and explains a bad one', async ({ page, tmpPath }) => {
  await upload(page.request, `${tmpPath}/mine`);
  await open(page, tmpPath, {
    'mine/homework.ipynb': notebookOf(ANSWERS),
    'mine/rubric.yaml': RUBRIC,
    'rubric.yaml': RUBRIC.replace('points: 4', 'points: 9'),
    'broken.yaml': RUBRIC.replace('points: 4', 'points: four')
  });
  await pressToolbarGrade(page);
  const panel = panelOf(page);
  await expect(panel).toContainText('Which rubric?');
  await expectAccessible(page);
  await panel.getByRole('button', { name: `${tmpPath}/rubric.yaml` }).click();
  await expect(total(page)).toHaveText('17 / 20');

  await panel.getByRole('button', { name: 'Choose rubric…' }).click();
  const file = page.getByRole('dialog').getByText('broken.yaml');
  await file.waitFor();
  await page.getByRole('dialog').getByRole('button', { name: 'Select' }).press('Tab');
  await expect(page.locator('.jp-Dialog .jp-DirListing-content :focus')).toBeVisible();
  await file.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Select' }).click();
  await expect(panel.getByRole('alert')).toContainText(/cannot be used.*broken.yaml:5/);
  await expect(panel).toContainText('This result is out of date');
  await expectAccessible(page);

  await page.evaluate(
    ([path, content]) =>
      window.jupyterapp.serviceManager.contents.save(path, {
        type: 'file',
        format: 'text',
        content
      }),
    [`${tmpPath}/broken.yaml`, RUBRIC] as const
  );
  await expect(panel.getByRole('alert')).toBeHidden();
});

test('with no rubric and no model, points are pending', async ({ page, tmpPath }, info) => {
  await page.sidebar.openTab('notebook-grader');
  const panel = panelOf(page);
  await expect(panel).toContainText('No notebook is open');
  const prompt = '## Question 4\nGreet.';
  const answers = [...ANSWERS, prompt, 'int("<img src=x><b>bold</b>")'];
  await open(page, tmpPath, { 'homework.ipynb': notebookOf(answers) });
  await expect(panel).toContainText('Rubric: none');
  await pressToolbarGrade(page);
  await expect(panel).toContainText(/points are pending/);
  await expect(card(page, 1)).toContainText('0–9 / 10');
  await expect(card(page, 4)).toContainText('1 major error');
  await expect(card(page, 4)).toContainText('<img src=x><b>bold</b>');
  await expect(panel.locator('img, b')).toHaveCount(0);
  await expectAccessible(page);
  await page.screenshot({ path: info.outputPath('pending.png') });
});

test('asks before running unconfined, and shows retries, the prompt and the reply', async ({
  page,
  tmpPath
}) => {
  // This server can confine code and has no model, so its real replies are edited on their way.
  const consents: unknown[] = [];
  let modelHangs = true;
  await page.route(/notebook-grader\/jobs(\?|$)/, route => {
    consents.push((route.request().postDataJSON() as { unconfined: boolean }).unconfined);
    return route.continue();
  });
  await page.route(/notebook-grader\/jobs\/\w+/, async route => {
    const job = (await (await route.fetch()).json()) as Job;
    if (consents.length === 1) {
      const error = { message: 'Landlock is missing.', reason: 'confinement', candidates: [] };
      return route.fulfill({ json: { ...job, state: 'error', results: [], error } });
    }
    if (modelHangs) {
      const retry = 'It did not answer. Trying again: attempt 2 of 4.';
      return route.fulfill({ json: { ...job, state: 'running', retry } });
    }
    const transcripts = [{ questions: ['2'], prompt: 'The <prompt>', reply: '{"reply": 1}' }];
    const usage = {
      model: 'a-model',
      requests: 1,
      input_tokens: 900,
      output_tokens: 80,
      cost_usd: null
    };
    const results = job.results.map(result => ({ ...result, transcripts, usage }));
    return route.fulfill({ json: { ...job, results } });
  });
  await open(page, tmpPath, FILES);
  await pressToolbarGrade(page);
  const panel = panelOf(page);
  await expect(panel).toContainText('Landlock is missing.');
  await panel.getByRole('button', { name: 'Run it unconfined' }).click();
  await expect(total(page)).toHaveText('12 / 15');
  await expect(panel).toContainText(/Waiting for the model.*attempt 2 of 4/);
  modelHangs = false;
  await expect(panel).toContainText('a-model · 1 request · 900 tokens in, 80 out · cost unknown');
  expect(consents).toEqual([false, true]);

  await expect(card(page, 3)).not.toContainText('Prompt and reply');
  await card(page, 2).getByRole('button', { name: 'Prompt and reply' }).click();
  await expect(page.getByLabel('Sent to the model')).toHaveValue('The <prompt>');
  await expect(page.getByLabel('Its reply')).toHaveValue('{"reply": 1}');
});
