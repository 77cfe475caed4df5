#include "config.h"

#include "weir-import.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-spans.h"
#include "weir-text.h"
#include "weir-url.h"

#define EXCERPT_CHARACTERS 120

WeirImport *
weir_import_copy (const WeirImport *import)
{
  WeirImport copy = *import;

  copy.path = g_strdup (import->path);
  copy.text = g_strdup (import->text);
  copy.urls = (const char *const *) g_strdupv ((char **) import->urls);
  copy.base = g_strdup (import->base);
  copy.zip_path = g_strdup (import->zip_path);
  copy.columns = (const char *const *) g_strdupv ((char **) import->columns);
  copy.selection = weir_selection_copy (import->selection);
  copy.rows = import->rows != NULL ? g_array_ref (import->rows) : NULL;
  return g_memdup2 (&copy, sizeof copy);
}

void
weir_import_free (WeirImport *import)
{
  g_free ((char *) import->path);
  g_free ((char *) import->text);
  g_strfreev ((char **) import->urls);
  g_free ((char *) import->base);
  g_free ((char *) import->zip_path);
  g_strfreev ((char **) import->columns);
  weir_selection_free ((WeirSelection *) import->selection);
  g_clear_pointer (&import->rows, g_array_unref);
  g_free (import);
}

static void
clear_note (gpointer data)
{
  WeirNote *note = data;

  g_free (note->reason);
  g_free (note->excerpt);
}

WeirImportReport *
weir_import_report_new (void)
{
  WeirImportReport *report = g_new0 (WeirImportReport, 1);

  report->notes = g_array_new (FALSE, FALSE, sizeof (WeirNote));
  g_array_set_clear_func (report->notes, clear_note);
  report->rows = weir_spans_new ();
  report->unused = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  report->sign_ins =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) weir_sign_in_free);
  return report;
}

void
weir_import_report_free (WeirImportReport *report)
{
  g_array_unref (report->notes);
  g_array_unref (report->rows);
  g_ptr_array_unref (report->unused);
  g_hash_table_unref (report->sign_ins);
  g_strfreev (report->columns);
  g_clear_pointer (&report->status, weir_folder_status_free);
  g_clear_error (&report->error);
  g_free (report);
}

void
weir_import_report_add_row (WeirImportReport *report, guint id)
{
  weir_spans_add (report->rows, id, 0);
  report->added++;
}

static guint
count_one (WeirImportReport *report, WeirNoteKind kind)
{
  switch (kind)
    {
    case WEIR_NOTE_REPEAT:
      return ++report->repeats;
    case WEIR_NOTE_UNFETCHABLE:
      return ++report->unfetchable;
    case WEIR_NOTE_WARNING:
      return ++report->warnings;
    case WEIR_NOTE_UNCHECKED:
      return ++report->unchecked;
    case WEIR_NOTE_REFUSED:
      report->skipped++;
      return ++report->refused;
    case WEIR_NOTE_NO_URL:
    default:
      return ++report->skipped - report->refused;
    }
}

void
weir_import_report_note (
    WeirImportReport *report, WeirNoteKind kind, guint64 line, const char *reason, const char *text)
{
  WeirNote note = { .kind = kind, .line = line };
  g_autofree char *shown = NULL;

  if (count_one (report, kind) > WEIR_MAX_IMPORT_NOTES)
    return;
  note.reason = g_strdup (reason);
  shown = weir_url_redact (text);
  note.excerpt = weir_text_shorten (shown, EXCERPT_CHARACTERS);
  g_array_append_val (report->notes, note);
}

guint
weir_import_report_count_notes (const WeirImportReport *report)
{
  return report->unfetchable + report->unchecked + report->warnings + report->repeats +
         report->skipped;
}

char *
weir_import_report_describe (const WeirImportReport *report)
{
  GString *text = g_string_new (NULL);

  if (report->added > 0 || report->renewed + report->sources == 0)
    g_string_append_printf (text, ngettext ("%'u added", "%'u added", report->added),
                            report->added);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u source added", "%'u sources added", report->sources),
                          report->sources);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u link renewed", "%'u links renewed", report->renewed),
                          report->renewed);
  weir_text_append_count (
      text, ", ", ngettext ("%'u cannot be fetched", "%'u cannot be fetched", report->unfetchable),
      report->unfetchable);
  weir_text_append_count (
      text, ", ", ngettext ("%'u checksum ignored", "%'u checksums ignored", report->unchecked),
      report->unchecked);
  weir_text_append_count (text, ", ", ngettext ("%'u warning", "%'u warnings", report->warnings),
                          report->warnings);
  weir_text_append_count (text, ", ", ngettext ("%'u repeat", "%'u repeats", report->repeats),
                          report->repeats);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u line skipped", "%'u lines skipped", report->skipped),
                          report->skipped);
  return g_string_free (text, FALSE);
}

void
weir_import_report_count_entry (WeirImportReport *report, const WeirEntry *entry)
{
  const char *algorithm = entry->checksum != NULL ? weir_checksum_get_name (entry->checksum) : NULL;

  report->n_files++;
  report->n_sized += entry->size > 0;
  report->bytes += MIN ((guint64) entry->size, G_MAXUINT64 - report->bytes);
  report->n_named += entry->name != NULL;
  report->n_mirrored += entry->mirrors != NULL;
  if (algorithm != NULL)
    report->algorithm =
        report->n_checksums++ == 0 || report->algorithm == algorithm ? algorithm : NULL;
}

char *
weir_import_report_describe_contents (const WeirImportReport *report)
{
  g_autofree char *size = g_format_size (report->bytes);
  GString *text;

  if (report->n_files == 0 && report->form == NULL)
    return NULL;
  if (report->form == NULL && report->n_named + report->n_mirrored + report->n_checksums == 0)
    return NULL;

  text = g_string_new (NULL);
  /* Translators: %s is a kind of list, such as "Table". */
  g_string_append_printf (text, ngettext ("%s: %'u file", "%s: %'u files", report->n_files),
                          report->form != NULL ? report->form : _ ("Text"), report->n_files);
  if (report->n_sized > 0)
    g_string_append_printf (g_string_append (text, ", "),
                            /* Translators: %s is a size. */
                            report->n_sized < report->n_files ? _ ("at least %s") : "%s", size);
  weir_text_append_count (text, ", ",
                          /* Translators: %s is "MD5", "SHA-256" or "a checksum". */
                          ngettext ("%'u with %s", "%'u with %s", report->n_checksums),
                          report->n_checksums,
                          report->algorithm != NULL ? report->algorithm : _ ("a checksum"));
  weir_text_append_count (
      text, ", ", ngettext ("%'u with a name", "%'u with names", report->n_named), report->n_named);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u with mirrors", "%'u with mirrors", report->n_mirrored),
                          report->n_mirrored);
  if (report->unused->len > 0)
    {
      g_autofree char *names = g_strjoinv (", ", (char **) report->unused->pdata);

      /* Translators: %s is a list of a table's columns. */
      g_string_append_printf (g_string_append (text, ". "), _ ("Not used: %s"), names);
    }
  return g_string_free (text, FALSE);
}
