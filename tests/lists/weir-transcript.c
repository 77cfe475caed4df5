#include "weir-transcript.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static gboolean
append_entry (const WeirEntry *entry, gpointer text, GError **error)
{
  g_string_append_printf (text, "%" G_GUINT64_FORMAT " %s", entry->line, entry->url);
  if (entry->mirrors != NULL)
    g_string_append_printf (text, "\tmirrors=%s", entry->mirrors);
  if (entry->name != NULL)
    g_string_append_printf (text, "\tname=%s", entry->name);
  if (entry->checksum != NULL)
    g_string_append_printf (text, "\tchecksum=%s", entry->checksum);
  if (entry->size > 0)
    g_string_append_printf (text, "\tsize%s%" G_GINT64_FORMAT, entry->size_is_rough ? "~" : "=",
                            entry->size);
  g_string_append_c (text, '\n');
  return TRUE;
}

static void
append_sign_in (const WeirSignIn *sign_in, gpointer text)
{
  if (sign_in->user != NULL)
    g_string_append_printf (text, "sent to %s: %s, %s\n", sign_in->origin, sign_in->user,
                            sign_in->password);
  for (gsize i = 0; sign_in->headers != NULL && sign_in->headers[i] != NULL; i++)
    g_string_append_printf (text, "sent to %s: %s\n", sign_in->origin, sign_in->headers[i]);
}

static gboolean
append_url (const WeirEntry *entry, gpointer text, GError **error)
{
  g_string_append_c (g_string_append (text, entry->url), '\n');
  return TRUE;
}

static char *
transcribe (const WeirImport *import, gboolean in_full)
{
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  g_autoptr (GError) error = NULL;
  WeirListSink sink = { .entry = in_full ? append_entry : append_url,
                        .sign_in = in_full ? append_sign_in : NULL };
  GString *text = g_string_new (NULL);
  gboolean succeeded = weir_list_read (import, &sink, text, report, NULL, &error);

  for (guint i = 0; i < report->notes->len; i++)
    {
      const WeirNote *note = &g_array_index (report->notes, WeirNote, i);
      gboolean refused = note->kind == WEIR_NOTE_REFUSED;
      const char *verb = note->kind == WEIR_NOTE_UNCHECKED ? "unchecked" : "skipped";

      if (in_full)
        g_string_append_printf (text, "%" G_GUINT64_FORMAT " %s: %s: %s\n", note->line,
                                refused ? "refused" : verb, note->reason, note->excerpt);
      else if (refused)
        g_string_append (text, "refused\n");
    }
  if (!succeeded)
    g_string_append_printf (text, "error: %s\n", error->message);
  return g_string_free (text, FALSE);
}

char *
weir_transcript_read (const WeirImport *import)
{
  return transcribe (import, TRUE);
}

char *
weir_transcript_read_urls (const WeirImport *import)
{
  return transcribe (import, FALSE);
}

void
weir_transcript_assert_holds (const WeirImport *import, const char *part)
{
  g_autofree char *transcript = weir_transcript_read (import);

  if (strstr (transcript, part) == NULL)
    g_error ("“%s” is not in:\n%.2000s", part, transcript);
}

const char *
weir_transcript_write (const void *contents, gssize length)
{
  static char path[sizeof "/proc/self/fd/2147483647"];
  static int fd = -1;

  if (fd < 0)
    fd = memfd_create ("list", MFD_CLOEXEC);
  if (length < 0)
    length = strlen (contents);
  g_assert_no_errno (ftruncate (fd, 0));
  g_assert_cmpint (pwrite (fd, contents, length, 0), ==, length);
  g_snprintf (path, sizeof path, "/proc/self/fd/%d", fd);
  return path;
}
