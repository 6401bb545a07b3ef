- id: segue
  name: segue lint
  description: Reports sentences that a reader will trip on.
  entry: segue lint --force-exclude
  language: python
  files: \.(md|markdown|mdx|qmd|[Rr]md|rst|tex|adoc|org|typ|ipynb)$
  require_serial: true  # one process holds the model, and uses every core
