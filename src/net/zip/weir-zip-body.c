#include "config.h"

#include "weir-zip-body.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-zip-link.h"

/* A range that is cut after this many bytes is continued at once, since the unpacking of a member
 * cannot be taken up again later. */
#define HEADWAY (256 << 10)

typedef struct
{
  WeirBody parent;

  WeirZipArchive *archive; /* (owned) */
  WeirRequest request;
  char *path;         /* (owned) The path is empty for the directory. */
  GTask *task;        /* (owned) (nullable) The task is kept until it is answered. */
  GSource *cancelled; /* (owned) (nullable) */
  GSource *watcher;   /* (owned) */
  gint64 progress;    /* The archive had got this far when the body began to wait for it. */

  const WeirZipMember *member; /* (unowned) (nullable) */
  WeirZipRange *range;         /* (owned) (nullable) */
  gint64 position;             /* The next byte to read lies here in the zip. */
  gint64 stop;                 /* The header, or after that the packed bytes, end here. */
  guint8 header[WEIR_ZIP_HEADER];
  gsize header_left;
  GConverter *inflater; /* (owned) (nullable) */
  gint64 n_unpacked;    /* This count includes the bytes that an earlier attempt has saved. */
  gint64 size;
  gboolean has_ended;

  gboolean is_blocked; /* Nothing has happened since a read found no bytes. */
  WeirBodyFunc waiter;
  gpointer waiter_data; /* (unowned) */
} ZipBody;

/* Takes over the nullable @range. */
static void
set_range (ZipBody *self, WeirZipRange *range)
{
  if (self->range != NULL)
    g_ptr_array_remove_fast (self->range->watchers, self->watcher);
  g_clear_pointer (&self->range, weir_zip_range_unref);
  self->range = range;
  if (range != NULL)
    g_ptr_array_add (range->watchers, self->watcher);
}

/* ---- Reading ---- */

/* The error has the member fetched once more, and its bytes thrown away. */
static gssize
fail_as_damaged (GError **error, const char *message)
{
  g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_CHECKSUM, message);
  return WEIR_READ_FAILED;
}

static gboolean
may_continue (const ZipBody *self)
{
  const WeirZipRange *range = self->range;

  return self->member != NULL && range->position - range->start >= HEADWAY &&
         g_error_matches (range->error, WEIR_ERROR, WEIR_ERROR_TEMPORARY);
}

/* Returns how many of the next bytes have come, or else what a read should return. */
static gssize
peek (ZipBody *self, const guint8 **bytes, GError **error)
{
  gint64 size = (gint64) weir_zip_range_peek (self->range, self->position, bytes);

  if (size > 0)
    return MIN (size, self->stop - self->position);
  if (self->position >= self->range->end || may_continue (self))
    set_range (self, weir_zip_archive_open_range (self->archive, self->position, self->stop));
  if (self->range->error == NULL)
    return WEIR_READ_WOULD_BLOCK;

  self->archive->is_outdated |= self->range->is_other_version;
  g_propagate_error (error, g_error_copy (self->range->error));
  return WEIR_READ_FAILED;
}

static gssize
take_header (ZipBody *self, const guint8 *bytes, gsize size, GError **error)
{
  gint64 start;

  memcpy (self->header + WEIR_ZIP_HEADER - self->header_left, bytes, size);
  self->position += (gint64) size;
  self->header_left -= size;
  if (self->header_left > 0)
    return 0;

  start = weir_zip_member_find_data (self->member, self->header);
  if (start < 0)
    return fail_as_damaged (
        error, _ ("the zip is damaged: the file’s header is missing, or overlaps the next file"));
  start += weir_zip_archive_get_shift (self->archive);
  self->position = start + self->n_unpacked;
  self->stop = start + self->member->packed_size;
  return 0;
}

static gssize
unpack (
    ZipBody *self, const guint8 *bytes, gsize n_bytes, guint8 *buffer, gsize size, GError **error)
{
  gsize n_read = MIN (n_bytes, size);
  gsize n_written = n_read;
  GConverterResult result = n_bytes > 0 ? G_CONVERTER_CONVERTED : G_CONVERTER_FINISHED;

  if (self->inflater != NULL)
    result = g_converter_convert (self->inflater, bytes, n_bytes, buffer, size,
                                  G_CONVERTER_NO_FLAGS, &n_read, &n_written, NULL);
  else
    memcpy (buffer, bytes, n_read);
  if (result == G_CONVERTER_ERROR)
    return fail_as_damaged (error, _ ("the zip is damaged: the file cannot be unpacked"));

  self->position += (gint64) n_read;
  self->n_unpacked += (gint64) n_written;
  self->has_ended = result == G_CONVERTER_FINISHED;
  if (self->n_unpacked > self->size)
    return fail_as_damaged (error,
                            _ ("the file unpacks to more than the size that the zip states"));
  if (self->has_ended && self->n_unpacked < self->size)
    return fail_as_damaged (error,
                            _ ("the file unpacks to less than the size that the zip states"));
  return (gssize) n_written;
}

/* A range is filled only from the main loop, so one call does no more work than two buffers hold.
 */
static gssize
read_body (WeirBody *body, guint8 *buffer, gsize size, GError **error)
{
  ZipBody *self = (ZipBody *) body;
  gssize result = 0;

  while (result == 0 && !self->has_ended)
    {
      const guint8 *bytes = self->header;

      result = self->position < self->stop ? peek (self, &bytes, error) : 0;
      if (result >= 0 && self->header_left > 0)
        result = take_header (self, bytes, result, error);
      else if (result >= 0)
        result = unpack (self, bytes, result, buffer, size, error);
    }
  self->is_blocked = result == WEIR_READ_WOULD_BLOCK;
  return result;
}

static void
wait_for_body (WeirBody *body, WeirBodyFunc func, gpointer user_data)
{
  ZipBody *self = (ZipBody *) body;

  self->waiter = func;
  self->waiter_data = user_data;
  if (func != NULL && !self->is_blocked)
    g_source_set_ready_time (self->watcher, 0);
}

static gint64
get_progress (const WeirZipArchive *archive)
{
  return archive->range != NULL ? archive->stage + archive->range->position - archive->range->start
                                : -1;
}

/* A reader that leaves early may have waited in vain, and its next try must not join that wait. */
static void
free_body (WeirBody *body)
{
  ZipBody *self = (ZipBody *) body;
  WeirZipArchive *archive = self->archive;

  if (self->member == NULL && archive->range != NULL &&
      (self->path[0] == '\0' || get_progress (archive) == self->progress))
    weir_zip_range_stop (archive->range);
  if (self->member != NULL && !self->has_ended && !weir_zip_range_is_whole (self->range))
    weir_zip_archive_forsake (archive, self->range);

  set_range (self, NULL);
  g_ptr_array_remove_fast (archive->watchers, self->watcher);
  weir_zip_watcher_free (self->watcher);
  weir_zip_archive_unref (archive);
  weir_request_clear (&self->request);
  g_clear_object (&self->inflater);
  g_free (self->path);
  g_free (self);
}

/* ---- The reply ---- */

static GTask *
take_task (ZipBody *self)
{
  g_clear_pointer (&self->cancelled, weir_zip_watcher_free);
  g_ptr_array_remove_fast (self->archive->watchers, self->watcher);
  return g_steal_pointer (&self->task);
}

/* Takes over @error. */
static void
answer_with_error (ZipBody *self, GError *error)
{
  g_autoptr (GTask) task = take_task (self);

  free_body (&self->parent);
  g_task_return_error (task, error);
}

/* What the server has said against a range goes to everyone who has waited for that range. */
static void
answer_with_failure (ZipBody *self, const WeirZipRange *range)
{
  const WeirReplyFacts *reply = &range->reply;
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;
  g_autoptr (GTask) task = NULL;

  self->archive->is_outdated |= range->is_other_version;
  if (reply->failure == NULL)
    {
      answer_with_error (self, g_error_copy (range->error));
      return;
    }

  facts.status = reply->status;
  facts.failure = g_error_copy (reply->failure);
  facts.retry_after = reply->retry_after;
  facts.allowance = reply->allowance;
  facts.login_origin = g_strdup (reply->login_origin);
  facts.login_kind = reply->login_kind;
  facts.login_prompt = g_strdup (reply->login_prompt);
  facts.is_from_bucket = reply->is_from_bucket;
  facts.explanation = g_strdup (reply->explanation);
  facts.now = reply->now;
  facts.secrets = reply->secrets != NULL ? g_ptr_array_ref (reply->secrets) : NULL;
  facts.final_url = g_strdup (reply->final_url);
  self->has_ended = TRUE;
  task = take_task (self);
  weir_transport_return_reply (task, &facts, &self->parent);
}

/* A member's version is its content, wherever it lies and whatever else in the zip has changed. */
static char *
dup_validator (const WeirZipMember *member)
{
  return g_strdup_printf ("\"%08x-%" G_GINT64_FORMAT "\"", member->crc, member->size);
}

static void
answer (ZipBody *self)
{
  g_autoptr (GTask) task = take_task (self);
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;

  weir_zip_archive_review_target (self->archive, self->range);
  facts.status = self->n_unpacked > 0 ? 206 : 200;
  facts.fit = self->n_unpacked > 0 ? WEIR_FIT_CONTINUES : WEIR_FIT_FROM_START;
  facts.length = self->size;
  facts.insecure = self->range->reply.insecure;
  if (self->member != NULL)
    {
      facts.time = weir_zip_member_get_time (self->member);
      facts.digest = weir_zip_member_dup_checksum (self->member);
      facts.validator = dup_validator (self->member);
      facts.is_unchanged = g_strcmp0 (facts.validator, self->request.validator) == 0;
      facts.suggested_name = g_strdup (weir_file_name_get_base (self->path));
    }
  weir_transport_return_reply (task, &facts, &self->parent);
}

static void
begin_directory (ZipBody *self)
{
  set_range (self, weir_zip_range_ref (self->archive->range));
  self->position = self->archive->start;
  self->stop = self->range->end;
  self->size = self->stop - self->position;
}

/* Only a member that is not packed can be resumed. A metadata request also fetches the header, so
 * that its answer is the server's and not one from memory. */
static void
begin_member (ZipBody *self)
{
  const WeirZipMember *member = self->member;
  g_autofree char *validator = dup_validator (member);

  self->position = member->offset + weir_zip_archive_get_shift (self->archive);
  self->stop = self->position + WEIR_ZIP_HEADER;
  self->header_left = WEIR_ZIP_HEADER;
  self->size = member->size;
  if (member->method == WEIR_ZIP_DEFLATED && member->packed_size > 0)
    self->inflater = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW));
  else if (g_strcmp0 (validator, self->request.validator) == 0 &&
           self->request.offset < member->packed_size)
    self->n_unpacked = self->request.offset;

  set_range (self, self->n_unpacked > 0 || self->request.wants == WEIR_WANT_METADATA
                       ? weir_zip_archive_open_range (self->archive, self->position, self->stop)
                       : weir_zip_archive_open_member (self->archive, member));
}

static void
try_to_answer (ZipBody *self)
{
  WeirZipArchive *archive = self->archive;
  const WeirZipRange *range;
  GError *error = NULL;

  if (self->path[0] != '\0')
    weir_zip_archive_want_members (archive);
  if (self->range == NULL && self->path[0] == '\0' && archive->stage >= WEIR_ZIP_FETCHING &&
      archive->range != NULL)
    begin_directory (self);
  else if (self->range == NULL && archive->stage == WEIR_ZIP_KNOWN)
    self->member = weir_zip_archive_find (archive, self->path, &error);
  if (self->range == NULL && self->member != NULL)
    begin_member (self);

  range = self->range != NULL ? self->range : archive->range;
  if (error != NULL)
    answer_with_error (self, error);
  else if (range != NULL && range->error != NULL &&
           (self->range == NULL || range->position <= self->position))
    answer_with_failure (self, range);
  else if (self->range != NULL && self->range->has_replied)
    answer (self);
}

static gboolean
on_wake (gpointer user_data)
{
  ZipBody *self = user_data;
  WeirBodyFunc waiter = self->waiter;

  self->is_blocked = FALSE;
  self->waiter = NULL;
  if (self->task != NULL)
    try_to_answer (self);
  else if (waiter != NULL)
    waiter (self->waiter_data);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_cancelled (GCancellable *cancellable, gpointer self)
{
  GError *error = NULL;

  g_cancellable_set_error_if_cancelled (cancellable, &error);
  answer_with_error (self, error);
  return G_SOURCE_REMOVE;
}

void
weir_zip_body_open (WeirZipArchive *archive, const WeirRequest *request, GTask *task)
{
  ZipBody *self = g_new0 (ZipBody, 1);

  self->parent = (WeirBody){ read_body, wait_for_body, free_body };
  self->archive = weir_zip_archive_ref (archive);
  weir_request_copy (&self->request, request);
  self->path = weir_zip_link_dup_path (request->url);
  self->task = task;
  self->progress = get_progress (archive);
  self->watcher = weir_zip_watcher_new (on_wake, self);
  g_ptr_array_add (archive->watchers, self->watcher);

  self->cancelled = g_cancellable_source_new (g_task_get_cancellable (task));
  g_source_set_callback (self->cancelled, G_SOURCE_FUNC (on_cancelled), self, NULL);
  g_source_attach (self->cancelled, g_task_get_context (task));
  try_to_answer (self);
}
