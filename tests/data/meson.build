data_env = test_env + {'WEIR_APP_ID': app_id, 'WEIR_VERSION': meson.project_version()}

foreach name : ['desktop', 'includes', 'manuals', 'translations', 'dev']
  test(
    name,
    python,
    args: [meson.project_source_root() / 'tests/support/tap.py', files('test_@0@.py'.format(name))],
    env: data_env,
    protocol: 'tap',
    suite: 'data',
    timeout: 300,
  )
endforeach
