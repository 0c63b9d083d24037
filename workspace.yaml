load_from:
  - python_module: lrmc_assets.definitions
