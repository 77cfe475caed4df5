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
  const guint *of = changes->of;
  GString *text = g_string_new (NULL);

  /* Translators: numbers of files. */
  g_string_printf (text, _ ("%'u new, %'u changed, %'u gone, %'u unchanged"),
                   of[WEIR_FILE_OUTCOME_NEW], of[WEIR_FILE_OUTCOME_CHANGED],
                   of[WEIR_FILE_OUTCOME_GONE], of[WEIR_FILE_OUTCOME_UNCHANGED]);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u edited", "%'u edited", of[WEIR_FILE_OUTCOME_EDITED]),
                          of[WEIR_FILE_OUTCOME_EDITED]);
  weir_text_append_count (
      text, ", ", ngettext ("%'u conflict", "%'u conflicts", of[WEIR_FILE_OUTCOME_CONFLICT]),
      of[WEIR_FILE_OUTCOME_CONFLICT]);
  weir_text_append_count (
      text, ", ", ngettext ("%'u was missing", "%'u were missing", of[WEIR_FILE_OUTCOME_MISSING]),
      of[WEIR_FILE_OUTCOME_MISSING]);
  weir_text_append_count (
      text, ", ", ngettext ("%'u not checked", "%'u not checked", of[WEIR_FILE_OUTCOME_UNCHECKED]),
      of[WEIR_FILE_OUTCOME_UNCHECKED]);
  weir_text_append_count (
      text, "; ",
      ngettext ("%'u gone file was removed", "%'u gone files were removed", changes->removed),
      changes->removed);
  return g_string_free (text, FALSE);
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
