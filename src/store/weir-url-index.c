#include "weir-url-index.h"

#include <stdlib.h>
#include <string.h>

#include "weir-url.h"

#define SLOT_BITS 19
#define N_SLOTS (1u << SLOT_BITS)
#define MAX_GATHERED (N_SLOTS / 2)
#define FILTER_WORDS (1u << 20)
#define FACT_LAST_ID "last keyed id"

typedef struct
{
  gint64 key;
  guint id; /* 0 in a free slot. */
} Slot;

struct _WeirUrlIndex
{
  WeirDatabase *database; /* Borrowed. */
  Slot *slots;            /* Owned; NULL until the first use. Open addressing. */
  guint n_gathered;
  guint64 *written; /* Owned: a Bloom filter of the keys on disk. NULL if some were there before. */
};

/* Part of the queue format. The high half ignores the URL's last three digits, which puts the
 * neighbours in a numbered series on one page. */
static gint64
make_key (const char *url)
{
  g_autofree char *family = g_strdup (url);
  guint digits = 0;

  for (char *p = family + strlen (family); p > family && digits < 3; p--)
    if (g_ascii_isdigit (p[-1]))
      {
        p[-1] = '0';
        digits++;
      }
  return (gint64) ((weir_url_hash (family) >> 33 << 32) | (weir_url_hash (url) & G_MAXUINT32));
}

/* Three bits of the word that the key's lowest bits choose. */
static guint64
get_filter_bits (gint64 key)
{
  guint64 one = 1;

  return one << (key >> 20 & 63) | one << (key >> 26 & 63) | one << (key >> 32 & 63);
}

static gboolean
may_be_on_disk (const WeirUrlIndex *index, gint64 key)
{
  return index->written == NULL ||
         (~index->written[key % FILTER_WORDS] & get_filter_bits (key)) == 0;
}

static int
compare_slots (const void *a, const void *b)
{
  gint64 first = ((const Slot *) a)->key;
  gint64 second = ((const Slot *) b)->key;

  return (first > second) - (first < second);
}

static void
write_gathered (WeirUrlIndex *index, guint last_id)
{
  guint n = 0;

  for (guint i = 0; i < N_SLOTS; i++)
    if (index->slots[i].id != 0)
      index->slots[n++] = index->slots[i];
  qsort (index->slots, n, sizeof (Slot), compare_slots);

  for (guint i = 0; i < n; i++)
    weir_database_run (index->database, "INSERT OR IGNORE INTO url_keys VALUES (?, ?)",
                       WEIR_VALUES (WEIR_INT (index->slots[i].key), WEIR_INT (index->slots[i].id)));
  for (guint i = 0; i < n && index->written != NULL; i++)
    index->written[index->slots[i].key % FILTER_WORDS] |= get_filter_bits (index->slots[i].key);
  weir_database_set_fact (index->database, FACT_LAST_ID, last_id);

  memset (index->slots, 0, N_SLOTS * sizeof (Slot));
  index->n_gathered = 0;
}

static void
gather (WeirUrlIndex *index, const char *url, guint id)
{
  Slot slot = { make_key (url), id };
  guint i = slot.key % N_SLOTS;

  while (index->slots[i].id != 0)
    i = (i + 1) % N_SLOTS;
  index->slots[i] = slot;
  if (++index->n_gathered == MAX_GATHERED)
    write_gathered (index, id);
}

static void
ensure_loaded (WeirUrlIndex *index)
{
  sqlite3_stmt *rows;
  guint last_id;

  if (index->slots != NULL)
    return;

  last_id = weir_url_index_get_last_id (index);
  index->written = last_id == 0 ? g_new0 (guint64, FILTER_WORDS) : NULL;
  index->slots = g_new0 (Slot, N_SLOTS);
  rows = weir_database_query (index->database, "SELECT url, id FROM files WHERE id > ?",
                              WEIR_VALUES (WEIR_INT (last_id)));
  while (weir_database_step (index->database, rows))
    gather (index, (const char *) sqlite3_column_text (rows, 0), sqlite3_column_int64 (rows, 1));
}

WeirUrlIndex *
weir_url_index_new (WeirDatabase *database)
{
  WeirUrlIndex *index = g_new0 (WeirUrlIndex, 1);

  index->database = database;
  return index;
}

void
weir_url_index_free (WeirUrlIndex *index)
{
  weir_url_index_reset (index);
  g_free (index);
}

guint
weir_url_index_get_last_id (WeirUrlIndex *index)
{
  return weir_database_get_fact (index->database, FACT_LAST_ID);
}

guint
weir_url_index_find (WeirUrlIndex *index, const char *url)
{
  gint64 key = make_key (url);

  ensure_loaded (index);
  for (guint i = key % N_SLOTS; index->slots[i].id != 0; i = (i + 1) % N_SLOTS)
    if (index->slots[i].key == key &&
        weir_database_run (index->database, "SELECT 1 FROM files WHERE id = ? AND url = ?",
                           WEIR_VALUES (WEIR_INT (index->slots[i].id), WEIR_TEXT (url))))
      return index->slots[i].id;

  if (!may_be_on_disk (index, key))
    return 0;
  return weir_database_run (index->database,
                            "SELECT id FROM url_keys CROSS JOIN files USING (id)"
                            " WHERE key = ? AND url = ?",
                            WEIR_VALUES (WEIR_INT (key), WEIR_TEXT (url)));
}

void
weir_url_index_add (WeirUrlIndex *index, const char *url, guint id)
{
  ensure_loaded (index);
  gather (index, url, id);
}

void
weir_url_index_remove (WeirUrlIndex *index, const char *url, guint id)
{
  /* A key that is still in memory can stay: every hit is checked against its row. */
  weir_database_run (index->database, "DELETE FROM url_keys WHERE key = ? AND id = ?",
                     WEIR_VALUES (WEIR_INT (make_key (url)), WEIR_INT (id)));
}

void
weir_url_index_reset (WeirUrlIndex *index)
{
  g_clear_pointer (&index->slots, g_free);
  g_clear_pointer (&index->written, g_free);
  index->n_gathered = 0;
}
