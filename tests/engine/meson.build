test(
  'engine',
  executable('test-engine', 'test-engine.c', c_args: table_args, dependencies: [engine_dep, soup_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

test(
  'zip-preview',
  executable('test-zip-preview', 'test-zip-preview.c', c_args: table_args, dependencies: [engine_dep, soup_dep]),
  env: test_env,
  protocol: 'tap',
  suite: 'engine',
  timeout: 300,
)

runner_rig_dep = declare_dependency(
  sources: ['weir-runner-rig.c', '../support/weir-fake-transport.c'],
  dependencies: [engine_dep, disk_dep, fake_clock_dep, net_dep, store_dep, tuner_dep],
  include_directories: engine_folders,
)

foreach name : ['runner', 'overnight']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), c_args: table_args, dependencies: runner_rig_dep),
    env: name == 'runner' ? test_env : bulk_test_env,
    protocol: 'tap',
    suite: 'engine',
    timeout: 300,
  )
endforeach
