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

# The rows of a test's table leave out the cells at their end that do not matter.
table_args = ['-Wno-missing-field-initializers']

subdir('support')
subdir('core')
subdir('throttle')
subdir('tuner')
subdir('policy')
subdir('lists')
subdir('net')
subdir('sources')
subdir('store')
subdir('engine')
subdir('record')
subdir('demo')
subdir('app')
subdir('data')
subdir('fuzz')
subdir('bench')

# Each name is a file FOLDER/test_NAME.py. Those in app drive the real window on a display of
# their own, and the others run weir-cli against servers on loopback.
python_tests = {
  'app': [
    'adding',
    'buckets',
    'choosing',
    'desktop',
    'dialogs',
    'downloading',
    'failures',
    'following',
    'handover',
    'independence',
    'keeping',
    'layout',
    'lifetime',
    'lists',
    'mirror',
    'order',
    'reach',
    'rows',
    'schedules',
    'secrets',
    'sftp',
    'signing_in',
    'steadiness',
    'upkeep',
  ],
  'cli': [
    'causes',
    'concurrency_and_stops',
    'options',
    'output',
    'output_files',
    'queue',
    'shard',
    'verbose',
  ],
  'disk': [
    'content',
    'folder_trouble',
    'interruptions',
    'names',
    'ownership',
    'renewal',
    'replacing',
    'source_names',
    'wrong_files',
  ],
  'engine': [
    'failing_hosts',
    'patience',
    'politeness',
    'process_limits',
    'recovery',
    'resume',
    'retries',
    'splitting',
    'storm',
    'upkeep',
  ],
  'lists': ['curl', 'importing', 'manifests'],
  'net': [
    'credentials',
    'endless_replies',
    'framing',
    'ftp',
    'ftp_commands',
    'ftp_listing',
    'login_schemes',
    'nginx',
    'private_buckets',
    'proxy',
    'ranges',
    'redirects',
    'reply_headers',
    'sftp',
    'sftp_logins',
    'sign_in',
    'tls',
  ],
  'record': ['outcomes', 'record', 'sharing', 'sparing'],
  'sources': [
    'azure',
    'checksums',
    'damaged_listings',
    'deep_trees',
    'indexes',
    'listing',
    'minio',
    'reply_limits',
    'services',
    'shares',
    'sources',
    'webdav',
    'zips',
  ],
  'store': ['migration'],
}

# CI has no time to repeat these under the sanitizers and on current GNOME.
slow_tests = [
  'damaged_listings',
  'indexes',
  'patience',
  'reply_limits',
  'services',
  'sources',
  'window-adding',
  'window-buckets',
  'window-choosing',
  'window-failures',
  'window-following',
  'window-handover',
  'window-independence',
  'window-keeping',
  'window-lists',
  'window-mirror',
  'window-order',
  'window-reach',
  'window-rows',
  'window-schedules',
  'window-secrets',
  'window-signing_in',
  'window-steadiness',
  'window-upkeep',
]

foreach folder, names : python_tests
  foreach name : names
    title = folder == 'app' ? 'window-' + name : name
    test(
      title,
      python,
      args: files('support/tap.py', folder / 'test_@0@.py'.format(name)),
      env: test_env,
      protocol: 'tap',
      suite: title in slow_tests ? [folder, 'slow'] : folder,
      timeout: 600,
    )
  endforeach
endforeach
