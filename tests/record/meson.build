# A run is killed at one of these calls. With 64-bit offsets, the C library renames pwrite().
kill_points = []
foreach name : ['futimens', 'pwrite64', 'renameat', 'renameat2', 'sqlite3_step', 'unlinkat', 'write']
  kill_points += '-Wl,--wrap=' + name
endforeach

test(
  'histories',
  executable(
    'test-histories',
    'test-histories.c',
    'weir-history-checks.c',
    'weir-history-folder.c',
    'weir-history-run.c',
    'weir-history-server.c',
    c_args: table_args,
    dependencies: runner_rig_dep,
    include_directories: '../engine',
    link_args: kill_points,
  ),
  env: bulk_test_env,
  protocol: 'tap',
  suite: 'record',
  timeout: 600,
)

test(
  'following',
  executable(
    'test-following',
    'test-following.c',
    'weir-history-folder.c',
    'weir-history-server.c',
    c_args: table_args,
    dependencies: runner_rig_dep,
    include_directories: '../engine',
    link_args: ['-Wl,--wrap=linkat', '-Wl,--wrap=sendfile64', '-Wl,--wrap=unlinkat'],
  ),
  env: bulk_test_env,
  protocol: 'tap',
  suite: 'record',
  timeout: 300,
)
