# Debian's own Python comes first because it is the one that sees python3-pyatspi.
python = find_program('/usr/bin/python3', 'python3')

test_env = {
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir() / 'support',
  'WEIR_BUILD_DIR': meson.project_build_root(),
}

# For tests that allocate millions of times: under ASan, whole stacks would cost them minutes.
bulk_test_env = environment(test_env)
bulk_test_env.append('ASAN_OPTIONS', 'fast_unwind_on_malloc=1', separator: ':')

subdir('support')
subdir('core')
subdir('throttle')
subdir('policy')
subdir('lists')
subdir('net')
subdir('store')
subdir('engine')
subdir('demo')
subdir('e2e')
subdir('app')
subdir('data')
subdir('fuzz')
subdir('bench')
