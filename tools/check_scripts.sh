#!/usr/bin/env bash
# Type-check and lint the board's scripts. This needs Node; using the board does not.
set -euo pipefail
cd "$(dirname "$0")/.."
npx --yes --package typescript@5.9 tsc --checkJs --allowJs --strict --noEmit \
    --target es2023 --module es2022 klondike/board/static/scripts/*.js
npx --yes @biomejs/biome@2.3 check --error-on-warnings "$@" klondike/board/static/scripts
