#include "weir-error.h"

/* clang-format off */
G_DEFINE_QUARK (weir-error-quark, weir_error)
