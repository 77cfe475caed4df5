#!/bin/sh
# Usage: run.sh FUZZER SEEDS [OPTION…]
# libFuzzer writes into the first corpus it is given, so that must not be the source tree's.
set -eu

fuzzer=$1
seeds=$2
shift 2
corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
"$fuzzer" -max_len=4096 -timeout=10 -rss_limit_mb=1024 -malloc_limit_mb=300 "$corpus" "$seeds" "$@"
