#include "config.h"

#include "weir-export.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-event.h"
#include "weir-export-file.h"
#include "weir-file-name.h"
#include "weir-file-notes.h"
#include "weir-path.h"
#include "weir-queries.h"
#include "weir-saved-file.h"
#include "weir-store-sources.h"
#include "weir-text.h"
#include "weir-url.h"

static void
append_url (GString *text, const char *url)
{
  g_autofree char *bare = weir_url_strip_login (url);
  g_autofree char *printable = weir_text_printable (bare);

  g_string_append (text, printable);
}

static void
append_option (GString *text, const char *option, const char *value, gssize length)
{
  g_autofree char *part = length < 0 ? g_strdup (value) : g_strndup (value, length);
  g_autofree char *printable = weir_text_printable (part);

  if (printable[0] != '\0')
    g_string_append_printf (text, " %s=%s\n", option, printable);
}

/* A listing request means nothing without its source and the user's selection from that source. */
static void
append_source (GString *text, WeirStore *store, guint source)
{
  g_autofree char *everything = weir_selection_to_string (NULL);
  g_autofree char *address = NULL;
  g_autofree char *bare = NULL;
  g_autofree char *selection = NULL;

  weir_store_begin (store);
  address = weir_store_dup_address (store, source);
  selection = weir_store_dup_selection (store, source);
  weir_store_commit (store, NULL);
  bare = weir_url_strip_login (address != NULL ? address : "");
  append_option (text, "weir-source", bare, -1);
  if (selection != NULL && !g_str_equal (selection, everything))
    append_option (text, "weir-selection", selection, -1);
}

/* What the list said besides the URL goes on aria2's option lines. */
static void
append_entry (GString *text, WeirStore *store, const WeirFile *file)
{
  g_auto (GStrv) mirrors = NULL;
  const char *name = file->expected.name;

  append_url (text, file->links.url);
  mirrors = g_strsplit (file->links.mirrors != NULL ? file->links.mirrors : "", "\t", -1);
  for (gsize i = 0; mirrors[i] != NULL; i++)
    {
      g_string_append_c (text, '\t');
      append_url (text, mirrors[i]);
    }
  g_string_append_c (text, '\n');

  if (file->expected.listing != NULL)
    append_source (text, store, file->expected.source);
  /* Without this mark, the link would count as the user's own and get the user's credentials. */
  if (file->flags & WEIR_FILE_FOREIGN)
    append_option (text, "weir-found-on",
                   file->flags & WEIR_FILE_LEFT_TLS ? "encrypted-page" : "page", -1);
  if (name != NULL)
    {
      const char *base = weir_file_name_get_base (name);

      append_option (text, "dir", name, MAX (base - name - 1, 0));
      append_option (text, "out", base, -1);
    }
  if (file->expected.checksum != NULL)
    {
      g_autofree char *algorithm =
          g_ascii_strdown (weir_checksum_get_name (file->expected.checksum), -1);

      g_string_append_printf (text, " checksum=%s=%s\n", algorithm, file->expected.checksum);
    }
  /* Only an option line makes tabs mean mirrors, and rules out that the line is prose or a table.
   */
  if ((file->links.mirrors != NULL || strpbrk (file->links.url, " ,;") != NULL) && name == NULL &&
      file->expected.checksum == NULL)
    g_string_append (text, " continue=true\n");
}

static void
append_cell (GString *text, const char *value, const char *end)
{
  g_autofree char *printable = weir_text_printable (value != NULL ? value : "");
  g_autoptr (GString) cell = g_string_new (printable);
  char first = printable[strspn (printable, " ")];

  /* A spreadsheet would run such a cell as a formula. */
  if (first != '\0' && strchr ("=+-@", first) != NULL)
    g_string_prepend_c (cell, '\'');
  /* A cell with a semicolon is quoted too, because spreadsheets in many countries split at
   * semicolons. */
  if (strpbrk (cell->str, "\",;") != NULL)
    {
      g_string_replace (cell, "\"", "\"\"", 0);
      g_string_prepend_c (cell, '"');
      g_string_append_c (cell, '"');
    }
  g_string_append (text, cell->str);
  g_string_append (text, end);
}

static void
append_time (GString *text, gint64 time)
{
  g_autoptr (GDateTime) utc =
      time > 0 ? g_date_time_new_from_unix_utc (time / G_USEC_PER_SEC) : NULL;
  g_autofree char *stamp = utc != NULL ? g_date_time_format_iso8601 (utc) : NULL;

  g_string_append (text, stamp != NULL ? stamp : "");
}

/* Returns what has happened to a file since it was saved, or NULL if it is unchanged. */
static const char *
describe_change (const WeirFile *file)
{
  WeirFound found =
      file->state == WEIR_STATE_DONE ? weir_saved_file_look (file) : WEIR_FOUND_UNCHANGED;

  if (found == WEIR_FOUND_MISSING)
    return _ ("missing: moved or deleted since it was saved");
  return found != WEIR_FOUND_UNCHANGED ? _ ("changed on disk since it was saved") : NULL;
}

static void
append_report_row (GString *text, const WeirFile *file)
{
  WeirGroup group = weir_state_get_group (file->state);
  const char *change = describe_change (file);
  g_autofree char *url = weir_url_redact (file->links.url);
  g_autofree char *path = group == WEIR_GROUP_DONE ? weir_file_dup_path (file) : NULL;
  g_autofree char *notes = weir_file_dup_notes (file);
  g_autofree char *both = change != NULL && !(file->flags & WEIR_FILE_EDITED)
                              ? g_strjoin ("; ", change, notes, NULL)
                              : NULL;

  append_cell (text, url, ",");
  append_cell (text,
               group == WEIR_GROUP_WAITING
                   ? "waiting"
                   : weir_event_kind_get_name (weir_event_kind_for_state (file->state)),
               ",");
  append_cell (text, path, ",");
  if (weir_state_is_saved (file->state))
    g_string_append_printf (text, "%" G_GINT64_FORMAT, file->saved.size);
  g_string_append_printf (text, ",%" G_GINT64_FORMAT ".%03d,", file->last.elapsed / G_USEC_PER_SEC,
                          (int) (file->last.elapsed % G_USEC_PER_SEC / 1000));
  append_cell (text, file->reason, ",");
  append_cell (text, both != NULL ? both : notes, ",");
  append_cell (text,
               path != NULL ? weir_check_get_name (change != NULL ? WEIR_CHECK_NOTHING
                                                                  : weir_file_get_check (file))
                            : NULL,
               ",");
  append_cell (text, weir_cause_get_name (file->cause), ",");
  if (file->cause != WEIR_CAUSE_NONE)
    g_string_append (text, weir_cause_is_temporary (file->cause) ? "true" : "false");
  g_string_append_c (text, ',');
  if (path != NULL && change == NULL && file->saved.checksum != NULL)
    g_string_append_printf (text, "%s:%s", weir_checksum_get_name (file->saved.checksum),
                            file->saved.checksum);
  g_string_append_c (text, ',');
  append_cell (text, path != NULL ? file->name : NULL, ",");
  append_time (text, path != NULL ? file->saved.fetched_at : 0);
  g_string_append_c (text, '\n');
}

typedef struct
{
  WeirStore *store; /* (unowned) */
  WeirExport what;
  GArray *rows; /* (unowned) (nullable) */
  FILE *stream; /* (unowned) */
} Export;

static void
write_row (const WeirFile *file, gpointer user_data)
{
  const Export *export = user_data;
  g_autoptr (GString) text = g_string_new (NULL);

  if (!weir_spans_contain (export->rows, file->id))
    return;
  if (export->what == WEIR_EXPORT_REPORT)
    append_report_row (text, file);
  else
    append_entry (text, export->store, file);
  fputs (text->str, export->stream);
}

static gboolean
write_rows (FILE *stream, gpointer user_data, GError **error)
{
  Export *export = user_data;

  export->stream = stream;
  if (export->what == WEIR_EXPORT_REPORT)
    fputs (
        "url,outcome,path,bytes,time,error,note,checked,cause,temporary,checksum,relative_path,downloaded_at\n",
        stream);
  return weir_query_each_file (
      export->store, export->what == WEIR_EXPORT_FAILED ? weir_store_load_failed : weir_store_load,
      write_row, export, NULL, error);
}

/* Any of the folders on the way to @path could be a download's folder. */
static gboolean
is_download (WeirStore *store, const char *path)
{
  gboolean found = FALSE;

  weir_store_begin (store);
  for (const char *slash = strchr (path, '/'); slash != NULL && !found;
       slash = strchr (slash + 1, '/'))
    {
      g_autofree char *folder = g_strndup (path, MAX (slash - path, 1));
      gboolean listed;
      g_autoptr (WeirFile) holder =
          weir_store_find_name_holder (store, &(WeirFile){ .folder = folder }, slash + 1, &listed);

      found = holder != NULL;
    }
  weir_store_commit (store, NULL);
  return found && g_file_test (path, G_FILE_TEST_EXISTS);
}

gboolean
weir_export_write (
    WeirStore *store, const char *path, WeirOutputFunc func, gpointer user_data, GError **error)
{
  g_autofree char *given = g_canonicalize_filename (path, NULL);
  g_autofree char *real = weir_path_resolve (path);
  g_autofree char *shown = g_filename_display_name (path);

  if (!g_str_equal (real, weir_store_get_path (store)) && !is_download (store, real) &&
      !is_download (store, given))
    return weir_export_file_write (path, func, user_data, error);

  g_set_error (
      error, WEIR_ERROR, WEIR_ERROR_FAILED,
      _ ("“%s” is a download or the queue, so it was not overwritten. Choose another name."),
      shown);
  return FALSE;
}

gboolean
weir_export_rows (WeirStore *store, WeirExport what, GArray *rows, const char *path, GError **error)
{
  return weir_export_write (store, path, write_rows,
                            &(Export){ .store = store, .what = what, .rows = rows }, error);
}
