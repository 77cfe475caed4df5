http_lib = static_library(
  'weir-http',
  'weir-auth-challenge.c',
  'weir-ca-certificates.c',
  'weir-chunk-decoder.c',
  'weir-connection-pool.c',
  'weir-cookies.c',
  'weir-error-text.c',
  'weir-http-body.c',
  'weir-http-digests.c',
  'weir-http-exchange-credentials.c',
  'weir-http-exchange-redirects.c',
  'weir-http-exchange-s3.c',
  'weir-http-exchange.c',
  'weir-http-facts.c',
  'weir-http-failure.c',
  'weir-http-transport.c',
  'weir-http-waits.c',
  'weir-logins.c',
  'weir-proxy.c',
  'weir-request-headers.c',
  dependencies: [aws_dep, net_dep, soup_dep],
)

# Only weir-http-transport.h compiles without libsoup's headers, and those are not passed on.
http_dep = declare_dependency(
  link_with: http_lib,
  include_directories: '.',
  dependencies: [aws_dep, net_dep],
)
