import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { type Browser, expect, type Page, test } from '@playwright/test';

import { viewOf } from './class';
import { card, expectAccessible, panelOf } from './course';

const CONFIG = join(__dirname, '../../examples/hub/jupyterhub_config.py');
const COURSE = join(__dirname, '../../tests/fixtures/course');
const PASSWORD = 'for-this-test-only';
const FARE = 'def fare(minutes, member): return 0 if member else 2';

let folder: string;
let address: string;
let hub: ChildProcess;

test.beforeAll(async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  address = `http://127.0.0.1:${port}`;
  folder = mkdtempSync(join(tmpdir(), 'example-hub-'));
  // In place of the example course, which has no hidden test.
  for (const name of ['rubric.yaml', 'solution.ipynb', 'data']) {
    cpSync(join(COURSE, name), join(folder, 'home/tess/homework1', name), { recursive: true });
  }
  // A developer's own key must never be spent by a test.
  const kept = Object.entries(process.env).filter(([name]) => !/^(GEMINI|GOOGLE)_/.test(name));
  const own = { HUB_FOLDER: folder, HUB_PORT: String(port), HUB_PASSWORD: PASSWORD };
  hub = spawn('jupyterhub', ['-f', CONFIG], {
    env: { ...Object.fromEntries(kept), ...own },
    stdio: ['ignore', 'ignore', process.env.DEBUG ? 'inherit' : 'ignore']
  });
  const health = () =>
    fetch(`${address}/services/notebook-grader/health`)
      .then(reply => reply.text())
      .catch(() => '');
  await expect.poll(health, { timeout: 150_000 }).toContain('"ok"');
});

test.afterAll(async ({ browser }) => {
  await Promise.all(browser.contexts().map(context => context.close()));
  if (hub.kill('SIGINT')) {
    await once(hub, 'exit');
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  // The proxy ends with the hub, so that the hub can be started again.
  await expect
    .poll(() =>
      fetch(address).then(
        () => true,
        () => false
      )
    )
    .toBe(false);
});

async function signIn(browser: Browser, user: string, path: string): Promise<Page> {
  const page = await (await browser.newContext()).newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}/hub/login?next=/hub/user-redirect/lab${path}`);
  await page.getByLabel('Username').fill(user);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.locator(path ? '.jp-FileEditor' : '.jp-Launcher').waitFor({ timeout: 150_000 });
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
  await toggleSidebar(page);
  return page;
}

const toggleSidebar = (page: Page) => page.locator('[data-id="notebook-grader"]').click();

const press = (page: Page, name: string) =>
  panelOf(page).getByRole('button', { name, exact: true }).click();

const answerDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

/** The sidebar asks again whenever it is opened. */
async function lookAgain(page: Page): Promise<void> {
  await toggleSidebar(page);
  await toggleSidebar(page);
}

test('publishes, fetches, checks, submits, marks and releases', async ({ browser }, info) => {
  test.slow();
  const [tess, ada] = await Promise.all([
    signIn(browser, 'tess', '/tree/homework1/rubric.yaml'),
    signIn(browser, 'ada', '')
  ]);
  const shoot = (page: Page, name: string) => page.screenshot({ path: info.outputPath(name) });
  await expect(panelOf(ada)).toContainText('Nothing is published yet.');

  await press(tess, 'Publish…');
  await expect(panelOf(tess).getByLabel('Name', { exact: true })).toHaveValue('homework1');
  await panelOf(tess).getByLabel('Due').fill('2020-01-15T23:59');
  await panelOf(tess).getByLabel('Late penalty').fill('10');
  await expectAccessible(tess);
  await shoot(tess, 'publish.png');
  await press(tess, 'Publish');
  await expect(panelOf(tess)).toContainText('Published homework1 in intro.');
  await press(tess, 'Show to students');
  await press(tess, 'Students');
  await expect(panelOf(tess)).toContainText('Missing: ada, ben.');
  await panelOf(tess).getByRole('combobox', { name: 'Student' }).selectOption('ben');
  await panelOf(tess).getByLabel('Until').fill('2099-01-20T12:00');
  await press(tess, 'Grant extension');
  await expect(panelOf(tess)).toContainText('ben Jan 20, 2099');
  await press(tess, 'Class');
  const view = viewOf(tess);
  await expect(view).toContainText('No submissions yet');

  await lookAgain(ada);
  await press(ada, 'Fetch');
  const answer = ada.locator('.jp-CodeCell .cm-content', { hasText: 'def fare' });
  await answer.fill(FARE);
  await press(ada, 'Check');
  const third = card(ada, 3);
  await expect(third).toContainText('5–7.5 / 10');
  await expect(panelOf(ada).locator('.jp-grader-Fixes li').first()).toHaveText(/^−10Question/);
  await expect(panelOf(ada)).toContainText('19 of 20 checks');
  await expectAccessible(ada);
  await shoot(ada, 'check.png');
  await expect(panelOf(ada)).toContainText('The course also runs hidden tests');
  await expect(panelOf(ada)).toContainText('Late work loses 10% at once.');

  await answer.fill('def fare(minutes, member):\n    return None');
  await third.getByRole('button', { name: 'Check again' }).click();
  await expect(third).toContainText('was 5–7.5');
  await expect(card(ada, 1)).toBeVisible();
  await expect(panelOf(ada)).toContainText('18 of 20 checks');
  await shoot(ada, 'one-question.png');
  await answer.fill(FARE);
  const fourth = ada.locator('.jp-CodeCell .cm-content', { hasText: 'def longest' });
  await fourth.fill('def longest(times, k): return times[:k]');

  // A check that never ends holds nothing up.
  let resume = () => undefined as void;
  const held = new Promise<void>(resolve => (resume = resolve));
  await ada.route(/\/check\?/, async route => {
    await (route.request().method() === 'GET' && held);
    await route.continue();
  });
  await press(ada, 'Check');
  await panelOf(ada).getByRole('button', { name: 'Cancel the check' }).waitFor();
  await panelOf(ada).getByRole('button', { name: 'Submit', exact: true }).dblclick();
  await expect(ada.getByRole('dialog')).toContainText('It is late, which costs 10%');
  await answerDialog(ada, 'Submit');
  await expect(
    panelOf(ada).getByRole('status').filter({ hasText: 'Submitted late' })
  ).toBeVisible();
  await expect(panelOf(ada)).toContainText('1 submission');
  await press(ada, 'Cancel the check');
  resume();
  await expect(panelOf(ada)).not.toContainText('Checking…');
  await expect(panelOf(ada).locator('.jp-grader-Receipt')).toContainText(/SHA-256 [0-9a-f]{64}/);
  await shoot(ada, 'receipt.png');

  await view.getByRole('button', { name: /^ada, Question 4/ }).click();
  await view.getByRole('button', { name: 'Accept this answer too…' }).click();
  await tess.getByRole('dialog').getByText('homework1', { exact: true }).dblclick();
  await tess.getByRole('dialog').getByText('rubric.yaml').click();
  await answerDialog(tess, 'Select');
  await expect(view).toContainText('Question 4 now accepts that answer too.');
  await shoot(tess, 'accepted.png');
  await view.getByRole('button', { name: 'Back' }).click();

  await view.getByRole('button', { name: /^ada, Question 3: 5\b/ }).click();
  await expect(view).toContainText('fare(31, True)');
  await view.getByLabel('Points', { exact: true }).fill('6');
  await view.getByLabel('Comment', { exact: true }).fill('Longer rides cost more.');
  const saved = tess.waitForResponse(/\/mark\b/);
  await view.getByRole('button', { name: 'Save', exact: true }).click();
  await saved;
  await view.getByRole('button', { name: 'Attempts and files' }).click();
  await answerDialog(tess, 'Show');
  await expect(tess.getByRole('dialog').locator('pre')).toContainText(FARE);
  await shoot(tess, 'attempts.png');
  await answerDialog(tess, 'Close');
  await view.getByRole('button', { name: 'Release grades' }).click();
  await expect(tess.getByRole('dialog')).toContainText('1 student has not submitted.');
  await answerDialog(tess, 'Release');
  await expect(panelOf(tess)).toContainText('Withdraw grades');
  await expect(panelOf(tess)).toContainText('Missing: ben.');
  await expectAccessible(tess);
  await shoot(tess, 'staff.png');

  await lookAgain(ada);
  await press(ada, 'See grade');
  await expect(third).toContainText('6 / 10');
  await expect(third).toContainText('Longer rides cost more.');
  await expect(panelOf(ada).getByRole('button', { name: 'Submit', exact: true })).toBeHidden();

  await press(ada, 'Ask for a regrade…');
  await panelOf(ada).getByRole('combobox', { name: 'Question' }).selectOption('3');
  await panelOf(ada).getByLabel('What should be looked at').fill('<b>Members</b> ride free.');
  await expectAccessible(ada);
  await shoot(ada, 'grade.png');
  await press(ada, 'Send');
  await expect(third).toContainText('No reply yet.');
  await expect(view).toContainText('<b>Members</b> ride free.');
  await shoot(tess, 'request.png');
  await view.getByLabel('Points', { exact: true }).fill('7');
  await view.getByLabel('Reply').fill('So they do.');
  const replied = tess.waitForResponse(/\/mark\b/);
  await view.getByRole('button', { name: 'Save', exact: true }).click();
  await replied;
  await lookAgain(ada);
  await expect(third).toContainText('7 / 10');
  await expect(third).toContainText('So they do.');
  await shoot(ada, 'reply.png');

  await press(tess, 'Withdraw grades');
  await answerDialog(tess, 'Withdraw');
  await expect(panelOf(tess)).toContainText('Reopen for all');
  await lookAgain(ada);
  await expect(panelOf(ada)).toContainText('Staff have withdrawn the grades for now.');
  await expect(panelOf(ada).getByRole('button', { name: 'Submit', exact: true })).toBeHidden();
});
