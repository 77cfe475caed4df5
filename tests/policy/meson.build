foreach name : ['content-check', 'host-health', 'replacement', 'retry-policy', 'split-policy']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: policy_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'policy',
  )
endforeach
