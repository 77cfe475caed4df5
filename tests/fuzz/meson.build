fuzzers = {
  'lists': [lists_dep, meson.project_source_root() / 'tests/lists/forms'],
  'names': [declare_dependency(dependencies: [http_dep, soup_dep]), meson.current_source_dir() / 'names'],
  'record': [record_dep, meson.current_source_dir() / 'record'],
  'sftp': [sftp_dep, meson.current_source_dir() / 'sftp'],
  'sources': [sources_dep, meson.current_source_dir() / 'sources'],
  'zip': [core_dep, meson.current_source_dir() / 'zip'],
}

json_excuse = static_library('excuse-json-leak', 'excuse-json-leak.c', dependencies: json_dep)

foreach name, parts : fuzzers
  # Compiled in any build, so that the compiler and the linters see it.
  if not get_option('fuzzers')
    static_library('fuzz-' + name, 'fuzz-@0@.c'.format(name), dependencies: parts[0])
    continue
  endif

  test(
    name,
    find_program('run.sh'),
    args: [
      executable(
        'fuzz-' + name,
        'fuzz-@0@.c'.format(name),
        dependencies: [parts[0], json_dep],
        link_whole: json_excuse,
        link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=json_parser_load_from_data'],
      ),
      parts[1],
      meson.current_source_dir() / 'packed',
      '-dict=' + meson.current_source_dir() / name + '.dict',
      '-max_total_time=20',
      '-seed=1',
    ],
    env: test_env,
    suite: 'fuzz',
    timeout: 0,
  )
endforeach
