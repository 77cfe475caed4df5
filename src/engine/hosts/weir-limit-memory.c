#include "weir-limit-memory.h"

#include "weir-options.h"

#define MAX_HOSTS 5000
#define FORGOTTEN_AFTER (60 * G_TIME_SPAN_DAY)

typedef struct
{
  WeirFinding finding;
  gint64 time; /* The wall-clock time, in seconds. */
} Entry;

struct _WeirLimitMemory
{
  GMutex lock;
  char *path;          /* (owned) (nullable) */
  GHashTable *entries; /* (owned) Maps a host's name to its Entry. */
  gboolean has_news;
};

WeirLimitMemory *
weir_limit_memory_new (void)
{
  WeirLimitMemory *self = g_new0 (WeirLimitMemory, 1);

  g_mutex_init (&self->lock);
  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
weir_limit_memory_free (WeirLimitMemory *self)
{
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->entries);
  g_free (self->path);
  g_free (self);
}

static GTimeSpan
get_age (const Entry *entry)
{
  return g_get_real_time () - entry->time * G_USEC_PER_SEC;
}

static void
keep (WeirLimitMemory *self, const char *host, Entry entry)
{
  if (g_hash_table_contains (self->entries, host) || g_hash_table_size (self->entries) < MAX_HOSTS)
    g_hash_table_insert (self->entries, g_strdup (host), g_memdup2 (&entry, sizeof entry));
}

/* A line holds a host, its limit, 1 or 0 for whether the limit was settled, and the time. */
static void
read_line (WeirLimitMemory *self, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  const Entry *old;
  guint64 limit;
  Entry entry;

  if (g_strv_length (words) != 4 ||
      !g_ascii_string_to_unsigned (words[1], 10, 1, WEIR_MAX_JOBS, &limit, NULL) ||
      !g_ascii_string_to_signed (words[3], 10, 0, G_MAXUINT32, &entry.time, NULL))
    return;

  entry.finding = (WeirFinding){ limit, words[2][0] == '1' };
  old = g_hash_table_lookup (self->entries, words[0]);
  if (get_age (&entry) < FORGOTTEN_AFTER && (old == NULL || old->time < entry.time))
    keep (self, words[0], entry);
}

void
weir_limit_memory_load (WeirLimitMemory *self, const char *path)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  if (path == NULL)
    return;

  g_file_get_contents (path, &text, NULL, NULL);
  lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  g_mutex_lock (&self->lock);
  if (self->path == NULL)
    self->path = g_strdup (path);
  for (GStrv line = lines; *line != NULL; line++)
    read_line (self, *line);
  g_mutex_unlock (&self->lock);
}

static void
append_line (gpointer host, gpointer value, gpointer text)
{
  const Entry *entry = value;

  g_string_append_printf (text, "%s %u %d %" G_GINT64_FORMAT "\n", (char *) host,
                          entry->finding.limit, entry->finding.is_settled, entry->time);
}

void
weir_limit_memory_save (WeirLimitMemory *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folder = NULL;

  if (!g_atomic_int_get (&self->has_news))
    return;

  /* Another Weir process may have written the file meanwhile. */
  weir_limit_memory_load (self, self->path);
  g_mutex_lock (&self->lock);
  g_hash_table_foreach (self->entries, append_line, text);
  g_atomic_int_set (&self->has_news, FALSE);
  g_mutex_unlock (&self->lock);

  folder = g_path_get_dirname (self->path);
  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents_full (self->path, text->str, (gssize) text->len,
                            G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

gboolean
weir_limit_memory_find (WeirLimitMemory *self,
                        const char *host,
                        WeirFinding *finding,
                        GTimeSpan *age)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Entry *entry = g_hash_table_lookup (self->entries, host);

  if (entry == NULL)
    return FALSE;
  *finding = entry->finding;
  *age = get_age (entry);
  return TRUE;
}

void
weir_limit_memory_note (WeirLimitMemory *self, const char *host, WeirFinding finding)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->path == NULL)
    return;
  keep (self, host, (Entry){ finding, g_get_real_time () / G_USEC_PER_SEC });
  g_atomic_int_set (&self->has_news, TRUE);
}
