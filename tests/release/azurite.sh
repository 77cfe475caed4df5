#!/usr/bin/env bash
# Tests Azure containers on Azurite, Microsoft's emulator. It is installed from npm into PREFIX,
# unless it is there already.
#
# Usage: tests/release/azurite.sh PREFIX
set -euo pipefail
prefix=$(realpath -m "${1:?Name a folder for Azurite.}")
cd "$(dirname "$0")/../.."

[ -x "$prefix/node_modules/.bin/azurite-blob" ] || npm install --prefix "$prefix" azurite@3.33
PATH=$prefix/node_modules/.bin:$PATH PYTHONPATH=$PWD/tests/support:$PWD/tests/sources \
  /usr/bin/python3 -B tests/support/tap.py tests/release/test_azurite.py
