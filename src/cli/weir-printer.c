#include "config.h"

#include "weir-printer.h"

#include <glib/gi18n.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-json-output.h"
#include "weir-sign-in-words.h"
#include "weir-text.h"

#define ERASE_LINE "\r\033[K"
#define BAR_WIDTH 20
#define NOTES_SHOWN 10
#define WAIT_MS 100
#define BETWEEN_WAITS G_TIME_SPAN_MINUTE
#define MAX_HURRIED_WAITS 5

struct _WeirPrinter
{
  const WeirArguments *arguments; /* (unowned) */
  FILE *terminal; /* (unowned) (nullable) The progress line is drawn on this stream. */
  gboolean line_drawn;
  gboolean hurried;
  gboolean unread;         /* Standard output is closed, or was given up on. */
  GHashTable *notes_given; /* (owned) This set holds the notes that are printed only once. */
  /* (owned) Maps a host to the time when it was last seen to be waited for. */
  GHashTable *waits_told;
};

void
weir_print_message (const char *message)
{
  g_autofree char *printable = weir_text_printable (message);

  fprintf (stderr, "%s: %s\n", g_get_prgname (), printable);
}

static FILE *
find_terminal (void)
{
  struct stat output;

  if (g_strcmp0 (g_getenv ("TERM"), "dumb") == 0)
    return NULL;
  if (isatty (STDOUT_FILENO))
    return stdout;
  /* The reader of a pipe may be printing to the same terminal; a file cannot. */
  if (fstat (STDOUT_FILENO, &output) == 0 && S_ISREG (output.st_mode) && isatty (STDERR_FILENO))
    return stderr;
  return NULL;
}

WeirPrinter *
weir_printer_new (const WeirArguments *arguments)
{
  WeirPrinter *printer = g_new0 (WeirPrinter, 1);

  printer->arguments = arguments;
  printer->notes_given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  printer->waits_told = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  if (!arguments->json && !arguments->quiet && !arguments->dry_run)
    printer->terminal = find_terminal ();
  return printer;
}

static void
erase_progress (WeirPrinter *printer)
{
  if (!printer->line_drawn)
    return;
  fputs (ERASE_LINE, printer->terminal);
  fflush (printer->terminal);
  printer->line_drawn = FALSE;
}

void
weir_printer_free (WeirPrinter *printer)
{
  erase_progress (printer);
  g_hash_table_unref (printer->notes_given);
  g_hash_table_unref (printer->waits_told);
  g_free (printer);
}

void
weir_printer_say (WeirPrinter *printer, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list values;

  va_start (values, format);
  message = g_strdup_vprintf (format, values);
  va_end (values);
  erase_progress (printer);
  weir_print_message (message);
}

void
weir_printer_hurry (WeirPrinter *printer)
{
  printer->hurried = TRUE;
}

/* A reader that has stopped holds the downloads back, but must not keep a signal out. */
static gboolean
wait_for_reader (WeirPrinter *printer)
{
  struct pollfd output = { .fd = STDOUT_FILENO, .events = POLLOUT };

  for (guint hurried_waits = 0; hurried_waits < MAX_HURRIED_WAITS;
       hurried_waits += printer->hurried)
    {
      if (poll (&output, 1, WAIT_MS) > 0)
        return TRUE;
      g_main_context_iteration (NULL, FALSE);
    }
  return FALSE;
}

static gboolean
print (WeirPrinter *printer, const GString *text)
{
  if (text->len > 0)
    erase_progress (printer);
  for (gsize done = 0; done < text->len && !printer->unread;)
    {
      /* Whole lines are written, so that shards that share an output do not mix their lines. */
      gsize size = MIN (text->len - done, PIPE_BUF);
      const char *end = memrchr (text->str + done, '\n', size);
      gssize written = -1;

      if (wait_for_reader (printer))
        written = write (STDOUT_FILENO, text->str + done,
                         end != NULL ? (gsize) (end + 1 - text->str) - done : size);
      printer->unread = written < 0;
      done += MAX (written, 0);
    }
  return !printer->unread;
}

static void
append_found (GString *text, const WeirEvent *event)
{
  g_autofree char *name = weir_text_printable (event->path != NULL ? event->path : "");

  g_string_append (text, event->url);
  if (event->path != NULL || event->reason != NULL)
    g_string_append_printf (text, "\t%s", name);
  if (event->reason != NULL)
    g_string_append_printf (text, "\t%s", event->reason);
}

static gboolean
is_left_out (const WeirArguments *arguments, WeirEventKind kind)
{
  if (arguments->quiet)
    return kind != WEIR_EVENT_FAILED && kind != WEIR_EVENT_TIMED_OUT &&
           kind != WEIR_EVENT_DAMAGED && kind != WEIR_EVENT_MISSING &&
           kind != WEIR_EVENT_CONFLICT && kind != WEIR_EVENT_UNFINISHED;
  return arguments->measure && (kind == WEIR_EVENT_SKIPPED || kind == WEIR_EVENT_LISTED);
}

gboolean
weir_printer_print_events (WeirPrinter *printer, GPtrArray *events)
{
  const WeirArguments *arguments = printer->arguments;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < events->len; i++)
    {
      const WeirEvent *event = events->pdata[i];

      if (event->is_source && !arguments->quiet &&
          g_hash_table_add (printer->notes_given, g_strdup ("-r")))
        weir_printer_say (
            printer,
            _ ("%s is a folder or a record, and only its page was saved. To fetch its files, add -r."),
            event->url);

      if (event->kind == WEIR_EVENT_LISTED && event->reason != NULL && arguments->quiet &&
          !arguments->dry_run)
        weir_printer_say (printer, "%s: %s", event->url, event->reason);

      if (event->kind == WEIR_EVENT_FOUND)
        append_found (text, event);
      else if (arguments->dry_run)
        {
          /* In a dry run, standard output is only for the files that were found. */
          if (event->reason != NULL && event->url != NULL && event->kind != WEIR_EVENT_SKIPPED)
            weir_printer_say (printer, "%s: %s", event->url, event->reason);
          continue;
        }
      else if (is_left_out (arguments, event->kind))
        continue;
      else if (arguments->json)
        weir_json_output_append_event (text, event);
      else
        weir_event_append_line (event, text);
      g_string_append_c (text, '\n');

      /* A Completed line has no place for a note. Each note is printed once, because a million
       * files may share it. */
      if (event->kind == WEIR_EVENT_COMPLETED && event->reason != NULL && !arguments->json &&
          g_hash_table_add (printer->notes_given, g_strdup (event->reason)))
        weir_printer_say (printer, _ ("%s: %s (said once; --report lists every such file)"),
                          event->url, event->reason);
    }
  return print (printer, text);
}

/* Waits that follow closely on one another, for one reason, are told of as one. */
static void
tell_wait (WeirPrinter *printer, const WeirWait *wait)
{
  g_autofree char *key =
      g_strconcat (wait->host, printer->arguments->quiet ? NULL : wait->reason, NULL);
  const gint64 *last = g_hash_table_lookup (printer->waits_told, key);
  gint64 now = g_get_monotonic_time ();
  g_autofree char *message = NULL;

  if (last == NULL || (!printer->arguments->quiet && now - *last > BETWEEN_WAITS))
    message = weir_wait_describe (wait);
  g_hash_table_insert (printer->waits_told, g_steal_pointer (&key), g_memdup2 (&now, sizeof now));
  if (message != NULL)
    weir_printer_say (printer, "%s", message);
}

void
weir_printer_draw_progress (WeirPrinter *printer, const WeirProgress *progress)
{
  g_autofree char *description = NULL;
  g_autoptr (GString) line = NULL;
  struct winsize size = { 0 };
  gboolean verifies = progress->is_verifying;
  guint64 filled;
  glong width;

  for (guint i = 0; i < progress->waits->len; i++)
    tell_wait (printer, &g_array_index (progress->waits, WeirWait, i));
  if (printer->terminal == NULL || (progress->state == WEIR_RUN_IDLE && !verifies))
    return;

  line = g_string_new ("[");
  filled = (guint64) (BAR_WIDTH * (verifies ? MAX (progress->import_fraction, 0)
                                            : weir_progress_get_fraction (progress)));
  for (guint i = 0; i < BAR_WIDTH; i++)
    g_string_append_c (line, i < filled ? '#' : '-');
  description = verifies ? g_strdup_printf (_ ("Files read: %'u"), progress->imported)
                         : weir_progress_describe (progress);
  g_string_append_printf (line, "] %s", description);

  /* A line that wraps could not be erased. */
  ioctl (fileno (printer->terminal), TIOCGWINSZ, &size);
  width = (size.ws_col > 0 ? size.ws_col : 80) - 1;
  if (g_utf8_strlen (line->str, -1) > width)
    g_string_truncate (line, g_utf8_offset_to_pointer (line->str, width) - line->str);

  fprintf (printer->terminal, ERASE_LINE "%s", line->str);
  fflush (printer->terminal);
  printer->line_drawn = TRUE;
}

static void
print_note (WeirPrinter *printer, const char *source, const WeirNote *note)
{
  if (source != NULL && note->line > 0)
    /* Translators: a file name, a line number, a reason, and the start of that line. */
    weir_printer_say (printer, _ ("%s, line %lu: %s: %s"), source, (gulong) note->line,
                      note->reason, note->excerpt);
  else
    weir_printer_say (printer, "%s: %s", note->reason, note->excerpt);
}

static void
print_notes (WeirPrinter *printer, const char *source, const WeirImportReport *report)
{
  const WeirArguments *arguments = printer->arguments;
  guint shown[WEIR_NOTE_REFUSED + 1] = { 0 };
  gboolean cut = FALSE;

  for (guint i = 0; i < report->notes->len; i++)
    {
      const WeirNote *note = &g_array_index (report->notes, WeirNote, i);

      /* In a real run an unfetchable URL gets a Failed line of its own. */
      if ((arguments->quiet && note->kind != WEIR_NOTE_REFUSED &&
           note->kind != WEIR_NOTE_WARNING) ||
          (!arguments->dry_run && note->kind == WEIR_NOTE_UNFETCHABLE))
        continue;
      if (arguments->dry_run || shown[note->kind]++ < NOTES_SHOWN)
        print_note (printer, source, note);
      else
        cut = TRUE;
    }
  if (cut)
    weir_printer_say (printer, "%s", _ ("More lines were left out; --dry-run lists them."));
  if (report->wants_base)
    weir_printer_say (printer, "%s", _ ("Give the address that these belong to with --base."));
}

void
weir_printer_print_import (WeirPrinter *printer, const char *source, const WeirImportReport *report)
{
  g_autofree char *description = weir_import_report_describe (report);
  g_autofree char *contents = weir_import_report_describe_contents (report);
  g_autofree char *taken = weir_import_report_describe_sign_ins (report);

  print_notes (printer, source, report);
  if (!printer->arguments->quiet && taken != NULL)
    weir_printer_say (printer, "%s", taken);
  if (!printer->arguments->quiet && contents != NULL && source != NULL && report->error == NULL)
    weir_printer_say (printer, "%s: %s", source, contents);
  if (printer->arguments->quiet || report->notes->len == 0)
    return;
  /* URLs on the command line get no summary, because each has had its own message. */
  if (source != NULL)
    weir_printer_say (printer, "%s: %s", source, description);
}

/* Returns a text such as "997 completed, 3 failed · 997 checked by checksum". */
static char *
describe_summary (const WeirSummary *summary)
{
  g_autofree char *counts = weir_summary_describe (summary);
  GString *text = g_string_new (counts);

  weir_text_append_count (
      text, " · ",
      ngettext ("%'u checked by checksum", "%'u checked by checksum", summary->checked),
      summary->checked);
  return g_string_free (text, FALSE);
}

void
weir_printer_print_summary (WeirPrinter *printer,
                            const WeirSummary *summary,
                            const WeirProgress *progress)
{
  const WeirFindings *findings = summary->has_findings ? &summary->findings : NULL;
  const WeirArguments *arguments = printer->arguments;
  guint unchecked = progress->done - MIN (summary->verified, progress->done);
  gboolean unfinished = progress->done < progress->total;
  g_autofree char *description = describe_summary (summary);
  g_autoptr (GString) line = g_string_new (NULL);
  g_autofree char *changes = NULL;

  if (findings != NULL && arguments->measure && !arguments->json)
    {
      g_autofree char *sizes = weir_sizes_describe (&findings->sizes);

      print (printer, g_string_append_c (g_string_append (line, sizes), '\n'));
      return;
    }
  if (findings != NULL && arguments->update && !arguments->quiet &&
      (!arguments->json || arguments->dry_run))
    changes = weir_changes_describe (&findings->changes);
  if (changes != NULL && arguments->dry_run)
    weir_printer_say (printer, "%s", changes);
  if ((arguments->quiet && !arguments->measure) || arguments->dry_run)
    return;
  if (progress->expired > 0)
    weir_printer_say (printer,
                      ngettext ("%'u link has expired. Run the command again with a fresh list.",
                                "%'u links have expired. Run the command again with a fresh list.",
                                progress->expired),
                      progress->expired);
  if (arguments->checksums != NULL && unchecked > 0)
    weir_printer_say (printer,
                      ngettext ("%'u file has no entry in “%s” and was not verified",
                                "%'u files have no entry in “%s” and were not verified", unchecked),
                      unchecked, arguments->checksums);

  if (summary->stale > 0)
    weir_printer_say (printer,
                      ngettext ("%'u file has changed on the server. Add --update to fetch it.",
                                "%'u files have changed on the server. Add --update to fetch them.",
                                summary->stale),
                      summary->stale);
  if (summary->conflicts > 0)
    weir_printer_say (
        printer, "%s",
        _ ("To settle a conflict, run again with --existing replace for the server’s version, or --existing skip for yours."));
  if (arguments->json)
    {
      weir_json_output_append_summary (line, summary, progress);
      g_string_append_c (line, '\n');
      print (printer, line);
    }
  else if (unfinished && !arguments->demo && progress->expired == 0 &&
           summary->conflicts + summary->rejected < progress->total - progress->done)
    /* Translators: %s is a summary such as "997 completed, 3 failed". */
    weir_printer_say (printer, _ ("%s. Run the same command again to fetch what is missing."),
                      description);
  else if (unfinished || (printer->terminal != NULL && changes == NULL) ||
           summary->placeholders + summary->renamed > 0)
    weir_printer_say (printer, "%s", description);
  if (changes != NULL)
    weir_printer_say (printer, "%s", changes);
}

void
weir_printer_print_audit (WeirPrinter *printer, const WeirAudit *audit, gboolean for_manifest)
{
  g_autofree char *description = weir_audit_describe (audit);
  g_autoptr (GString) line = g_string_new (NULL);

  if (for_manifest)
    weir_printer_say (printer, _ ("%s. Damaged and missing files are left out of the checksums."),
                      description);
  else if (printer->arguments->json)
    {
      weir_json_output_append_audit (line, audit);
      print (printer, g_string_append_c (line, '\n'));
    }
  else if (audit->damaged + audit->missing > 0)
    weir_printer_say (printer,
                      _ ("%s. Run the download again to mend those that the server still has."),
                      description);
  else if (!printer->arguments->quiet)
    weir_printer_say (printer, "%s", description);
}

void
weir_printer_print_status (WeirPrinter *printer, const WeirFolderStatus *status)
{
  g_autofree char *description = weir_folder_status_describe (status);
  g_autoptr (GString) text = g_string_new (NULL);

  if (printer->arguments->json)
    weir_json_output_append_status (text, status);
  else if (!printer->arguments->quiet)
    g_string_append (text, description);
  print (printer, text);
}
