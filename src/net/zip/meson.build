zip_lib = static_library ('weir-zip',
                          'weir-zip-archive.c',
                          'weir-zip-body.c',
                          'weir-zip-range.c',
                          'weir-zip-transport.c',
                          dependencies
                          : net_dep, )

    zip_dep = declare_dependency (link_with
                                  : zip_lib, include_directories
                                  : '.', dependencies
                                  : net_dep)
