# shellcheck shell=bash
# The kinds of build that ./dev makes, all under build/. Sourced after packages.sh.

# Usage: configure FOLDER OPTION…
configure() {
  if [[ -f $1/build.ninja ]]; then
    meson setup --reconfigure "$@" >"$1/configure.log" || die "$(<"$1/configure.log")"
  else
    meson setup "$@"
  fi
}

build_release() {
  configure build/release -Dbuildtype=release -Dtests=enabled
  ninja -C build/release
}

# Usage: run_tests FOLDER MESON-TEST-ARGUMENT…
run_tests() {
  local log=$1/meson-logs/testlog.json status=0
  rm -f "$log"
  # Most tests spend their time waiting for a server, so more of them run than there are cores.
  MESON_TESTTHREADS=${MESON_TESTTHREADS:-$(($(nproc) * 2))} \
    meson test --print-errorlogs -C "$@" || status=1
  python build-aux/count_tests.py "$log" && return "$status"
}

# Meson alone would not build the programs that the Python tests start.
build_and_test() {
  ninja -C "$1" || { echo "0 passed, 1 failed"; return 1; }
  run_tests "$@"
}

test_sanitized() {
  configure build/sanitize -Dtests=enabled -Db_sanitize=address,undefined -Doptimization=1
  # System libraries have no frame pointers: without slow unwinding each leak ends at g_malloc.
  export ASAN_OPTIONS=detect_leaks=1:fast_unwind_on_malloc=0:malloc_context_size=24
  # Without this, gcc 12's leak checker crashes in any process that has loaded GnuTLS.
  ASAN_OPTIONS+=:intercept_tls_get_addr=0
  export LSAN_OPTIONS=suppressions=$PWD/build-aux/leaks.supp:print_suppressions=0
  export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
  build_and_test build/sanitize --timeout-multiplier 3 "$@"
}

# Usage: install_from_conda PREFIX PACKAGE…
install_from_conda() {
  command -v micromamba >/dev/null ||
    die "What this needs comes from conda-forge. Install micromamba, then try again."
  say "Installing $2 from conda-forge into $1"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

install_gnome() {
  install_from_conda "$1" \
    gtk4 libadwaita libsoup glib glib-networking sqlite pkg-config zlib expat json-glib \
    libxml2 libxml2-devel libsecret libarchive libcurl openssl
}

test_on_gnome() {
  local prefix=${WEIR_GNOME_PREFIX:-$PWD/build/gnome-prefix} folder=$PWD/build/gnome
  [[ -d $prefix/conda-meta ]] || install_gnome "$prefix"
  # Its GTK would otherwise find the system's older schema, and abort in the file chooser.
  glib-compile-schemas "$prefix/share/glib-2.0/schemas"

  # conda-forge has no libglib-testing, so the system's is let in, and nothing else with it.
  mkdir -p "$folder/pkgconfig"
  cp "$(pkg-config --variable=pcfiledir glib-testing-0)/glib-testing-0.pc" "$folder/pkgconfig"

  # Without the old kind of run path, indirect dependencies silently come from the system.
  cat >"$folder/native.ini" <<END
[properties]
pkg_config_libdir = ['$prefix/lib/pkgconfig', '$prefix/share/pkgconfig', '$folder/pkgconfig']

[built-in options]
c_link_args = ['-Wl,-rpath,$prefix/lib', '-Wl,--disable-new-dtags']
END
  configure "$folder" --native-file "$folder/native.ini" -Dtests=enabled -Dwerror=true
  export XDG_DATA_DIRS=$prefix/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
  # The other suites touch neither GTK nor libsoup in any way that these do not.
  (($# > 0)) || set -- --suite app --suite demo --suite net
  build_and_test "$folder" "$@"
}

test_with_minio() {
  local prefix=$PWD/build/minio/prefix
  [[ -x $prefix/bin/minio ]] || install_from_conda "$prefix" minio-server
  configure build -Dtests=enabled
  ninja -C build src/cli/weir-cli
  # A log of its own, beside that of the other tests in this folder.
  PATH=$prefix/bin:$PATH meson test --print-errorlogs -C build --logbase minio minio
  python build-aux/count_tests.py build/meson-logs/minio.json
}
