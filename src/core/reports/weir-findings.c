#include "config.h"

#include "weir-findings.h"

#include "weir-text.h"

#include <glib/gi18n-lib.h>

gboolean
weir_sizes_fit (const WeirSizes *sizes)
{
  return sizes->free_space < 0 || sizes->bytes <= (guint64) sizes->free_space;
}

char *
weir_sizes_format (const WeirSizes *sizes, guint64 bytes)
{
  g_autofree char *size = g_format_size (bytes);

  if (sizes->unsized + sizes->rough == 0)
    return g_steal_pointer (&size);
  /* Translators: %s is a size. */
  return g_strdup_printf (sizes->unsized > 0 ? _ ("at least %s") : _ ("about %s"), size);
}

char *
weir_sizes_describe (const WeirSizes *sizes)
{
  g_autofree char *size = weir_sizes_format (sizes, sizes->bytes);
  g_autofree char *free_space = g_format_size (MAX (sizes->free_space, 0));
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%'u file to fetch, %s", "%'u files to fetch, %s", sizes->files),
                   sizes->files, size);
  if (sizes->free_space >= 0)
    {
      g_autofree char *start = g_strdup (text->str);

      g_string_printf (text,
                       weir_sizes_fit (sizes) ? _ ("%s · %s free")
                                              : _ ("%s · will not fit in the %s free"),
                       start, free_space);
    }
  return g_string_free (text, FALSE);
}

char *
weir_changes_describe (const WeirChanges *changes)
{
  /* Translators: numbers of files. */
  return g_strdup_printf (_ ("%'u new, %'u changed, %'u gone, %'u unchanged"), changes->added,
                          changes->changed, changes->gone, changes->unchanged);
}

char *
weir_audit_describe (const WeirAudit *audit)
{
  GString *text = g_string_new (NULL);

  /* Translators: numbers of files. */
  g_string_printf (text, _ ("%'u intact, %'u damaged, %'u missing"), audit->intact, audit->damaged,
                   audit->missing);
  weir_text_append_count (text, ", ", _ ("%'u with nothing to compare against"), audit->unknown);
  return g_string_free (text, FALSE);
}
