test(
  'store',
  executable('test-store', 'test-store.c', c_args: table_args, dependencies: store_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'store',
  timeout: 300,
)
