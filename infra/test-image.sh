#!/usr/bin/env bash
# Builds the image with buildah, and runs watches inside it against the demo site. Too heavy for CI.
#
#   infra/test-image.sh [BASE_IMAGE]
set -euo pipefail
cd "$(dirname "$0")/.."

image=localhost/loginwatch
base=${1:-${BASE_IMAGE:-docker.io/library/node:24-bookworm-slim}}

# Only Docker's image format keeps the health check.
buildah bud --format docker --build-arg "BASE_IMAGE=$base" --tag "$image" .
container=$(buildah from --pull-never "$image")
trap 'buildah rm "$container" >/dev/null' EXIT

# "buildah run" ignores the entry point, so the test reads it from the image's configuration and starts it itself.
config=$(buildah inspect --type image "$image")
inside() {
  buildah run --volume "$PWD/selftest/image/scenarios.js:/test.mjs:ro" "${@:2}" "$container" -- node /test.mjs "$1" "$config"
}

inside default
inside compose --user 0
inside folder --user 0
inside scheduled --user 4242:4242
echo "The image passed."
