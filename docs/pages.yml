# Refreshes the ratings and publishes the site to GitHub Pages. Copy it to .github/workflows/ in your fork.
name: Publish the site

on:
  schedule:
    - cron: "0 15 * 1,8-12 0,1,3,4"
    # GitHub drops a cache that goes unused for seven days, so the warehouse is also carried through the off-season.
    - cron: "0 15 * 2-7 0,3"
  workflow_dispatch:
    inputs:
      afresh:
        description: Start afresh, without the publication history
        type: boolean
        default: false

permissions:
  contents: read
  actions: write
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      # GitHub switches off a public repository's schedule after 60 days without a commit. This restarts the count.
      - name: Keep the schedule on
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        # By its file's name: gh looks for a workflow's title only among those that are switched off.
        run: gh workflow enable "$(basename "${GITHUB_WORKFLOW_REF%%@*}")"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: pip install .
      # Anyone who can open a pull request can read a public repository's caches, so the copy is encrypted.
      - uses: actions/cache@v6
        with:
          path: warehouse.gpg
          key: warehouse-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: warehouse-
      - name: Refresh
        env:
          CFBD_API_KEY: ${{ secrets.CFBD_API_KEY }}
          LRMC_NOTIFY: ${{ secrets.LRMC_NOTIFY }}
          PASSPHRASE: ${{ secrets.WAREHOUSE_PASSPHRASE }}
          OLD_PASSPHRASE: ${{ secrets.OLD_WAREHOUSE_PASSPHRASE }}
          AFRESH: ${{ inputs.afresh }}
        run: |
          : "${PASSPHRASE:?Set the secret WAREHOUSE_PASSPHRASE.}"
          crypt() { gpg --batch --yes --passphrase-fd 0 "$@"; }
          unlock() { crypt --output lrmc.duckdb --decrypt warehouse.gpg <<<"$1"; }
          if [ "$AFRESH" = true ] || [ ! -f warehouse.gpg ]; then
            echo "::warning::Starting a new warehouse, with no publication history."
          elif ! unlock "$PASSPHRASE" && ! unlock "$OLD_PASSPHRASE"; then
            echo "::error::WAREHOUSE_PASSPHRASE does not open the stored warehouse." \
              "Put the earlier passphrase in the secret OLD_WAREHOUSE_PASSPHRASE," \
              "or run this workflow with 'Start afresh' ticked, which loses the publication history."
            exit 1
          fi
          # Left unsaid, the source would be the warehouse's last, whatever has become of the key.
          if [ -n "$CFBD_API_KEY" ]; then source=cfbd; else source=sportsdataverse; fi
          lrmc refresh --source "$source" --site site
          crypt --output warehouse.gpg --symmetric lrmc.duckdb <<<"$PASSPHRASE"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
