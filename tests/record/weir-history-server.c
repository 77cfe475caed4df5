/* This file serves a history's files, below an index, as a bucket or over FTP. */

#include <string.h>

#include "weir-error.h"
#include "weir-history.h"

#define KEYS_PER_PAGE 5
/* FTP does not tell the time, so Weir has only its own clock, which is this far ahead. */
#define FTP_CLOCK_ERROR (G_GINT64_CONSTANT (3) * 86400)

const char *const weir_history_paths[] = {
  "a.dat", "b.dat", "c.dat", "d.dat", "sub/deep/e.dat", "sub/f.dat", "sub/g.dat", "two/h.dat",
};

typedef enum
{
  FAULT_BUSY,
  FAULT_FORBIDDEN,
  FAULT_CUT,
  FAULT_CUT_SILENTLY, /* Only listings have this fault and the next. */
  FAULT_NOT_FOUND,
  FAULT_NONE,
} Fault;

static struct
{
  const WeirHistory *history;
  guint32 faults;
  GPtrArray *asked;
} server;

static char *
dup_origin (const WeirHistory *self)
{
  return g_strdup_printf (self->kind == WEIR_SERVER_BUCKET ? "https://host%u.s3.amazonaws.com/"
                          : self->kind == WEIR_SERVER_FTP  ? "ftp://host%u.test/"
                                                           : "http://host%u.test/",
                          self->host);
}

char *
weir_history_dup_address (const WeirHistory *self)
{
  g_autofree char *origin = dup_origin (self);

  return g_strconcat (origin, "data/", NULL);
}

static gboolean
is_served_below (int path, const char *folder)
{
  return server.history->served[path].content != NULL &&
         g_str_has_prefix (weir_history_paths[path], folder);
}

static char *
dup_tag (const WeirServedFile *file)
{
  /* A bucket's tag depends on the bytes alone, and a web server's on the time. */
  if (server.history->kind == WEIR_SERVER_BUCKET)
    return g_strdup_printf ("\"v%u\"", file->content->number);
  return g_strdup_printf (server.history->kind == WEIR_SERVER_INDEX_WITH_TAGS
                              ? "\"%" G_GINT64_FORMAT "\""
                              : "%" G_GINT64_FORMAT,
                          file->time);
}

static char *
dup_row (const WeirServedFile *file, const char *name, gboolean is_folder)
{
  const WeirHistory *history = server.history;
  gboolean is_winter = history->summer_ends != 0 && file->time >= history->summer_ends;
  g_autoptr (GDateTime) time =
      g_date_time_new_from_unix_utc (file->time + history->zone - (is_winter ? 3600 : 0));
  g_autofree char *date =
      g_date_time_format (time, history->kind == WEIR_SERVER_FTP ? "%b %d %H:%M" : "%F %H:%M");
  const char *slash = is_folder ? "/" : "";
  gsize size = strlen (file->content->text);

  if (history->kind == WEIR_SERVER_FTP)
    return g_strdup_printf ("%crw-r--r-- 1 0 0 %zu %s %s\r\n", is_folder ? 'd' : '-', size, date,
                            name);
  if (history->kind == WEIR_SERVER_INDEX_WITH_ROWS)
    return g_strdup_printf ("<a href=\"%s%s\">%s%s</a> %s %zu\n", name, slash, name, slash, date,
                            size);
  return g_strdup_printf ("<a href=\"%s%s\">%s%s</a>\n", name, slash, name, slash);
}

static char *
dup_index (const char *folder)
{
  gboolean is_ftp = server.history->kind == WEIR_SERVER_FTP;
  GString *page = g_string_new (
      is_ftp ? "total 0\r\n" : "<html><head><title>Index of /data</title></head><body><pre>\n");
  g_autofree char *last = NULL;

  for (int i = 0; i < WEIR_HISTORY_N_PATHS; i++)
    if (is_served_below (i, folder))
      {
        const char *rest = weir_history_paths[i] + strlen (folder);
        char *name = g_strndup (rest, strcspn (rest, "/"));
        g_autofree char *row =
            dup_row (&server.history->served[i], name, strchr (rest, '/') != NULL);

        if (g_strcmp0 (name, last) != 0)
          g_string_append (page, row);
        g_free (last);
        last = name;
      }
  g_string_append (page, is_ftp ? "" : "</pre></body></html>\n");
  return g_string_free (page, FALSE);
}

static char *
dup_bucket_page (const char *query)
{
  const char *token = strstr (query, "continuation-token=");
  int path = token != NULL ? (int) g_ascii_strtoll (strchr (token, '=') + 1, NULL, 10) : 0;
  GString *page = g_string_new ("<?xml version=\"1.0\"?>\n<ListBucketResult>");

  for (int n_keys = 0; path < WEIR_HISTORY_N_PATHS && n_keys < KEYS_PER_PAGE; path++)
    if (is_served_below (path, ""))
      {
        const WeirServedFile *file = &server.history->served[path];
        g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (file->time);
        g_autofree char *date = g_date_time_format_iso8601 (time);
        g_autofree char *tag = dup_tag (file);

        g_string_append_printf (page,
                                "<Contents><Key>data/%s</Key><LastModified>%s</LastModified>"
                                "<ETag>%s</ETag><Size>%zu</Size></Contents>",
                                weir_history_paths[path], date, tag, strlen (file->content->text));
        n_keys++;
      }
  if (path < WEIR_HISTORY_N_PATHS)
    g_string_append_printf (
        page, "<IsTruncated>true</IsTruncated><NextContinuationToken>%d</NextContinuationToken>",
        path);
  else
    g_string_append (page, "<IsTruncated>false</IsTruncated>");
  g_string_append (page, "</ListBucketResult>");
  return g_string_free (page, FALSE);
}

static char *
dup_file (const WeirServedFile *file, const WeirRequest *request, WeirReplyFacts *facts)
{
  gboolean is_same;

  facts->validator = dup_tag (file);
  facts->time = file->time;
  is_same = g_strcmp0 (request->validator, facts->validator) == 0;
  facts->is_unchanged = is_same && request->wants == WEIR_WANT_METADATA;
  if (is_same && request->offset > 0)
    {
      facts->status = 206;
      facts->fit = WEIR_FIT_CONTINUES;
    }
  return g_strdup (file->content->text);
}

/* Returns NULL if the server has nothing at that link. An old host has nothing at all. */
static char *
dup_body (const WeirRequest *request, WeirReplyFacts *facts)
{
  g_autofree char *origin = dup_origin (server.history);
  const char *path = g_str_has_prefix (request->url, origin) ? request->url + strlen (origin) : "";

  if (path[0] == '?')
    {
      facts->content_type = g_strdup ("application/xml");
      return dup_bucket_page (path);
    }
  if (!g_str_has_prefix (path, "data/"))
    return NULL;
  if (g_str_has_suffix (path, "/"))
    {
      facts->content_type = g_strdup ("text/html");
      return dup_index (path + strlen ("data/"));
    }
  for (int i = 0; i < WEIR_HISTORY_N_PATHS; i++)
    if (is_served_below (i, path + strlen ("data/")))
      return dup_file (&server.history->served[i], request, facts);
  return NULL;
}

/* A fault depends on the link and not on the order of requests, which threads may vary. Half of
 * the faults pass after one request. */
static Fault
choose_fault (const WeirRequest *request, GRand *random, gboolean is_first)
{
  if (server.faults == 0 || g_rand_int_range (random, 0, 3) > 0 ||
      (g_rand_boolean (random) && !is_first))
    return FAULT_NONE;
  /* The FTP transport never passes a cut listing off as whole. */
  if (server.history->kind == WEIR_SERVER_FTP)
    return g_rand_int_range (random, 0, FAULT_CUT_SILENTLY);
  return g_rand_int_range (random, 0,
                           request->wants == WEIR_WANT_LISTING ? FAULT_NONE : FAULT_CUT_SILENTLY);
}

static GBytes *
fail (WeirReplyFacts *facts, guint status)
{
  weir_reply_facts_clear (facts);
  *facts = WEIR_REPLY_FACTS_INIT;
  facts->status = status;
  facts->failure = g_error_new (
      WEIR_ERROR, status == 500 ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_FAILED, "HTTP %u", status);
  return g_bytes_new (NULL, 0);
}

/* Returns how often the link was asked for before. */
static int
note_request (const char *url)
{
  int count = 0;

  for (guint i = 0; i < server.asked->len; i++)
    count += g_str_equal (server.asked->pdata[i], url);
  g_ptr_array_add (server.asked, g_strdup (url));
  return count;
}

static GBytes *
serve (const WeirRequest *request, WeirReplyFacts *facts, gpointer unused)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (server.faults ^ g_str_hash (request->url));
  int repeats = note_request (request->url);
  Fault fault = choose_fault (request, random, repeats == 0);
  g_autofree char *body = NULL;
  int size;

  facts->status = 200;
  facts->has_clock = server.history->kind != WEIR_SERVER_FTP;
  facts->now = server.history->now + 5 + (facts->has_clock ? 0 : FTP_CLOCK_ERROR);
  body = dup_body (request, facts);
  if (body == NULL || fault == FAULT_NOT_FOUND)
    return fail (facts, 404);
  if (fault == FAULT_BUSY || fault == FAULT_FORBIDDEN)
    return fail (facts, fault == FAULT_BUSY ? 500 : 403);

  size = (int) strlen (body);
  facts->unframed = fault == FAULT_CUT_SILENTLY;
  facts->length = facts->unframed ? -1 : size;
  if (fault != FAULT_NONE)
    size = (g_rand_int_range (random, 0, size) + repeats) % (size - 1);
  return g_bytes_new (body, size);
}

WeirFakeServer
weir_history_make_server (const WeirHistory *self, const WeirRunPlan *plan)
{
  server.history = self;
  server.faults = plan->faults;
  g_clear_pointer (&server.asked, g_ptr_array_unref);
  server.asked = g_ptr_array_new_with_free_func (g_free);
  return (WeirFakeServer){ .serve = serve, .bytes_per_second = plan->is_slow ? 400 : 0 };
}
