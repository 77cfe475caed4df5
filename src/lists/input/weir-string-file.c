#include "config.h"

#include "weir-string-file.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PENDING (1 << 20)

struct _WeirStringFile
{
  WeirListReader *reader; /* (unowned) */
  int fd;
  GArray *ends;     /* (owned) Each guint64 is the offset at which a string ends. */
  GString *pending; /* (owned) These bytes have not been written to the file yet. */
  guint64 written;
};

WeirStringFile *
weir_string_file_new (WeirListReader *reader)
{
  WeirStringFile self = { .reader = reader,
                          .fd = -1,
                          .ends = g_array_new (FALSE, FALSE, sizeof (guint64)),
                          .pending = g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_string_file_free (WeirStringFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_array_unref (self->ends);
  g_string_free (self->pending, TRUE);
  g_free (self);
}

static void
write_pending (WeirStringFile *self)
{
  g_autofree char *path = NULL;

  if (self->fd < 0)
    self->fd = g_file_open_tmp ("weir-list-XXXXXX", &path, NULL);
  if (path != NULL)
    unlink (path);
  if (write (self->fd, self->pending->str, self->pending->len) != (gssize) self->pending->len)
    weir_list_reader_fail (self->reader, _ ("There is no room for the workbook’s text in the "
                                            "temporary folder. Save it as “CSV UTF-8”."));
  self->written += self->pending->len;
  g_string_truncate (self->pending, 0);
}

guint
weir_string_file_add (WeirStringFile *self, const char *text)
{
  guint64 end = self->written + g_string_append (self->pending, text)->len;

  g_array_append_val (self->ends, end);
  if (self->pending->len > MAX_PENDING)
    write_pending (self);
  return self->ends->len - 1;
}

char *
weir_string_file_dup (WeirStringFile *self, guint64 number)
{
  gboolean known = number < self->ends->len;
  guint64 start = known && number > 0 ? g_array_index (self->ends, guint64, number - 1) : 0;
  gsize length = known ? g_array_index (self->ends, guint64, number) - start : 0;
  char *text = g_malloc0 (length + 1);

  if (start >= self->written)
    memcpy (text, self->pending->str + (start - self->written), length);
  else if (pread (self->fd, text, length, (off_t) start) != (gssize) length)
    weir_list_reader_fail (self->reader, _ ("The workbook’s text cannot be read back."));
  return text;
}
