simulation_deps = [fake_clock_dep, glib_testing_dep, tuner_dep]
simulation_lib = static_library('weir-simulation', 'weir-simulation.c', dependencies: simulation_deps)

foreach name : ['auto', 'tuner']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      link_with: simulation_lib,
      c_args: table_args,
      dependencies: simulation_deps,
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'tuner',
    timeout: 300,
  )
endforeach
