#include "config.h"

#include "weir-folder-status.h"

#include <glib/gi18n-lib.h>

#include "weir-selection.h"
#include "weir-source-facts.h"
#include "weir-text.h"
#include "weir-url.h"

#define MAX_SHOWN_RUNS 5

void
weir_folder_status_free (WeirFolderStatus *self)
{
  g_ptr_array_unref (self->sources);
  g_array_unref (self->runs);
  g_free (self);
}

gboolean
weir_folder_status_is_complete (const WeirFolderStatus *self)
{
  return self->missing + self->conflicts + self->unfinished == 0 &&
         (self->runs->len == 0 || g_array_index (self->runs, WeirPastRun, 0).is_complete);
}

/* A source that takes every zip as a folder leaves nothing out either. */
static gboolean
wants_everything (const WeirSourceFacts *source)
{
  g_autofree char *packed = weir_selection_to_string (NULL);
  g_autofree char *unpacked = weir_selection_to_string (&(WeirSelection){ .opens_zips = TRUE });
  g_auto (GStrv) lines = g_strsplit (source->choices != NULL ? source->choices : packed, "\n", -1);

  return g_strv_contains ((const char *const *) lines, packed) ||
         g_strv_contains ((const char *const *) lines, unpacked);
}

static void
append_source (GString *text, const WeirSourceFacts *source)
{
  g_autofree char *bare = weir_url_strip_login (source->address);
  g_autofree char *address = weir_url_mask_secrets (bare);
  g_autofree char *top = weir_text_printable (source->top);

  g_string_append_printf (text,
                          wants_everything (source)
                              /* Translators: a folder's name, and an address. */
                              ? _ ("“%s” follows %s")
                              /* Translators: a folder's name, and an address. */
                              : _ ("“%s” follows some of the files at %s"),
                          top, address);
  g_string_append_c (text, '\n');
}

static void
append_run (GString *text, const WeirPastRun *run)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (run->started / G_USEC_PER_SEC);
  g_autofree char *when = time != NULL ? g_date_time_format (time, "%F %R") : g_strdup ("?");
  g_autofree char *counts =
      run->is_update ? weir_changes_describe (&run->changes)
                     : g_strdup_printf (ngettext ("%'u completed", "%'u completed", run->completed),
                                        run->completed);

  g_string_append_printf (text, "%s  %s: ", when, run->is_update ? _ ("Update") : _ ("Download"));
  g_string_append (text, run->ended != 0 ? counts : _ ("still running, or was killed"));
  weir_text_append_count (text, ", ", ngettext ("%'u failed", "%'u failed", run->failed),
                          run->failed);
  if (run->ended != 0 && !run->is_complete)
    g_string_append_printf (text, " (%s)", _ ("not complete"));
  g_string_append_c (text, '\n');
}

char *
weir_folder_status_describe (const WeirFolderStatus *self)
{
  g_autofree char *size = g_format_size (self->bytes);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->sources->len; i++)
    append_source (text, self->sources->pdata[i]);
  for (guint i = MIN (self->runs->len, MAX_SHOWN_RUNS); i > 0; i--)
    append_run (text, &g_array_index (self->runs, WeirPastRun, i - 1));

  /* Translators: %s is a size. */
  g_string_append_printf (text, ngettext ("%'u file, %s", "%'u files, %s", self->files),
                          self->files, size);
  weir_text_append_count (
      text, ", ",
      ngettext ("%'u from a list of links", "%'u from lists of links", self->from_lists),
      self->from_lists);
  weir_text_append_count (text, ", ", ngettext ("%'u edited", "%'u edited", self->edited),
                          self->edited);
  weir_text_append_count (text, ", ", ngettext ("%'u missing", "%'u missing", self->missing),
                          self->missing);
  weir_text_append_count (text, ", ", ngettext ("%'u conflict", "%'u conflicts", self->conflicts),
                          self->conflicts);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u unfinished", "%'u unfinished", self->unfinished),
                          self->unfinished);
  return g_string_free (g_string_append_c (text, '\n'), FALSE);
}
