foreach name : ['folder', 'history', 'log', 'row-model', 'schedule', 'settings', 'source-tree', 'standing']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), c_args: table_args, dependencies: [app_dep, fake_clock_dep, glib_testing_dep]),
    env: test_env,
    protocol: 'tap',
    suite: 'app',
  )
endforeach
