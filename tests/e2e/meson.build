# Each name is a file test_NAME.py that runs weir-cli against servers on loopback.
e2e_tests = [
  'blame',
  'causes',
  'content',
  'folder',
  'framing',
  'names',
  'lists',
  'losses',
  'migration',
  'nginx',
  'oddities',
  'options',
  'output',
  'ownership',
  'patience',
  'politeness',
  'proxy',
  'queue',
  'redirects',
  'renewal',
  'resume',
  'retries',
  'running',
  'shard',
  'sign_in',
  'storm',
  'tls',
  'verbose',
  'wrong_files',
]

foreach name : e2e_tests
  test(
    name,
    python,
    args: files('../support/tap.py', 'test_@0@.py'.format(name)),
    env: test_env,
    protocol: 'tap',
    suite: 'e2e',
    timeout: 600,
  )
endforeach
