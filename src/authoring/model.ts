import { PathExt } from '@jupyterlab/coreutils';
import { Signal } from '@lumino/signaling';

import { type GraderClient, problemOf } from '../api/client';
import type {
  DescribedQuestion,
  EditRequest,
  Problem,
  Report,
  ShownCase,
  ShownCases
} from '../api/schema';

export type Step =
  | { kind: 'init'; path: string; withModel?: boolean; overwrite?: boolean }
  | { kind: 'check' | 'preview'; path: string; overwrite?: boolean }
  | { kind: 'release'; path: string; folder: string; overwrite?: boolean };

/** What a step came to. With neither a report nor a problem, it was stopped. */
export interface IStepOutcome {
  step: Step;
  report: Report | null;
  problem: Problem | null;
}

export type Edit = Omit<EditRequest, 'path'>;

/** Keeps an open editor of the rubric and its file in step. */
export interface IRubricEditor {
  save(path: string): Promise<void>;
  reload(path: string): Promise<void>;
}

const SOURCE = /\.(ipynb|pdf|md|txt)$/i;
const RUBRIC = /\.(ya?ml|json)$/i;

const rubricBeside = (path: string) => PathExt.join(PathExt.dirname(path), 'rubric.yaml');

/** The file itself, the rubric beside it, where a draft goes, or the one that it is graded against. */
export async function rubricFor(client: GraderClient, path: string | null): Promise<string | null> {
  if (path === null || !SOURCE.test(path)) {
    return path !== null && RUBRIC.test(path) ? path : null;
  }
  const find = async (rubric?: string) => {
    const query = { path, rubric };
    const found = await client.send(api => api.GET('/rubric', { params: { query } }));
    return found.rubric?.path ?? null;
  };
  const beside = rubricBeside(path);
  return find(beside).catch((error: unknown) =>
    problemOf(error).reason === 'rubric' ? beside : find().catch(() => null)
  );
}

/** The state of drafting, editing, checking and releasing, which follows the open file. */
export class Authoring {
  readonly changed = new Signal<this, void>(this);
  /** The open file, if a rubric can be drafted from it. */
  source: string | null = null;
  rubric: string | null = null;
  questions: readonly DescribedQuestion[] = [];
  /** Why the rubric cannot be read, or why the last edit was refused. */
  rubricProblem: Problem | null = null;
  /** The rubric has been edited here since it was checked. */
  isEdited = false;

  private last: IStepOutcome | null = null;
  private checked: { path: string; report: Report } | null = null;
  private running: AbortController | null = null;
  private unconfined = false;
  private lookups = 0;
  /** Each edit reads the rubric's file and writes it again, so they take turns. */
  private edits: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: GraderClient,
    private readonly editor: IRubricEditor
  ) {}

  get isRunning(): boolean {
    return this.running !== null;
  }

  /** That of the last step, as long as its file is the one in view. */
  get outcome(): IStepOutcome | null {
    if (!this.last) {
      return null;
    }
    const { kind, path } = this.last.step;
    const drafted = this.source ? this.source === path : this.rubric === rubricBeside(path);
    return (kind === 'init' ? drafted : this.rubric === path) ? this.last : null;
  }

  /** What the last check of this rubric measured. */
  get measures(): Report | null {
    return this.checked?.path === this.rubric ? this.checked.report : null;
  }

  async follow(path: string | null): Promise<void> {
    const lookup = ++this.lookups;
    const source = path !== null && SOURCE.test(path) ? path : null;
    const rubric = await rubricFor(this.client, path);
    const described = await this.describe(rubric);
    if (lookup === this.lookups) {
      [this.source, this.rubric] = [source, rubric];
      [this.questions, this.rubricProblem] = described;
      this.changed.emit();
    }
  }

  /** Resolves with the report, if the step came to one. */
  async run(step: Step): Promise<Report | null> {
    if (this.running) {
      return null;
    }
    const { signal } = (this.running = new AbortController());
    const outcome: IStepOutcome = { step, report: null, problem: null };
    this.last = null;
    this.changed.emit();
    try {
      await this.edits;
      await this.editor.save(step.path);
      const { id } = await this.start(step);
      const job = await this.client.follow(id, () => undefined, signal);
      [outcome.report, outcome.problem] = [job.authored, job.error];
    } catch (error) {
      outcome.problem = problemOf(error);
    }
    if (outcome.report && (step.kind === 'check' || step.kind === 'init')) {
      this.checked = step.kind === 'check' ? { path: step.path, report: outcome.report } : null;
      this.isEdited = false;
    }
    [this.last, this.running] = [outcome, null];
    this.changed.emit();
    return outcome.report;
  }

  async edit(edit: Edit): Promise<void> {
    await this.change(path =>
      this.client.send(api => api.POST('/authoring/edit', { body: { ...edit, path } }))
    );
  }

  async strike(test: ShownCases, shown: ShownCase): Promise<void> {
    const body = { test: test.id, case: shown.label, struck_out: !shown.struck_out };
    shown.struck_out = body.struck_out;
    this.changed.emit();
    const isDone = await this.change(path =>
      this.client.send(api => api.POST('/authoring/strike', { body: { ...body, path } }))
    );
    if (!isDone) {
      shown.struck_out = !body.struck_out;
      this.changed.emit();
    }
  }

  allowUnconfined(): void {
    this.unconfined = true;
  }

  cancel(): void {
    this.running?.abort();
  }

  /** The server changes the file, so what is typed in its editor is saved first. */
  private async change(send: (path: string) => Promise<unknown>): Promise<boolean> {
    const path = this.rubric;
    let refused: Problem | null = null;
    const apply = async (file: string) => {
      try {
        await this.editor.save(file);
        await send(file);
        await this.editor.reload(file);
        this.isEdited = true;
      } catch (error) {
        refused = problemOf(error);
      }
      const [questions, problem] = await this.describe(file);
      if (file === this.rubric) {
        [this.questions, this.rubricProblem] = [questions, refused ?? problem];
        this.changed.emit();
      }
    };
    if (path !== null) {
      await (this.edits = this.edits.then(() => apply(path)));
    }
    return refused === null;
  }

  private async describe(path: string | null): Promise<[DescribedQuestion[], Problem | null]> {
    if (path === null) {
      return [[], null];
    }
    return this.client
      .send(api => api.GET('/authoring/questions', { params: { query: { path } } }))
      .then(
        ({ questions }) => [questions, null],
        (error: unknown) => [[], problemOf(error)]
      );
  }

  private start(step: Step): Promise<{ id: string }> {
    const common = { path: step.path, unconfined: this.unconfined };
    const writing = { ...common, overwrite: step.overwrite ?? false };
    return this.client.send(api => {
      switch (step.kind) {
        case 'release':
          return api.POST('/authoring/release', { body: { ...writing, folder: step.folder } });
        case 'init':
          return api.POST('/authoring/init', { body: { ...writing, with_model: step.withModel } });
        default:
          return api.POST(`/authoring/${step.kind}`, { body: common });
      }
    });
  }
}
