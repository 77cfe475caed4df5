#!/usr/bin/env bash
# Usage: flatpak/make-stand-in.sh SCRATCH
# Assembles a runtime and an SDK from Debian 12's packages, and installs them under the names
# that the manifest asks for into the Flatpak installation SCRATCH/flatpak.
set -euo pipefail
scratch=$(realpath -m "${1:?Name a scratch folder}")
cd "$(dirname "$0")/.."
. build-aux/packages.sh
. flatpak/manifest.sh

export FLATPAK_USER_DIR=$scratch/flatpak
arch=$(flatpak --default-arch)
libraries=(libgtk-4-1 libadwaita-1-0 libsoup-3.0-0 libsqlite3-0 libjson-glib-1.0-0 libxml2
  libarchive13 libcurl4 libssl3 libsecret-1-0 libglib2.0-bin locales)

# Usage: assemble ID PACKAGE…
assemble() {
  local id=$1 branch stage=$scratch/$1
  branch=$(manifest runtime-version)
  shift
  ! flatpak info --user "$id//$branch" &>/dev/null || return 0

  say "Assembling a stand-in for $id in $stage"
  rm -rf "$stage"
  mkdir -p "$stage/files" "$stage/usr/etc"
  # shellcheck disable=SC2016 # mmdebstrap gives its hooks the tree as $1.
  mmdebstrap --quiet --variant=essential --include="$*" --dpkgopt=force-unsafe-io \
    --customize-hook='chroot "$1" localedef -i de_DE -f UTF-8 de_DE.UTF-8' \
    bookworm - "$(debian_mirror)" |
    tar --extract --directory "$stage" --no-same-owner --no-same-permissions \
      --transform 's,^\./etc,./usr/etc,S' ./usr ./etc
  printf '[Runtime]\nname=%s\nruntime=%s\nsdk=%s\n' \
    "$id" "$(manifest runtime)/$arch/$branch" "$(manifest sdk)/$arch/$branch" >"$stage/metadata"

  flatpak build-export --runtime --disable-fsync "$scratch/repo" "$stage" "$branch"
  flatpak remote-add --user --if-not-exists --no-gpg-verify stand-in "$scratch/repo"
  flatpak install --user --noninteractive stand-in "$id//$branch"
  rm -rf "$stage"
}

mkdir -p "$scratch"
# This mode stores files as they are; the default would spend minutes compressing them.
ostree init --mode=bare-user-only --repo="$scratch/repo"

mapfile -t run < <(packages_of run)
mapfile -t build < <(packages_of build)
assemble "$(manifest runtime)" "${libraries[@]}" "${run[@]}"
assemble "$(manifest sdk)" "${libraries[@]}" "${run[@]}" "${build[@]}"
