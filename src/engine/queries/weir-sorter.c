#include "weir-sorter.h"

#include <stdlib.h>
#include <string.h>

#include "weir-queries.h"
#include "weir-url.h"

#define TEXT_BLOCK (1 << 20)
/* A URL can stand in for a name, and be far longer than anybody reads. */
#define MAX_TEXT 300

typedef struct
{
  union
  {
    const char *text; /* (unowned) */
    gint64 number;
  };
  guint id;
  gint16 sign; /* The direction, or 0 for a row that comes last either way. */
  gint16 is_text;
} Key;

typedef struct
{
  WeirSort sort;
  gint16 sign;
  GArray *keys;        /* (unowned) */
  GStringChunk *texts; /* (unowned) */
} Sorting;

/* Rows that need attention come first. */
static gint64
rank_status (const WeirFile *file)
{
  if (weir_state_get_group (file->state) == WEIR_GROUP_FAILED)
    return file->cause != WEIR_CAUSE_NONE ? file->cause : WEIR_N_CAUSES;
  if (weir_state_get_group (file->state) == WEIR_GROUP_DONE)
    return WEIR_N_CAUSES + 4 + (file->state == WEIR_STATE_SKIPPED);
  if (file->state == WEIR_STATE_PAUSED)
    return WEIR_N_CAUSES + 3;
  return WEIR_N_CAUSES + 1 + !(file->flags & WEIR_FILE_NEXT);
}

static const char *
keep_title (Sorting *sorting, const WeirFile *file)
{
  g_autofree char *title = weir_file_dup_title (file);
  g_autofree char *folded = g_str_is_ascii (title) || !g_utf8_validate (title, -1, NULL)
                                ? g_ascii_strdown (title, -1)
                                : g_utf8_casefold (title, -1);

  return g_string_chunk_insert_len (sorting->texts, folded, strnlen (folded, MAX_TEXT));
}

static void
add_key (const WeirFile *file, gpointer user_data)
{
  Sorting *sorting = user_data;
  g_autofree char *host =
      sorting->sort == WEIR_SORT_HOST ? weir_url_dup_host (file->links.url) : NULL;
  Key key = { .id = file->id,
              sorting->sign,
              (gint16) (host != NULL || sorting->sort == WEIR_SORT_NAME) };

  if (host != NULL)
    key.text = g_string_chunk_insert_const (sorting->texts, host);
  else if (key.is_text)
    key.text = keep_title (sorting, file);
  else
    key.number = sorting->sort == WEIR_SORT_SIZE ? weir_file_get_size (file) : rank_status (file);
  if (!key.is_text && key.number < 0)
    key.sign = 0;
  g_array_append_val (sorting->keys, key);
}

static int
compare_keys (const void *a, const void *b)
{
  const Key *one = a;
  const Key *other = b;
  int order = one->is_text ? strverscmp (one->text, other->text)
                           : (one->number > other->number) - (one->number < other->number);

  if (one->sign != other->sign)
    return one->sign == 0 ? 1 : -1;
  return order != 0 ? order * one->sign : (one->id > other->id) - (one->id < other->id);
}

/* Ids that are not in the list follow those that are, in case their rows are restored. */
static WeirOrder *
make_order (const GArray *keys, guint length)
{
  WeirOrder order = { length, g_new0 (guint, length), g_new0 (guint, length) };
  guint rank = 1;

  for (guint i = 0; i < keys->len; i++)
    order.ranks[g_array_index (keys, Key, i).id] = rank++;
  for (guint id = 1; id < length; id++)
    {
      if (order.ranks[id] == 0)
        order.ranks[id] = rank++;
      order.ids[order.ranks[id]] = id;
    }
  return g_memdup2 (&order, sizeof order);
}

WeirOrder *
weir_sorter_run (
    WeirStore *store, WeirSort sort, gboolean descending, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (Key));
  g_autoptr (GStringChunk) texts = g_string_chunk_new (TEXT_BLOCK);
  guint last_id;

  if (!weir_query_each_file (
          store, weir_store_load, add_key,
          &(Sorting){ .sort = sort, .sign = descending ? -1 : 1, .keys = keys, .texts = texts },
          cancellable, error))
    return NULL;

  last_id = keys->len > 0 ? g_array_index (keys, Key, keys->len - 1).id : 0;
  if (keys->len > 0)
    qsort (keys->data, keys->len, sizeof (Key), compare_keys);
  return make_order (keys, last_id + 1);
}
