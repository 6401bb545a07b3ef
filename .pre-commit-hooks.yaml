- id: segue
  name: segue lint
  description: Reports sentences that a reader will trip on.
  entry: segue lint --force-exclude
  language: python
  files: \.(md|markdown|mdx|rst|tex)$
  require_serial: true  # one process holds the model, and uses every core
