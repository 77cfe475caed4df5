rig_lib = static_library('weir-rig', 'weir-rig.c', dependencies: [fake_clock_dep, glib_testing_dep])

foreach name : ['clock', 'flood', 'interleaving', 'keys', 'throttle']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      link_with: rig_lib,
      c_args: table_args,
      dependencies: [fake_clock_dep, glib_testing_dep],
    ),
    env: name == 'flood' ? bulk_test_env : test_env,
    protocol: 'tap',
    suite: 'throttle',
    timeout: 300,
  )
endforeach

example_source = custom_target(
  input: meson.project_source_root() / 'docs/throttle.md',
  output: 'example.c',
  command: [find_program('sed'), '-n', '/^```c$/,/^```$/{/^```/!p}', '@INPUT@'],
  capture: true,
)

test(
  'example',
  python,
  args: files('../support/tap.py', 'test_example.py'),
  depends: executable('example', example_source, dependencies: throttle_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'throttle',
)
