# A template. In a private copy of this repository, save it as .github/workflows/loginwatch.yml, and put the content
# of your .env in a secret named LOGINWATCH_ENV. Start it by hand, with "reset" ticked.
# Read the limits in docs/deployment.md first.
name: loginwatch

on:
  schedule:
    # Off the hour, when GitHub drops the most runs.
    - cron: '2-57/5 * * * *'
  workflow_dispatch:
    inputs:
      reset:
        description: Start a new watch, and forget any earlier one
        type: boolean

# Two runs at once would each send the password.
concurrency:
  group: loginwatch
  cancel-in-progress: false

permissions:
  contents: read
  packages: write # keeps the image between runs
  actions: write # turns this workflow off

jobs:
  tick:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # Cloudflare supports only the latest few versions of Chrome.
      - name: Pull the image, or build it once for this commit and week
        env:
          TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_SHA-$(date -u +%G-%V)"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          if ! docker pull --quiet "$image"; then
            docker build --pull --tag "$image" .
            docker push --quiet "$image"
          fi
          docker tag "$image" loginwatch

      # Starting afresh would forget the count of rejections, and any alert still owed.
      - name: Restore the state
        id: restore
        uses: actions/cache/restore@v6
        with:
          path: .loginwatch
          key: loginwatch-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: loginwatch-
          fail-on-cache-miss: ${{ !inputs.reset }}

      # A download that fails is only a warning to the step above.
      - name: Stop if there is no state
        if: ${{ !cancelled() && steps.restore.outcome != 'skipped' && !inputs.reset }}
        run: |
          [ -n "$(ls -A .loginwatch 2>/dev/null)" ] && exit
          echo '::error::No state was restored, so no login was tried. To start a watch, run this workflow by hand with "reset" ticked.'
          exit 1

      - name: Tick
        id: tick
        env:
          SETTINGS: ${{ secrets.LOGINWATCH_ENV }}
          RESET: ${{ inputs.reset }}
        run: |
          umask 077
          mkdir -p .loginwatch
          printf '%s\n' "$SETTINGS" >"$RUNNER_TEMP/env"
          trap 'rm "$RUNNER_TEMP/env"' EXIT
          loginwatch() {
            docker run --rm --user "$(id -u):$(id -g)" --volume "$PWD/.loginwatch:/data" \
              --volume "$RUNNER_TEMP/env:/config/.env:ro" loginwatch "$@"
          }
          if [ "$RESET" = true ]; then loginwatch reset; fi
          loginwatch tick
          over=$(loginwatch status --json | jq '.finished and .undelivered == 0')
          echo "over=$over" >>"$GITHUB_OUTPUT"

      - name: Keep the report out of the state
        if: always()
        run: if [ -d .loginwatch/reports ]; then mv .loginwatch/reports "$RUNNER_TEMP/reports"; fi

      # Also after a failed tick: the state holds the rejection count and any alert still owed.
      - name: Save the state
        if: always() && steps.tick.outcome != 'skipped'
        uses: actions/cache/save@v6
        with:
          path: .loginwatch
          key: loginwatch-${{ github.run_id }}-${{ github.run_attempt }}

      # A failed save is only a warning too, and the next run would restore an older count.
      - name: Check that the state was saved
        uses: actions/cache/restore@v6
        with:
          path: .loginwatch
          key: loginwatch-${{ github.run_id }}-${{ github.run_attempt }}
          lookup-only: true
          fail-on-cache-miss: true

      - name: Turn this workflow off when the watch is over
        if: ${{ !cancelled() && steps.tick.outputs.over == 'true' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow disable "$GITHUB_WORKFLOW" --repo "$GITHUB_REPOSITORY"

      - name: Upload the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/reports
          if-no-files-found: ignore
          retention-days: 3
