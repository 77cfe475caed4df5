test(
  'engine',
  executable('test-engine', 'test-engine.c', dependencies: [engine_dep, soup_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

test(
  'recovery',
  python,
  args: files('../support/tap.py', 'test_recovery.py'),
  depends: weir_cli,
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

test(
  'runner',
  executable(
    'test-runner',
    'test-runner.c',
    '../support/weir-fake-transport.c',
    dependencies: [engine_dep, fake_clock_dep, net_dep, store_dep],
    include_directories: '../../src/engine',
  ),
  env: bulk_test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)
