# Build with: python docs/build.py
site_name: rcppml_py
docs_dir: build/docs
site_dir: site
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_source: false
            show_if_no_docstring: false
            separate_signature: true
            show_signature_annotations: true
            inherited_members: true
            members_order: source
            filters: ["!^_"]
            docstring_options:
              warn_unknown_params: false
              warn_missing_types: false
