# Copy this to .github/workflows/, and put the following in merge.config.ts:
#   export default { reporter: [['html'], ['@decision-broker/playwright/reporter', { comment: true, fixes: 'fixes' }]] };
name: End-to-end tests
on:
  pull_request:
  # Runs on main record the routes and the history that pull requests start from.
  push: { branches: [main] }

permissions:
  contents: read

env:
  DECISION_BROKER_URL: ${{ vars.DECISION_BROKER_URL }}
  # Builds of forks get no secrets, and fall back to a read-only token.
  DECISION_BROKER_TOKEN: ${{ secrets.DECISION_BROKER_TOKEN || vars.DECISION_BROKER_READ_ONLY_TOKEN }}

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      # `fix` reads the change, and so needs the history.
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 20, cache: npm }
      - run: npm ci && npx playwright install --with-deps chromium
      - id: tests
        run: npx playwright test --shard ${{ matrix.shard }}/4 --reporter blob,dot
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with: { name: 'blob-${{ matrix.shard }}', path: blob-report, retention-days: 1 }
      # The job stays red whatever this finds. It can write neither to GitHub nor to the broker.
      - if: ${{ failure() && steps.tests.outcome == 'failure' }}
        run: npx decision-broker-playwright fix --results fixes/${{ matrix.shard }}.json
        continue-on-error: true
        env:
          DECISION_BROKER_TOKEN: ${{ vars.DECISION_BROKER_READ_ONLY_TOKEN }}
      - uses: actions/upload-artifact@v5
        if: ${{ failure() }}
        with: { name: 'fixes-${{ matrix.shard }}', path: fixes, if-no-files-found: ignore, retention-days: 1 }

  verdicts:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v5
        with: { node-version: 20, cache: npm }
      - run: npm ci
      - uses: actions/download-artifact@v5
        with: { pattern: 'blob-*', path: blobs, merge-multiple: true }
      - uses: actions/download-artifact@v5
        with: { pattern: 'fixes-*', path: fixes, merge-multiple: true }
      - run: npx playwright merge-reports --config merge.config.ts blobs
        env:
          GITHUB_TOKEN: ${{ github.token }}
