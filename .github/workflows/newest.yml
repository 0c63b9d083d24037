# Tells of a dependency's release that would break lrmc, before the bounds in pyproject.toml let it in.
name: Newest dependencies

on:
  schedule:
    - cron: "0 6 * * 2"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    container: python:3.14-bookworm
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update -qq && apt-get install -y -qq chromium chromium-driver
      - run: make newest
