/* This kind of job fetches a file, a piece of one, or only its size and time.
 *
 * A small file takes two round trips. The first opens it and asks for its version. The second reads
 * it and asks for the version again, because SFTP cannot ask for one version of a file. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>

#include "weir-error.h"
#include "weir-sftp-job.h"
#include "weir-verbose.h"

/* One connection carries this many bytes in two round trips. */
#define LARGE (4 << 20)
#define UNKNOWN_END G_MAXINT64

/* A Chunk holds the bytes of one read. */
typedef struct
{
  gint64 offset;
  gsize size;
  gsize n_filled;
  guint8 data[];
} Chunk;

typedef struct
{
  WeirSftpJob job;
  WeirSftpAttributes version;
  gboolean has_version;

  GQueue chunks;   /* (owned) Each element is a Chunk, in the order of the file. */
  gint64 position; /* The engine has read up to here. */
  gint64 asked;    /* The server has been asked for the bytes up to here. */
  gint64 end;
  gboolean is_open_ended; /* Only the server's "end of file" shows where the file ends. */

  guint n_reads;        /* This many reads have not been answered. */
  guint n_checks;       /* This many requests for the version have not been answered. */
  gboolean needs_check; /* A read has been sent since the last such request. */
} FileJob;

static void on_data (gpointer owner, const WeirSftpReply *reply, gpointer detail);
static void on_checked (gpointer owner, const WeirSftpReply *reply, gpointer detail);

static void
fail_as_changed (FileJob *self)
{
  weir_sftp_job_fail (
      &self->job, 0,
      g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the file changed on the server while it was fetched")));
}

static void
ask_for_rest (FileJob *self, Chunk *chunk)
{
  WeirSftpRequest request = { .type = WEIR_SFTP_READ,
                              .subject = weir_sftp_job_get_handle (&self->job),
                              .offset = chunk->offset + (gint64) chunk->n_filled,
                              .length = chunk->size - chunk->n_filled };

  self->n_reads++;
  self->needs_check = TRUE;
  weir_sftp_session_ask (self->job.session, request, on_data, self, chunk);
}

static void
advance (FileJob *self)
{
  gint64 share;

  if (self->job.session == NULL)
    return;

  share = self->version.size == 0 ? 1 : weir_sftp_session_get_share (self->job.session);
  while (self->asked < self->end && self->asked - self->position < share)
    {
      gsize size = MIN (self->end - self->asked, WEIR_SFTP_READ_SIZE);
      Chunk *chunk = g_malloc (sizeof (Chunk) + size);

      *chunk = (Chunk){ .offset = self->asked, .size = size };
      self->asked += (gint64) size;
      g_queue_push_tail (&self->chunks, chunk);
      ask_for_rest (self, chunk);
    }

  /* A server works through the requests for one file in order, so the check need not wait. */
  if (self->asked >= self->end && self->needs_check)
    {
      self->needs_check = FALSE;
      self->n_checks++;
      weir_sftp_job_ask (&self->job, WEIR_SFTP_FSTAT, NULL, on_checked, NULL);
    }
  if (self->asked >= self->end && self->n_reads + self->n_checks == 0)
    weir_sftp_job_finish (&self->job);
}

/* @detail is set if the request was by path, which is the last resort for a server that will not
 * describe an open file. */
static void
on_checked (gpointer owner, const WeirSftpReply *reply, gpointer detail)
{
  FileJob *self = owner;

  if (reply->type == WEIR_SFTP_STATUS && detail == NULL)
    weir_sftp_job_ask (&self->job, WEIR_SFTP_STAT, self->job.path, on_checked, self);
  else if (reply->type == WEIR_SFTP_STATUS)
    weir_sftp_job_fail_as_told (&self->job, reply);
  else if (reply->attributes.size != self->version.size ||
           reply->attributes.time != self->version.time)
    fail_as_changed (self);
  else
    {
      self->n_checks--;
      advance (self);
    }
}

static void
on_data (gpointer owner, const WeirSftpReply *reply, gpointer detail)
{
  FileJob *self = owner;
  Chunk *chunk = detail;

  self->n_reads--;
  if (reply->type == WEIR_SFTP_DATA && reply->bytes.size > 0)
    {
      memcpy (chunk->data + chunk->n_filled, reply->bytes.data, reply->bytes.size);
      chunk->n_filled += reply->bytes.size;
      if (chunk->n_filled < chunk->size)
        ask_for_rest (self, chunk);
      weir_sftp_job_wake (&self->job);
    }
  else if (reply->status != WEIR_SFTP_EOF && reply->type == WEIR_SFTP_STATUS)
    weir_sftp_job_fail_as_told (&self->job, reply);
  else if (reply->status == WEIR_SFTP_EOF && self->is_open_ended)
    self->end = MIN (self->end, chunk->offset + (gint64) chunk->n_filled);
  else
    fail_as_changed (self);
  advance (self);
}

static gsize
read_file (WeirSftpJob *job, guint8 *buffer, gsize size)
{
  FileJob *self = (FileJob *) job;
  /* The last byte is held back until the version has been checked. */
  gint64 end = self->end - (job->is_whole ? 0 : 1);
  gsize n_read = 0;

  while (self->chunks.length > 0 && n_read < size && self->position < end)
    {
      Chunk *chunk = g_queue_peek_head (&self->chunks);
      gsize start = self->position - chunk->offset;
      gsize n = MIN (MIN (chunk->n_filled - start, size - n_read), (gsize) (end - self->position));

      memcpy (buffer + n_read, chunk->data + start, n);
      n_read += n;
      self->position += (gint64) n;
      if (start + n < chunk->size)
        break;
      g_free (g_queue_pop_head (&self->chunks));
    }
  advance (self);
  return n_read;
}

static char *
dup_validator (const WeirSftpAttributes *version)
{
  return version->size >= 0 && version->time >= 0
             ? g_strdup_printf ("%" G_GINT64_FORMAT "@%" G_GINT64_FORMAT, version->size,
                                version->time)
             : NULL;
}

static WeirFit
find_fit (const WeirRequest *request, const WeirSftpAttributes *version, gboolean is_unchanged)
{
  if (request->end > 0)
    return (request->validator != NULL ? is_unchanged : version->size == request->length)
               ? WEIR_FIT_CONTINUES
               : WEIR_FIT_NOWHERE;
  return request->offset > 0 && is_unchanged ? WEIR_FIT_CONTINUES : WEIR_FIT_FROM_START;
}

static void
reply_and_read (FileJob *self)
{
  const WeirRequest *request = &self->job.request;
  WeirReplyFacts *facts = &self->job.facts;

  facts->length = self->version.size;
  facts->time = self->version.time;
  facts->validator = dup_validator (&self->version);
  facts->is_unchanged =
      facts->validator != NULL && g_strcmp0 (facts->validator, request->validator) == 0;
  /* A file written in this very second may change again without its time showing it. SFTP does not
   * tell the server's time, so Weir's own stands in for it. */
  facts->now = g_get_real_time () / G_USEC_PER_SEC;
  if (ABS (facts->now - facts->time) <= 1 && !facts->is_unchanged)
    g_clear_pointer (&facts->validator, g_free);
  facts->in_pieces = TRUE;
  facts->fit = find_fit (request, &self->version, facts->is_unchanged);
  facts->status = facts->fit == WEIR_FIT_CONTINUES ? 206 : 200;

  self->position = self->asked = facts->fit == WEIR_FIT_CONTINUES ? request->offset : 0;
  /* A file that claims to be empty is read too, since a file that is made on demand claims that. */
  self->is_open_ended = self->version.size <= 0;
  self->end = self->is_open_ended ? UNKNOWN_END : self->version.size;
  if (request->end > 0)
    self->end = MIN (self->end, request->end);
  if (facts->fit == WEIR_FIT_NOWHERE || request->wants == WEIR_WANT_METADATA)
    self->end = self->position;

  weir_verbose (request->url, "has %" G_GINT64_FORMAT " bytes; read from byte %" G_GINT64_FORMAT,
                facts->length, self->position);
  weir_sftp_job_wake (&self->job);
  advance (self);
}

static void
go_on_if_open (FileJob *self)
{
  WeirSftpJob *job = &self->job;
  gint64 end = job->request.end > 0 ? job->request.end : self->version.size;

  if (!self->has_version || (job->handle == NULL && job->request.wants != WEIR_WANT_METADATA))
    return;

  if (job->handle != NULL && !job->is_large && end - job->request.offset >= LARGE)
    {
      job->is_large = TRUE;
      job->callbacks->on_large (job, job->user_data);
      if (job->handle == NULL)
        return;
    }
  reply_and_read (self);
}

static void
on_opened (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FileJob *self = owner;

  if (reply->type == WEIR_SFTP_STATUS)
    {
      weir_sftp_job_fail_as_told (&self->job, reply);
      return;
    }
  self->job.handle = g_string_new_len (reply->bytes.data, (gssize) reply->bytes.size);
  go_on_if_open (self);
}

static void
on_described (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FileJob *self = owner;
  guint32 type = reply->attributes.type;

  /* The request to open a named pipe is already on its way, and the server waits in it for ever. */
  if (type == S_IFIFO && self->job.request.wants != WEIR_WANT_METADATA)
    weir_sftp_session_abandon (self->job.session);

  if (reply->type == WEIR_SFTP_STATUS)
    weir_sftp_job_fail_as_told (&self->job, reply);
  else if (type != S_IFREG && type != 0)
    weir_sftp_job_fail (&self->job, 400,
                        g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                             type == S_IFDIR
                                                 ? _ ("a folder, whose files -r fetches")
                                                 : _ ("a device, a pipe or a socket, not a file")));
  else
    {
      self->version = reply->attributes;
      self->has_version = TRUE;
      go_on_if_open (self);
    }
}

static void
start (WeirSftpJob *job)
{
  ((FileJob *) job)->has_version = FALSE;
  weir_sftp_job_ask (job, WEIR_SFTP_STAT, job->path, on_described, NULL);
  if (job->request.wants != WEIR_WANT_METADATA)
    weir_sftp_job_ask (job, WEIR_SFTP_OPEN, job->path, on_opened, NULL);
}

static void
clear (WeirSftpJob *job)
{
  g_queue_clear_full (&((FileJob *) job)->chunks, g_free);
}

const WeirSftpJobKind weir_sftp_file_job = {
  .size = sizeof (FileJob), .start = start, .read = read_file, .clear = clear
};
