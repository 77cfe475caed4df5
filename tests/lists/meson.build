transcript_lib = static_library('weir-transcript', 'weir-transcript.c', dependencies: lists_dep)

foreach name : ['forms', 'limits', 'series', 'streams', 'sums']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      link_with: transcript_lib,
      c_args: table_args,
      dependencies: lists_dep,
    ),
    env: name == 'limits' ? bulk_test_env : test_env,
    protocol: 'tap',
    suite: 'lists',
    timeout: 300,
  )
endforeach
