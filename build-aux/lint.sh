#!/usr/bin/env bash
# Runs every linter, even after one has failed.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
. build-aux/packages.sh
. build-aux/builds.sh

failures=()

# Usage: check NAME COMMAND…
check() {
  say "Checking: $1"
  "${@:2}" || failures+=("$1")
}

# Usage: on_files 'PATTERN…' COMMAND…
on_files() {
  local patterns
  read -ra patterns <<<"$1"
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "${@:2}"
}

# The warnings that need the optimiser come from the build on current GNOME.
compile() {
  configure build/lint -Dtests=enabled -Dwerror=true -Dbuildtype=plain && ninja -C build/lint
}

check clang-format on_files '*.c *.h' clang-format --dry-run --Werror
check shellcheck on_files 'dev .ci/run *.sh *.bash' shellcheck --external-sources
check flake8 on_files '*.py' flake8
check translations po/update.sh --check
check 'compiler warnings' compile
# The analyzer's deep mode takes three times as long, which CI does not have.
check clang-tidy on_files '*.c' -n 1 -P "$(nproc)" clang-tidy --quiet -p build/lint \
  --extra-arg={-fno-caret-diagnostics,-Xclang,-analyzer-config,-Xclang,mode=shallow}

((${#failures[@]} == 0)) || die "$(printf 'Failed: %s\n' "${failures[@]}")"
