export const CommandIDs = {
  draft: 'notebook-grader:draft-rubric',
  draftWithModel: 'notebook-grader:draft-rubric-with-model',
  check: 'notebook-grader:check-rubric',
  preview: 'notebook-grader:preview-handout',
  release: 'notebook-grader:release-assignment'
} as const;
