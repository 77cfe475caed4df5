#!/usr/bin/env bash
# Runs rclone and the services' own clients against the imitations of hosted services. The clients
# are installed from conda-forge into PREFIX, with micromamba, unless they are there already. The
# Internet Archive's client is Debian's package python3-internetarchive.
#
# Usage: tests/release/clients.sh PREFIX
set -euo pipefail
prefix=$(realpath -m "${1:?Name a folder for the clients.}")
cd "$(dirname "$0")/../.."

[ -x "$prefix/bin/gdown" ] ||
  micromamba create -y -p "$prefix" -c conda-forge rclone huggingface_hub pooch 'gdown>=6'
WEIR_CLIENTS=$prefix PYTHONPATH=$PWD/tests/support \
  /usr/bin/python3 -B tests/support/tap.py tests/release/test_clients.py
