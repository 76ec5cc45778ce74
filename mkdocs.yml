# The manual as a site. scripts/manual gathers the pages, and builds it with Zensical.
site_name: notebook-grader
docs_dir: build/pages
theme:
  name: material
  # The system's fonts, so that a reader's browser asks no other server.
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: '(prefers-color-scheme: light)', scheme: default }
    - { media: '(prefers-color-scheme: dark)', scheme: slate }
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }
nav:
  - Home: README.md
  - Tutorial: docs/tutorial.md
  - The example course: examples/course/README.md
  - Students:
      - docs/students.md
  - Instructors:
      - docs/instructors.md
      - docs/judging.md
      - docs/rubric.md
      - docs/questions.md
      - docs/model.md
      - docs/hub-courses.md
      - docs/other-languages.md
      - docs/gradescope.md
      - docs/from-nbgrader.md
      - docs/from-otter.md
      - docs/from-criteria-json.md
  - TAs:
      - docs/tas.md
      - docs/lms.md
      - docs/gradebook.md
      - docs/similarity.md
  - Operators:
      - docs/operators.md
      - examples/hub/README.md
      - docs/cluster.md
      - docs/security.md
  - Reference:
      - docs/test-types.md
      - docs/rubric-keys.md
      - docs/rubric-formats.md
      - docs/handout.md
      - docs/functions.md
      - docs/programs.md
      - docs/standard-review.md
      - docs/gradebook-format.md
      - docs/lms-formats.md
      - docs/hub-reference.md
      - docs/confinement.md
      - docs/commands.md
      - docs/python.md
      - docs/rest-api.md
      - docs/routes.md
      - docs/figures.md
      - CHANGELOG.md
  - Maintainers:
      - docs/architecture.md
      - CONTRIBUTING.md
