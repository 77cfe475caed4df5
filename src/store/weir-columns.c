#include "weir-columns.h"

#include "weir-file-name.h"
#include "weir-store-private.h"

/* The table's columns follow the id and the list in WEIR_SELECT_FILES. */
#define FIRST_COLUMN 2
#define N_OTHERS 3

typedef enum
{
  TYPE_INT,
  TYPE_INT64,
  TYPE_TEXT,
  TYPE_SIZE,   /* A rough size is stored below zero. */
  TYPE_CAUSE,  /* A cause is stored as its name. */
  TYPE_RANGES, /* Ranges are stored as text. */
  /* This column holds the name as file systems that ignore case see it. It is never read back. */
  TYPE_FOLDED,
} Type;

#define DESCRIBE(name, type, member, sets)                                                         \
  { #name, TYPE_##type, G_STRUCT_OFFSET (WeirFile, member), sets },

static const struct
{
  const char *name;
  Type type;
  glong offset;
  WeirColumns sets;
} columns[] = { WEIR_EACH_COLUMN (DESCRIBE) };

WeirFile *
weir_store_read_file (sqlite3_stmt *row)
{
  WeirFile *file = weir_file_new ();

  file->id = sqlite3_column_int64 (row, 0);
  for (int i = 0; i < (int) G_N_ELEMENTS (columns); i++)
    {
      gpointer member = G_STRUCT_MEMBER_P (file, columns[i].offset);
      sqlite3_value *value = sqlite3_column_value (row, FIRST_COLUMN + i);

      if (columns[i].type == TYPE_INT)
        *(int *) member = sqlite3_value_int (value);
      else if (columns[i].type == TYPE_INT64 || columns[i].type == TYPE_SIZE)
        *(gint64 *) member = sqlite3_value_int64 (value);
      else if (columns[i].type == TYPE_TEXT)
        *(char **) member = g_strdup ((const char *) sqlite3_value_text (value));
      else if (columns[i].type == TYPE_RANGES)
        file->partial.ranges = weir_ranges_parse ((const char *) sqlite3_value_text (value));
      else if (columns[i].type == TYPE_CAUSE && weir_state_is_failure (file->state))
        file->cause = weir_cause_parse ((const char *) sqlite3_value_text (value));
    }

  file->expected.size_is_rough = file->expected.size < 0;
  file->expected.size = ABS (file->expected.size);
  if (!file->partial.claimed)
    weir_partial_clear (&file->partial);
  return file;
}

/* The statement is kept for good, since the database finds its prepared form by its address. */
static const char *
get_update (WeirColumns set)
{
  static char *statements[WEIR_COLUMNS_ALL + 1];

  if (g_once_init_enter (&statements[set]))
    {
      GString *sql = g_string_new (NULL);

      for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
        if (columns[i].sets & set)
          g_string_append_printf (sql, "%s %s = ?", sql->len == 0 ? "UPDATE files SET" : ",",
                                  columns[i].name);
      g_once_init_leave (&statements[set],
                         g_string_free (g_string_append (sql, " WHERE id = ?"), FALSE));
    }
  return statements[set];
}

static const char *
get_insert (void)
{
  static char *statement;

  if (g_once_init_enter (&statement))
    {
      g_autoptr (GString) names = g_string_new (NULL);
      g_autoptr (GString) marks = g_string_new (NULL);

      for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
        if (columns[i].sets & WEIR_COLUMNS_ALL)
          {
            g_string_append_printf (names, "%s, ", columns[i].name);
            g_string_append (marks, "?, ");
          }
      g_once_init_leave (
          &statement,
          g_strdup_printf (
              "INSERT INTO files (%sid, list, lane, source, seen) VALUES (%s?, ?, ?, nullif(?, 0), 0)",
              names->str, marks->str));
    }
  return statement;
}

/* Runs @sql with one @set of the columns of @file, its id, and the three nullable @others. */
static void
run_with_columns (WeirStore *store,
                  const char *sql,
                  const WeirFile *file,
                  WeirColumns set,
                  const WeirValue *others)
{
  g_autofree char *ranges = weir_ranges_to_string (file->partial.ranges);
  g_autofree char *folded = set & WEIR_COLUMNS_NAME ? weir_file_name_dup_folded (file->name) : NULL;
  const char *const texts[] = {
    [TYPE_CAUSE] = weir_cause_get_name (file->cause), [TYPE_RANGES] = ranges, [TYPE_FOLDED] = folded
  };
  WeirValue values[G_N_ELEMENTS (columns) + 1 + N_OTHERS];
  gsize n_values = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      gconstpointer member = G_STRUCT_MEMBER_P (file, columns[i].offset);
      Type type = columns[i].type;

      if (!(columns[i].sets & set))
        continue;
      if (type == TYPE_INT || type == TYPE_INT64)
        values[n_values++] =
            WEIR_INT (type == TYPE_INT ? *(const int *) member : *(const gint64 *) member);
      else if (type == TYPE_SIZE)
        values[n_values++] = WEIR_STORED_SIZE (file->expected);
      else
        values[n_values++] = WEIR_TEXT (type == TYPE_TEXT ? *(char *const *) member : texts[type]);
    }
  values[n_values] = WEIR_INT (file->id);
  for (gsize i = 0; others != NULL && i < N_OTHERS; i++)
    values[++n_values] = others[i];
  weir_database_run (store->database, sql, values);
}

void
weir_store_write (WeirStore *store, const WeirFile *file, WeirColumns set)
{
  run_with_columns (store, get_update (set), file, set, NULL);
}

void
weir_store_write_new (WeirStore *store, const WeirFile *file, gint64 list, guint host_run)
{
  run_with_columns (
      store, get_insert (), file, WEIR_COLUMNS_ALL,
      WEIR_VALUES (WEIR_INT (list), WEIR_INT (host_run), WEIR_INT (file->expected.source)));
}
