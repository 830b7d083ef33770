name: Newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - name: Install without the pins
        run: |
          sed -e 's/^jupyter-book==.*/jupyter-book<2/' -e 's/==.*//' requirements.txt > unpinned.txt
          python -m pip install -r unpinned.txt
      - run: python -m pytest -n auto
      - run: jupyter-book build . --warningiserror --keep-going
