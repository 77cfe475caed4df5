# Each folder is a library that sees only the headers of its dependencies,
# so an include that points backward does not compile.
subdir('core')
subdir('throttle')
subdir('tuner')
subdir('policy')
subdir('lists')
subdir('net')
subdir('disk')
subdir('store')
subdir('engine')
subdir('demo')
subdir('cli')
subdir('app')
