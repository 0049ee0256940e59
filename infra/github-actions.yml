# A template. In a private copy of this repository, save it as .github/workflows/loginwatch.yml, and put the content
# of your .env in a secret named LOGINWATCH_ENV. Read the limits in docs/deployment.md first.
name: loginwatch

on:
  schedule:
    # Off the hour, when GitHub drops the most runs.
    - cron: '2-57/5 * * * *'
  workflow_dispatch:
    inputs:
      reset:
        description: Forget the last watch and start a new one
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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Pull the image, or build it once for this commit
        env:
          TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_SHA"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          if ! docker pull --quiet "$image"; then
            docker build --tag "$image" .
            docker push --quiet "$image"
          fi
          docker tag "$image" loginwatch

      - name: Restore the state
        uses: actions/cache/restore@v4
        with:
          path: .loginwatch
          key: loginwatch-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: loginwatch-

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
        uses: actions/cache/save@v4
        with:
          path: .loginwatch
          key: loginwatch-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Turn this workflow off when the watch is over
        if: steps.tick.outputs.over == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow disable "$GITHUB_WORKFLOW" --repo "$GITHUB_REPOSITORY"

      - name: Upload the report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/reports
          if-no-files-found: ignore
          retention-days: 3
