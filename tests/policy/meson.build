policy_tests = [
  'content-check',
  'freshness',
  'host-health',
  'host-state',
  'pacing',
  'patience',
  'replacement',
  'retry-policy',
  'split-policy',
]

foreach name : policy_tests
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), c_args: table_args, dependencies: policy_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'policy',
  )
endforeach
