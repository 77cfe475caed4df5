foreach name : ['folder', 'history', 'log', 'row-model', 'settings']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [app_dep, glib_testing_dep]),
    env: test_env,
    protocol: 'tap',
    suite: 'app',
  )
endforeach

# Each name is a file test_NAME.py that drives the real window on a display of its own.
window_tests = [
  'adding',
  'choosing',
  'desktop',
  'dialogs',
  'downloading',
  'failures',
  'keeping',
  'lifetime',
  'lists',
  'order',
  'reach',
  'rows',
  'secrets',
  'steadiness',
  'upkeep',
]

foreach name : window_tests
  test(
    'window-' + name,
    python,
    args: files('../support/tap.py', 'test_@0@.py'.format(name)),
    env: test_env,
    protocol: 'tap',
    suite: 'app',
    timeout: 600,
  )
endforeach
