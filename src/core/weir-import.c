#include "config.h"

#include "weir-import.h"

#include <glib/gi18n-lib.h>

#include "weir-spans.h"
#include "weir-url.h"

#define EXCERPT_CHARACTERS 120

WeirImport *
weir_import_copy (const WeirImport *import)
{
  WeirImport copy = { g_strdup (import->path),
                      g_strdup (import->text),
                      (const char *const *) g_strdupv ((char **) import->urls),
                      g_strdup (import->base),
                      g_strdup (import->column),
                      import->glob,
                      import->replaces };

  return g_memdup2 (&copy, sizeof copy);
}

void
weir_import_free (WeirImport *import)
{
  g_free ((char *) import->path);
  g_free ((char *) import->text);
  g_strfreev ((char **) import->urls);
  g_free ((char *) import->base);
  g_free ((char *) import->column);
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
  return report;
}

void
weir_import_report_free (WeirImportReport *report)
{
  g_array_unref (report->notes);
  g_array_unref (report->rows);
  g_strfreev (report->columns);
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

static char *
make_excerpt (const char *text)
{
  g_autofree char *shown = weir_url_redact (text);
  g_autofree char *start = NULL;

  if (g_utf8_strlen (shown, -1) <= EXCERPT_CHARACTERS)
    return g_steal_pointer (&shown);
  start = g_utf8_substring (shown, 0, EXCERPT_CHARACTERS);
  return g_strconcat (start, "…", NULL);
}

void
weir_import_report_note (
    WeirImportReport *report, WeirNoteKind kind, guint64 line, const char *reason, const char *text)
{
  WeirNote note = { .kind = kind, .line = line };

  if (count_one (report, kind) > WEIR_MAX_IMPORT_NOTES)
    return;
  note.reason = g_strdup (reason);
  note.excerpt = make_excerpt (text);
  g_array_append_val (report->notes, note);
}

guint
weir_import_report_count_notes (const WeirImportReport *report)
{
  return report->unfetchable + report->unchecked + report->repeats + report->skipped;
}

char *
weir_import_report_describe (const WeirImportReport *report)
{
  GString *text = g_string_new (NULL);

  if (report->added > 0 || report->renewed == 0)
    g_string_append_printf (text, ngettext ("%'u added", "%'u added", report->added),
                            report->added);
  if (report->renewed > 0)
    g_string_append_printf (g_string_append (text, text->len > 0 ? ", " : ""),
                            ngettext ("%'u link renewed", "%'u links renewed", report->renewed),
                            report->renewed);
  if (report->unfetchable > 0)
    g_string_append_printf (
        g_string_append (text, ", "),
        ngettext ("%'u cannot be fetched", "%'u cannot be fetched", report->unfetchable),
        report->unfetchable);
  if (report->unchecked > 0)
    g_string_append_printf (
        g_string_append (text, ", "),
        ngettext ("%'u checksum ignored", "%'u checksums ignored", report->unchecked),
        report->unchecked);
  if (report->repeats > 0)
    g_string_append_printf (g_string_append (text, ", "),
                            ngettext ("%'u repeat", "%'u repeats", report->repeats),
                            report->repeats);
  if (report->skipped > 0)
    g_string_append_printf (g_string_append (text, ", "),
                            ngettext ("%'u line skipped", "%'u lines skipped", report->skipped),
                            report->skipped);
  return g_string_free (text, FALSE);
}
