/* This kind of job lists a folder, and follows the links in it. Its body is made of the lines that
 * weir-sftp-entry.h describes, and ends without an error only once the server has said that there
 * are no more names. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>

#include "weir-error.h"
#include "weir-sftp-entry.h"
#include "weir-sftp-job.h"

/* OpenSSH sends 100 names for each request, so a folder of 1,500 takes one round trip. */
#define BATCHES_IN_FLIGHT 16
#define MAX_LINKS_IN_FLIGHT 256
#define MAX_UNREAD (1 << 20)

/* A Link is an entry that is being followed. The folder itself is one too. */
typedef struct
{
  WeirSftpEntry entry;
  guint n_replies;
} Link;

typedef struct
{
  WeirSftpJob job;
  guint n_opening; /* This many of the first requests have not been answered. */
  guint n_batches; /* This many requests for names have not been answered. */
  gboolean has_all_names;
  GQueue unfollowed; /* (owned) These are the bare names of the links that await their turn. */
  GHashTable *links; /* (owned) (nullable) This is a set of Link. */
  GString *unread;   /* (owned) (nullable) */
} FolderJob;

static void on_names (gpointer owner, const WeirSftpReply *reply, gpointer unused);
static void follow (FolderJob *self, const char *name, const char *path);

static char *
dup_path_of (const FolderJob *self, const char *name)
{
  return g_strconcat (self->job.path, g_str_has_suffix (self->job.path, "/") ? "" : "/", name,
                      NULL);
}

static gboolean
has_room (const FolderJob *self)
{
  return g_hash_table_size (self->links) < MAX_LINKS_IN_FLIGHT && self->unread->len < MAX_UNREAD;
}

static void
free_link (gpointer data)
{
  g_autofree Link *link = data;

  weir_sftp_entry_clear (&link->entry);
}

static void
advance (FolderJob *self)
{
  if (self->job.session == NULL || self->n_opening > 0)
    return;

  while (self->unfollowed.length > 0 && has_room (self))
    {
      g_autofree char *name = g_queue_pop_head (&self->unfollowed);
      g_autofree char *path = dup_path_of (self, name);

      follow (self, name, path);
    }
  for (; !self->has_all_names && self->n_batches < BATCHES_IN_FLIGHT && has_room (self);
       self->n_batches++)
    weir_sftp_job_ask (&self->job, WEIR_SFTP_READDIR, NULL, on_names, NULL);

  self->job.facts.status = 200;
  weir_sftp_job_wake (&self->job);
  if (self->has_all_names && self->n_batches == 0 && self->unfollowed.length == 0 &&
      g_hash_table_size (self->links) == 0)
    weir_sftp_job_finish (&self->job);
}

static void
describe (WeirSftpEntry *entry, const WeirSftpAttributes *attributes)
{
  entry->size = MAX (attributes->size, 0);
  entry->time = MAX (attributes->time, 0);
  if (attributes->type == S_IFDIR)
    entry->type = WEIR_SFTP_ENTRY_FOLDER;
  else if (attributes->type == S_IFREG || attributes->type == 0)
    entry->type = WEIR_SFTP_ENTRY_FILE;
  else
    entry->type = WEIR_SFTP_ENTRY_SPECIAL;
}

static void
count_reply (FolderJob *self, Link *link)
{
  if (++link->n_replies < 2)
    return;
  weir_sftp_entry_write (&link->entry, self->unread);
  g_hash_table_remove (self->links, link);
  advance (self);
}

static void
on_target (gpointer owner, const WeirSftpReply *reply, gpointer detail)
{
  Link *link = detail;

  if (reply->type == WEIR_SFTP_ATTRS)
    describe (&link->entry, &reply->attributes);
  else
    link->entry.type = reply->status == WEIR_SFTP_NO_SUCH_FILE ? WEIR_SFTP_ENTRY_DANGLING
                                                               : WEIR_SFTP_ENTRY_UNKNOWN;
  count_reply (owner, link);
}

static void
on_real_path (gpointer owner, const WeirSftpReply *reply, gpointer detail)
{
  Link *link = detail;
  WeirSftpBytes entries = reply->bytes;
  WeirSftpAttributes attributes;
  WeirSftpBytes name;

  if (reply->type == WEIR_SFTP_NAME && weir_sftp_packet_take_entry (&entries, &name, &attributes))
    link->entry.real_path = g_strndup (name.data, name.size);
  count_reply (owner, link);
}

static void
follow (FolderJob *self, const char *name, const char *path)
{
  Link *link = g_new0 (Link, 1);

  link->entry.name = g_strdup (name);
  g_hash_table_add (self->links, link);
  weir_sftp_job_ask (&self->job, WEIR_SFTP_STAT, path, on_target, link);
  weir_sftp_job_ask (&self->job, WEIR_SFTP_REALPATH, path, on_real_path, link);
}

static void
add_entry (FolderJob *self, WeirSftpBytes name, const WeirSftpAttributes *attributes)
{
  g_auto (WeirSftpEntry) entry = { .name = g_strndup (name.data, name.size) };
  gboolean is_whole = strlen (entry.name) == name.size;

  describe (&entry, attributes);
  if (!is_whole)
    entry.type = WEIR_SFTP_ENTRY_UNKNOWN;

  if (is_whole && (attributes->type == S_IFLNK || attributes->type == 0))
    g_queue_push_tail (&self->unfollowed, g_steal_pointer (&entry.name));
  else
    weir_sftp_entry_write (&entry, self->unread);
}

static void
on_names (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FolderJob *self = owner;
  WeirSftpBytes entries = reply->bytes;
  WeirSftpAttributes attributes;
  WeirSftpBytes name;

  self->n_batches--;
  self->has_all_names |= reply->status == WEIR_SFTP_EOF;
  /* A server may object to the requests that were sent ahead, past the end. */
  if (reply->type == WEIR_SFTP_STATUS && !self->has_all_names)
    weir_sftp_job_fail_as_told (&self->job, reply);
  while (reply->type == WEIR_SFTP_NAME &&
         weir_sftp_packet_take_entry (&entries, &name, &attributes))
    add_entry (self, name, &attributes);
  advance (self);
}

static void
on_described (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FolderJob *self = owner;

  self->n_opening--;
  if (reply->attributes.type == S_IFREG)
    weir_sftp_job_fail (
        &self->job, 404,
        g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED, _ ("a file, not a folder")));
  advance (self);
}

/* OpenSSH opens a folder that may be read but not entered, and then lists it as empty. */
static void
on_entered (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FolderJob *self = owner;

  self->n_opening--;
  if (reply->status == WEIR_SFTP_PERMISSION_DENIED)
    weir_sftp_job_fail_as_told (&self->job, reply);
  advance (self);
}

static void
on_opened (gpointer owner, const WeirSftpReply *reply, gpointer unused)
{
  FolderJob *self = owner;

  self->n_opening--;
  if (reply->type == WEIR_SFTP_STATUS)
    weir_sftp_job_fail_as_told (&self->job, reply);
  else
    self->job.handle = g_string_new_len (reply->bytes.data, (gssize) reply->bytes.size);
  advance (self);
}

static void
start (WeirSftpJob *job)
{
  FolderJob *self = (FolderJob *) job;
  g_autofree char *inside = dup_path_of (self, ".");

  self->links = g_hash_table_new_full (NULL, NULL, free_link, NULL);
  self->unread = g_string_new (NULL);
  self->n_opening = 3;
  weir_sftp_job_ask (job, WEIR_SFTP_STAT, job->path, on_described, NULL);
  weir_sftp_job_ask (job, WEIR_SFTP_STAT, inside, on_entered, NULL);
  weir_sftp_job_ask (job, WEIR_SFTP_OPENDIR, job->path, on_opened, NULL);
  follow (self, ".", job->path);
}

static gsize
read_lines (WeirSftpJob *job, guint8 *buffer, gsize size)
{
  FolderJob *self = (FolderJob *) job;
  gsize n_read = self->unread != NULL ? MIN (size, self->unread->len) : 0;

  if (n_read == 0)
    return 0;
  memcpy (buffer, self->unread->str, n_read);
  g_string_erase (self->unread, 0, (gssize) n_read);
  advance (self);
  return n_read;
}

static void
clear (WeirSftpJob *job)
{
  FolderJob *self = (FolderJob *) job;

  g_queue_clear_full (&self->unfollowed, g_free);
  g_clear_pointer (&self->links, g_hash_table_unref);
  if (self->unread != NULL)
    g_string_free (self->unread, TRUE);
}

const WeirSftpJobKind weir_sftp_folder_job = {
  .size = sizeof (FolderJob), .start = start, .read = read_lines, .clear = clear
};
