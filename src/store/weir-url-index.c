#include "weir-url-index.h"

#include <stdlib.h>
#include <string.h>

#include "weir-migrations.h"
#include "weir-signed-link.h"
#include "weir-state.h"

#define SLOT_BITS 19
#define N_SLOTS (1u << SLOT_BITS)
#define MAX_GATHERED (N_SLOTS / 2)
#define FILTER_WORDS (1u << 20)
#define FACT_LAST_ID "last keyed id"

typedef struct
{
  gint64 key;
  guint id; /* The id is 0 in a free slot. */
} Slot;

struct _WeirUrlIndex
{
  WeirDatabase *database; /* (unowned) */
  /* (owned) (nullable) This hash table uses open addressing, and is made on first use. */
  Slot *slots;
  guint n_gathered;
  /* This Bloom filter holds the keys on disk. It is NULL if the disk had keys before. */
  guint64 *written; /* (owned) (nullable) */
};

/* Returns the three bits that stand for @key in its word of the filter. */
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
write_key (WeirUrlIndex *index, gint64 key, guint id)
{
  weir_database_run (index->database, "INSERT OR IGNORE INTO url_keys VALUES (?, ?)",
                     WEIR_VALUES (WEIR_INT (key), WEIR_INT (id)));
  if (index->written != NULL)
    index->written[key % FILTER_WORDS] |= get_filter_bits (key);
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
    write_key (index, index->slots[i].key, index->slots[i].id);
  weir_database_set_fact (index->database, FACT_LAST_ID, last_id);

  memset (index->slots, 0, N_SLOTS * sizeof (Slot));
  index->n_gathered = 0;
}

static void
gather (WeirUrlIndex *index, const char *url, guint id)
{
  Slot slot = { weir_migrations_make_key (url), id };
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
  rows = weir_database_query (index->database,
                              "SELECT url, id FROM files WHERE id > ? AND page ISNULL",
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

typedef struct
{
  const char *url; /* (unowned) */
  guint id;
  int rank;
} Match;

/* An old queue may have a row for each link to a file. The identical link counts most, then a
 * saved file, then a part file. */
static void
consider_rows (WeirUrlIndex *index, const char *sql, gint64 value, Match *match)
{
  sqlite3_stmt *rows = weir_database_query (
      index->database, sql, WEIR_VALUES (WEIR_INT (value), WEIR_INT (WEIR_STATE_DONE)));

  while (weir_database_step (index->database, rows))
    {
      const char *url = (const char *) sqlite3_column_text (rows, 1);
      int rank = g_str_equal (url, match->url) ? G_MAXINT : sqlite3_column_int (rows, 2);

      if (rank > match->rank && weir_signed_link_is_same_file (url, match->url))
        *match = (Match){ match->url, sqlite3_column_int64 (rows, 0), rank };
    }
}

#define SELECT_MATCHES "SELECT id, url, 1 + (part_claimed > 0) + 2 * (state = ?2) FROM "

guint
weir_url_index_find (WeirUrlIndex *index, const char *url)
{
  gint64 key = weir_migrations_make_key (url);
  Match match = { .url = url };

  ensure_loaded (index);
  for (guint i = key % N_SLOTS; index->slots[i].id != 0; i = (i + 1) % N_SLOTS)
    if (index->slots[i].key == key)
      consider_rows (index, SELECT_MATCHES "files WHERE id = ?1", index->slots[i].id, &match);
  if (match.rank < G_MAXINT && may_be_on_disk (index, key))
    consider_rows (index, SELECT_MATCHES "url_keys CROSS JOIN files USING (id) WHERE key = ?1", key,
                   &match);
  return match.id;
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
                     WEIR_VALUES (WEIR_INT (weir_migrations_make_key (url)), WEIR_INT (id)));
}

void
weir_url_index_move (WeirUrlIndex *index, const char *from, const char *to, guint id)
{
  ensure_loaded (index);
  weir_url_index_remove (index, from, id);
  write_key (index, weir_migrations_make_key (to), id);
}

void
weir_url_index_reset (WeirUrlIndex *index)
{
  g_clear_pointer (&index->slots, g_free);
  g_clear_pointer (&index->written, g_free);
  index->n_gathered = 0;
}
