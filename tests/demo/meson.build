test(
  'demo',
  executable('test-demo', 'test-demo.c', c_args: table_args, dependencies: [demo_dep, soup_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'demo',
  timeout: 120,
)
