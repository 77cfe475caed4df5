#include "config.h"

#include "weir-error.h"

#include <glib/gi18n-lib.h>

/* clang-format off */
G_DEFINE_QUARK (weir-error-quark, weir_error)

char *
weir_error_describe_hang (const char *folder)
{
  g_autofree char *shown = g_filename_display_name (folder);

  return g_strdup_printf (_ ("The folder “%s” does not answer. Check its drive or its server."),
                          shown);
}
