# shellcheck shell=bash
# Installs, or names, what build-aux/packages.txt lists. Sourced from the top of the checkout.

say() { printf '%s\n' "$*" >&2; }
die() { say "$@"; exit 1; }

on_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# Debian's own Python comes first because it is the one that sees python3-pyatspi.
python() { PATH="/usr/bin:$PATH" python3 "$@"; }

debian_mirror() {
  # shellcheck disable=SC2016 # apt-get expands this itself.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | tail -n 1
}

# Prints "PACKAGE KIND NAME" for each line of the given groups.
lines_of() {
  local group rest
  while read -r group rest; do
    if [[ -n $group && " $* " == *" $group "* ]]; then echo "$rest"; fi
  done <build-aux/packages.txt
}

packages_of() { lines_of "$@" | cut -d ' ' -f 1; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "sudo is not installed. Run this as root, then try again: $*"
  fi
}

install_missing() {
  local package missing=()
  for package in $(packages_of "$@"); do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -x installed >/dev/null || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing with apt-get: ${missing[*]}"
  # One unreachable repository fails the update, though Debian's own may be all that is needed.
  as_root sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive \
apt-get install -qq --no-install-recommends ${missing[*]}"
}

name_missing() {
  local package kind name missing=()
  while read -r package kind name; do
    case $kind in
      program) command -v "$name" ;;
      library) pkg-config --exists "$name" ;;
      python) python -c "import $name" ;;
    esac &>/dev/null || missing+=("$kind $name (Debian calls it $package)")
  done < <(lines_of "$@")
  ((${#missing[@]} > 0)) || return 0

  say "Install these with your package manager, libraries with their headers, then try again:"
  die "$(printf '  %s\n' "${missing[@]}")"
}

need() {
  if on_debian; then install_missing "$@"; else name_missing "$@"; fi
}

# Installing Debian's servers would start them on their usual ports, now and at every boot, and
# two FTP servers cannot be installed together. So the packages are only unpacked.
need_servers() {
  local folder=$PWD/build/servers packages=(nginx apache2-bin vsftpd proftpd-core pure-ftpd openssh-server)
  PATH=$PATH:/usr/sbin:$folder/usr/sbin
  on_debian || { say "Tests of real web, FTP and SSH servers run only if those are installed."; return 0; }
  # The marker names the packages, so that a newly needed server is noticed.
  ! grep -qsxF "${packages[*]}" "$folder/unpacked" || return 0

  say "Unpacking Debian's ${packages[*]} into $folder, without installing them"
  mkdir -p "$folder"
  (
    cd "$folder" || exit
    rm -f ./*.deb
    apt-get download -qq "${packages[@]}" 2>/dev/null ||
      { as_root apt-get update -qq; apt-get download -qq "${packages[@]}"; }
    for package in *.deb; do dpkg-deb --extract "$package" .; done
    echo "${packages[*]}" >unpacked
  )
}
