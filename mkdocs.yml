site_name: jdebench
site_dir: build/site
strict: true
use_directory_urls: false
exclude_docs: hooks/
watch: [README.md, CHANGELOG.md]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # it would be loaded from another host
  navigation_depth: 2
extra_css: [site.css, highlight.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

hooks: [docs/hooks/added_files.py, docs/hooks/reference_tables.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            docstring_section_style: list
            docstring_options: {returns_multiple_items: false, returns_named_value: false}
            heading_level: 3
            members: false
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_heading: true
            show_source: false
            line_length: 90

nav:
  - Start here:
      - index.md
      - start.md
      - glossary.md
  - Compare methods:
      - studies.md
      - results.md
      - paper.md
      - sweeps.md
      - tuning.md
      - hydra.md
      - mlflow.md
      - replication.md
  - Scan your data:
      - scan.md
      - choosing-a-method.md
      - scan-files.md
      - scan-designs.md
      - error-rates.md
      - second-cohort.md
      - sample-size.md
  - Add a method:
      - your-own-method.md
      - contracts.md
      - checks.md
      - outside-programs.md
      - kernels.md
  - Methods and models:
      - correlation-methods.md
      - classifier-methods.md
      - network-methods.md
      - gene-methods.md
      - simulators.md
      - metrics.md
  - Reference:
      - commands.md
      - keys.md
      - parameters.md
      - api.md
      - measurements.md
      - papers.md
      - performance.md
      - platforms.md
      - architecture.md
      - changelog.md
