load_from:
  - python_module:
      module_name: babelwatch.pipelines.definitions
      location_name: babelwatch
