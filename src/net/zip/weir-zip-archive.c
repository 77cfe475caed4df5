#include "config.h"

#include "weir-zip-archive.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

/* A member that takes up more than this has a request to itself, with a buffer of this size. */
#define SMALL_MEMBER (256 << 10)
/* Reading this far ahead costs less than one more request. */
#define LEAST_AHEAD (32 << 10)
#define MOST_AHEAD (2 << 20)
#define MOST_SHARED 8
/* The directory does not say how long a header's extra fields are, but few are longer than this. */
#define USUAL_EXTRA 1024
/* A member's path and its place in the table take about this much memory. */
#define PATH_WEIGHT 100
#define STATUS_WHOLE 200

static WeirZipRange *
open_range (WeirZipArchive *self, gint64 start, gint64 end, gsize most)
{
  WeirRequest request = self->request;

  request.offset = start;
  request.end = end;
  weir_redirect_target_aim (&self->target, &request);
  return weir_zip_range_new (self->transport, &request, most);
}

void
weir_zip_archive_review_target (WeirZipArchive *self, const WeirZipRange *range)
{
  weir_redirect_target_review (&self->target, range->request.target, &range->reply);
}

/* ---- The directory ---- */

/* Takes over the nullable @range. */
static void
enter (WeirZipArchive *self, WeirZipStage stage, WeirZipRange *range)
{
  if (self->range != NULL)
    g_ptr_array_remove (self->range->watchers, self->watcher);
  g_clear_pointer (&self->range, weir_zip_range_unref);
  self->stage = stage;
  self->range = range;
  if (range != NULL)
    g_ptr_array_add (range->watchers, self->watcher);
  g_source_set_ready_time (self->watcher, 0);
}

static GError *
new_page_error (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_WRONG_CONTENT,
                              _ ("got a web page in place of the zip: sign-in may be needed"));
}

/* A page that has been put in the zip's place is served with the zip's type. */
static gboolean
is_page (const WeirZipRange *tail)
{
  g_autofree char *text = g_strndup ((const char *) tail->buffer, tail->capacity);

  return strlen (text) == tail->capacity &&
         g_regex_match_simple ("<!doctype html|</?(html|body)\\b", text,
                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Some servers refuse a range that counts from the end, so the length is asked for first. */
static void
fetch_tail (WeirZipArchive *self)
{
  const WeirReplyFacts *reply = &self->range->reply;
  gint64 length = reply->length;
  GError *error = NULL;

  if (length == 0)
    weir_zip_directory_locate (NULL, 0, 0, &error);
  else if (reply->status == STATUS_WHOLE && reply->content_type != NULL &&
           g_str_has_prefix (reply->content_type, "text/html") && length <= WEIR_ZIP_TAIL)
    error = new_page_error ();
  else if (length < 0)
    error = weir_zip_range_explain_refusal ();
  if (error != NULL)
    {
      weir_zip_range_fail (self->range, error);
      return;
    }

  self->may_refuse = reply->status == STATUS_WHOLE;
  self->request.wants = WEIR_WANT_FILE;
  self->request.length = length;
  self->request.validator = g_strdup (reply->validator);
  weir_zip_archive_review_target (self, self->range);
  enter (self, WEIR_ZIP_LOCATING,
         open_range (self, MAX (length - WEIR_ZIP_TAIL, 0), length, WEIR_ZIP_TAIL));
}

static void
fetch_directory (WeirZipArchive *self)
{
  WeirZipRange *tail = self->range;
  g_autoptr (GError) error = NULL;

  self->start = weir_zip_directory_locate (tail->buffer, tail->capacity, tail->end, &error);
  if (error != NULL)
    {
      weir_zip_range_fail (tail, is_page (tail) ? new_page_error () : g_steal_pointer (&error));
      return;
    }
  self->tail = weir_zip_range_ref (tail);
  enter (self, WEIR_ZIP_FETCHING,
         self->start >= tail->start
             ? weir_zip_range_ref (tail)
             : open_range (self, self->start, tail->end, WEIR_ZIP_MAX_DIRECTORY));
}

static gboolean
advance (gpointer user_data)
{
  WeirZipArchive *self = user_data;
  WeirZipRange *range = self->range;

  weir_zip_watchers_wake (self->watchers);
  if (range == NULL)
    return G_SOURCE_CONTINUE;

  /* A server that makes the zip anew for each request gives it a new version each time. */
  if (self->stage == WEIR_ZIP_LOCATING && range->is_other_version && self->may_refuse &&
      range->reply.status == STATUS_WHOLE)
    {
      g_error_free (range->error);
      range->error = weir_zip_range_explain_refusal ();
    }
  if (range->error != NULL || !weir_zip_range_is_whole (range))
    return G_SOURCE_CONTINUE;

  if (self->stage == WEIR_ZIP_PROBING)
    fetch_tail (self);
  else if (self->stage == WEIR_ZIP_LOCATING)
    fetch_directory (self);
  else if (self->stage == WEIR_ZIP_FETCHING)
    self->stage = WEIR_ZIP_FETCHED;
  return G_SOURCE_CONTINUE;
}

static void
read_directory (GTask *task, gpointer source, gpointer bytes, GCancellable *cancellable)
{
  GError *error = NULL;
  WeirZipDirectory *directory =
      weir_zip_directory_read (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &error);

  if (directory != NULL)
    g_task_return_pointer (task, directory, (GDestroyNotify) weir_zip_directory_unref);
  else
    g_task_return_error (task, error);
}

static void
on_directory_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WeirZipArchive *self = user_data;
  GError *error = NULL;

  self->directory = g_task_propagate_pointer (G_TASK (result), &error);
  if (self->directory != NULL)
    {
      self->was_asked = g_new0 (guint8, self->directory->members->len);
      enter (self, WEIR_ZIP_KNOWN, NULL);
    }
  else
    weir_zip_range_fail (self->range, error);
  weir_zip_archive_unref (self);
}

/* The task holds the archive, and so the bytes, until the thread is done with them. */
void
weir_zip_archive_want_members (WeirZipArchive *self)
{
  g_autoptr (GTask) task = NULL;
  const guint8 *bytes = NULL;
  gsize size;

  if (self->stage != WEIR_ZIP_FETCHED)
    return;
  self->stage = WEIR_ZIP_READING;
  size = weir_zip_range_peek (self->range, self->start, &bytes);
  task = g_task_new (NULL, NULL, on_directory_read, weir_zip_archive_ref (self));
  g_task_set_task_data (task, g_bytes_new_static (bytes, size), (GDestroyNotify) g_bytes_unref);
  g_task_run_in_thread (task, read_directory);
}

gboolean
weir_zip_archive_is_usable (const WeirZipArchive *self)
{
  return !self->is_outdated && (self->range == NULL || self->range->error == NULL);
}

const WeirZipMember *
weir_zip_archive_find (WeirZipArchive *self, const char *path, GError **error)
{
  const WeirZipMember *member = weir_zip_directory_find (self->directory, path);
  const WeirZipMember *listed =
      self->listed != NULL ? weir_zip_directory_find (self->listed, path) : NULL;

  if (listed != NULL &&
      (member == NULL || member->crc != listed->crc || member->size != listed->size))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the zip has changed on the server since it was listed; update to get "
                            "the files of its new version"));
  else if (member == NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the zip has no file with this path"));
  else if (weir_zip_member_check (member, error))
    return member;
  return NULL;
}

/* ---- Ranges ---- */

gint64
weir_zip_archive_get_shift (const WeirZipArchive *self)
{
  return self->start - self->directory->start;
}

static gint64
get_likely_end (const WeirZipMember *member)
{
  return MIN (member->limit, member->offset + WEIR_ZIP_HEADER + member->name_size + USUAL_EXTRA +
                                 member->packed_size);
}

static gboolean
is_small (const WeirZipMember *member)
{
  return get_likely_end (member) - member->offset <= SMALL_MEMBER;
}

static gboolean
holds (const WeirZipRange *range, gint64 start, gint64 end)
{
  return range->start <= start && end <= (range->error == NULL ? range->end : range->position);
}

static WeirZipRange *
find_holder (WeirZipArchive *self, const WeirZipMember *member)
{
  gint64 start = member->offset + weir_zip_archive_get_shift (self);
  gint64 end = get_likely_end (member) + weir_zip_archive_get_shift (self);

  for (GList *link = self->shared.head; link != NULL; link = link->next)
    if (holds (link->data, start, end))
      return link->data;
  return holds (self->tail, start, end) ? self->tail : NULL;
}

/* Members are asked for one by one, so the archive guesses as a file system does. If a member is
 * near the one before, its range takes in the small members that follow. Each member that is asked
 * for earns twice its size for that, which bounds what is fetched in vain. */
static WeirZipRange *
read_ahead (WeirZipArchive *self, const WeirZipMember *member)
{
  const GArray *members = self->directory->members;
  const WeirZipMember *last = &g_array_index (members, WeirZipMember, members->len - 1);
  gint64 ahead = MAX (self->credit, LEAST_AHEAD);
  gboolean is_near = self->last_offset >= 0 && ABS (member->offset - self->last_offset) <= ahead;
  gint64 shift = weir_zip_archive_get_shift (self);
  gint64 own_end = get_likely_end (member);
  gint64 end = own_end;

  for (const WeirZipMember *next = member + 1;
       is_near && next <= last && is_small (next) && get_likely_end (next) <= own_end + ahead &&
       find_holder (self, next) == NULL;
       next++)
    end = get_likely_end (next);
  self->credit = MAX (self->credit - (end - own_end), 0);

  g_queue_push_head (&self->shared, open_range (self, member->offset + shift, end + shift,
                                                SMALL_MEMBER + MOST_AHEAD));
  if (self->shared.length > MOST_SHARED)
    weir_zip_range_unref (g_queue_pop_tail (&self->shared));
  return self->shared.head->data;
}

WeirZipRange *
weir_zip_archive_open_member (WeirZipArchive *self, const WeirZipMember *member)
{
  guint8 *was_asked =
      &self->was_asked[member - &g_array_index (self->directory->members, WeirZipMember, 0)];
  gint64 shift = weir_zip_archive_get_shift (self);
  WeirZipRange *range;

  /* A member is asked for again because its bytes were wrong or late, so it must get fresh ones. */
  if (*was_asked || !is_small (member))
    return weir_zip_archive_open_range (self, member->offset + shift,
                                        get_likely_end (member) + shift);

  range = find_holder (self, member);
  range = range != NULL ? range : read_ahead (self, member);
  *was_asked = TRUE;
  self->last_offset = member->offset;
  self->credit = MIN (self->credit + 2 * (get_likely_end (member) - member->offset), MOST_AHEAD);
  return weir_zip_range_ref (range);
}

WeirZipRange *
weir_zip_archive_open_range (WeirZipArchive *self, gint64 start, gint64 end)
{
  return open_range (self, start, end, SMALL_MEMBER);
}

void
weir_zip_archive_forsake (WeirZipArchive *self, WeirZipRange *range)
{
  if (g_queue_remove (&self->shared, range))
    weir_zip_range_unref (range);
}

void
weir_zip_archive_stop_idle_ranges (WeirZipArchive *self)
{
  for (GList *link = self->shared.head; link != NULL; link = link->next)
    if (((WeirZipRange *) link->data)->watchers->len == 0)
      weir_zip_range_stop (link->data);
}

/* ---- Life cycle ---- */

gsize
weir_zip_archive_get_weight (const WeirZipArchive *self)
{
  gsize weight = WEIR_ZIP_TAIL + (self->range != NULL ? self->range->capacity : 0);

  for (GList *link = self->shared.head; link != NULL; link = link->next)
    weight += ((WeirZipRange *) link->data)->capacity;
  if (self->directory != NULL)
    weight += self->directory->members->len * (sizeof (WeirZipMember) + PATH_WEIGHT);
  return weight;
}

WeirZipArchive *
weir_zip_archive_new (WeirTransport *transport,
                      const WeirRequest *request,
                      WeirZipDirectory *listed)
{
  WeirZipArchive *self = g_rc_box_new0 (WeirZipArchive);
  g_autofree char *url = g_strndup (request->url, strcspn (request->url, "#"));
  /* Whatever else @request says is about the member, and not about the zip. */
  WeirRequest probe = { .url = url,
                        .provenance = request->provenance,
                        .wants = WEIR_WANT_METADATA,
                        .sign = request->sign,
                        .length = -1,
                        .has_waited = request->has_waited };

  weir_request_copy (&self->request, &probe);
  self->transport = g_object_ref (transport);
  self->listed = listed != NULL ? weir_zip_directory_ref (listed) : NULL;
  self->watchers = g_ptr_array_new ();
  self->watcher = weir_zip_watcher_new (advance, self);
  self->last_offset = -1;
  enter (self, WEIR_ZIP_PROBING, open_range (self, 0, 0, 0));
  return self;
}

WeirZipArchive *
weir_zip_archive_ref (WeirZipArchive *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_archive (gpointer data)
{
  WeirZipArchive *self = data;

  enter (self, self->stage, NULL);
  weir_zip_watcher_free (self->watcher);
  g_ptr_array_unref (self->watchers);
  g_queue_clear_full (&self->shared, (GDestroyNotify) weir_zip_range_unref);
  g_clear_pointer (&self->tail, weir_zip_range_unref);
  g_clear_pointer (&self->directory, weir_zip_directory_unref);
  g_clear_pointer (&self->listed, weir_zip_directory_unref);
  g_free (self->was_asked);
  g_free (self->target.url);
  weir_request_clear (&self->request);
  g_object_unref (self->transport);
}

void
weir_zip_archive_unref (WeirZipArchive *self)
{
  g_rc_box_release_full (self, clear_archive);
}
