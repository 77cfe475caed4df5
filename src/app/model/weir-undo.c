#include "config.h"

#include "weir-undo.h"

#include <glib/gi18n-lib.h>

/* A removal of rows can be undone until it is decided. The struct is reference-counted. */
typedef struct
{
  WeirWorkspace *workspace; /* (owned) */
  GArray *rows;             /* (owned) */
  char *message;            /* (owned) */
  gboolean is_decided;
} Removal;

static void
removal_clear (gpointer data)
{
  Removal *removal = data;

  g_object_unref (removal->workspace);
  g_array_unref (removal->rows);
  g_free (removal->message);
}

static void
removal_unref (gpointer removal)
{
  g_rc_box_release_full (removal, removal_clear);
}

static void
on_parts_loaded (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Removal *removal = user_data;
  g_autoptr (GPtrArray) files = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);
  gint64 bytes = 0;

  for (guint i = 0; files != NULL && i < files->len; i++)
    bytes += weir_partial_get_size (&((WeirFile *) files->pdata[i])->partial);
  if (bytes > 0 && !removal->is_decided)
    {
      g_autofree char *size = g_format_size (bytes);
      /* Translators: "3 removed from the list", and a size. */
      g_autofree char *message = g_strdup_printf (
          _ ("%s. %s of unfinished downloads will be deleted."), removal->message, size);

      weir_workspace_reword_undo (removal->workspace, message);
    }
  removal_unref (removal);
}

static void
load_parts (WeirEngine *engine, gpointer data)
{
  Removal *removal = data;

  weir_engine_load_partial_async (engine, removal->rows, on_parts_loaded,
                                  g_rc_box_acquire (removal));
}

static void
decide_removal (WeirWorkspace *workspace, gboolean undone, gpointer data)
{
  Removal *removal = data;

  removal->is_decided = TRUE;
  weir_workspace_change_rows (workspace, undone ? WEIR_ROWS_RESTORE : WEIR_ROWS_FORGET,
                              removal->rows);
  removal_unref (removal);
}

void
weir_undo_remove_rows (WeirWorkspace *workspace, GArray *rows, const char *message)
{
  Removal *removal = g_rc_box_new (Removal);

  *removal = (Removal){ .workspace = g_object_ref (workspace),
                        .rows = g_array_ref (rows),
                        .message = g_strdup (message) };
  weir_workspace_offer_undo (workspace, message, decide_removal, g_rc_box_acquire (removal), FALSE);
  weir_workspace_take_out_rows (workspace, rows);
  weir_workspace_request (workspace, load_parts, removal, removal_unref);
}

static void
decide_addition (WeirWorkspace *workspace, gboolean undone, gpointer data)
{
  g_autoptr (GArray) rows = data;

  if (undone)
    weir_workspace_discard_rows (workspace, rows);
}

void
weir_undo_note_added_rows (WeirWorkspace *workspace, GArray *rows, const char *message)
{
  weir_workspace_offer_undo (workspace, message, decide_addition, g_array_ref (rows), TRUE);
}
