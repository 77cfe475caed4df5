test(
  'index-rules',
  executable('test-index-rules', 'test-index-rules.c', c_args: table_args, dependencies: sources_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'sources',
)
