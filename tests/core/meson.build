foreach name : ['file-name', 'file-outcome', 'ranges', 'signed-link', 'url', 'values', 'worker', 'zip']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', c_args: table_args, dependencies: core_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'core',
  )
endforeach
