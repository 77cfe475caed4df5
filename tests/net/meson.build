# Each name is a file test-NAME.c, with the further sources that it needs.
net_tests = {
  'aws': [],
  'chunks': [],
  'cookies': [],
  'credential-rules': [],
  'failure': [],
  'http-facts': [],
  'http-transport': ['fake-network.c'],
  'netrc': [],
  'proxy-rules': [],
  'sftp-rules': [],
}

foreach name, sources : net_tests
  test(
    name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      sources,
      c_args: table_args,
      dependencies: [http_dep, sftp_dep, soup_dep],
      link_args: name == 'http-transport' ? '-Wl,--wrap=g_filter_input_stream_get_base_stream' : [],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'net',
    timeout: 120,
  )
endforeach
