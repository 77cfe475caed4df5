#include "config.h"

#include "weir-sources-page.h"

#include <glib/gi18n-lib.h>

#include "weir-list-view.h"
#include "weir-report-page.h"
#include "weir-signed-link.h"
#include "weir-source-chooser.h"
#include "weir-text.h"
#include "weir-url.h"

#define MAX_ROWS 200

/* A removal can be undone until it is decided. */
typedef struct
{
  WeirReportPage *page; /* (owned) */
  char *address;        /* (owned) */
  GArray *rows;         /* (owned) (nullable) NULL until the engine has answered. */
} Removal;

/* ---- Removing ---- */

static void
removal_clear (gpointer data)
{
  Removal *removal = data;

  g_object_unref (removal->page);
  g_free (removal->address);
  g_clear_pointer (&removal->rows, g_array_unref);
}

static void
removal_unref (gpointer removal)
{
  g_rc_box_release_full (removal, removal_clear);
}

/* Returns NULL if the task has failed or the list has closed. */
static WeirImportReport *
finish_task (const Removal *removal, GObject *engine, GAsyncResult *result)
{
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);
  WeirWorkspace *workspace = weir_report_page_get_workspace (removal->page);

  weir_report_page_refresh (removal->page);
  if (workspace != NULL && report->error != NULL)
    weir_workspace_report_problem (workspace, report->error->message);
  return workspace != NULL && report->error == NULL ? g_steal_pointer (&report) : NULL;
}

static void
on_restored (GObject *engine, GAsyncResult *result, gpointer removal)
{
  G_GNUC_UNUSED g_autoptr (WeirImportReport) report = finish_task (removal, engine, result);

  removal_unref (removal);
}

static void
restore (WeirEngine *engine, gpointer data)
{
  Removal *removal = data;

  weir_engine_restore_source_async (engine, removal->address, on_restored,
                                    g_rc_box_acquire (removal));
}

static void
decide (WeirWorkspace *workspace, gboolean undone, gpointer data)
{
  Removal *removal = data;

  if (undone)
    weir_workspace_request (workspace, restore, g_rc_box_acquire (removal), removal_unref);
  weir_workspace_change_rows (workspace, undone ? WEIR_ROWS_RESTORE : WEIR_ROWS_FORGET,
                              removal->rows);
  removal_unref (removal);
}

static void
on_removed (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Removal *removal = user_data;
  g_autoptr (WeirImportReport) report = finish_task (removal, engine, result);

  if (report != NULL)
    {
      removal->rows = g_array_ref (report->rows);
      weir_workspace_offer_undo (weir_report_page_get_workspace (removal->page),
                                 _ ("Source removed. Its files stay."), decide,
                                 g_rc_box_acquire (removal), FALSE);
    }
  removal_unref (removal);
}

static void
start_removing (WeirEngine *engine, gpointer data)
{
  Removal *removal = data;

  weir_engine_remove_source_async (engine, removal->address, on_removed,
                                   g_rc_box_acquire (removal));
}

static void
remove_source (GSimpleAction *action, GVariant *address, gpointer page)
{
  WeirWorkspace *workspace = weir_report_page_get_workspace (page);
  Removal *removal;

  if (workspace == NULL)
    return;
  removal = g_rc_box_new (Removal);
  *removal =
      (Removal){ .page = g_object_ref (page), .address = g_variant_dup_bytestring (address, NULL) };
  weir_workspace_request (workspace, start_removing, removal, removal_unref);
}

/* ---- Choosing again ---- */

static void
import_chosen (GtkWidget *list_view, const WeirImport *import)
{
  weir_list_view_import (WEIR_LIST_VIEW (list_view), import);
}

static void
choose_again (GSimpleAction *action, GVariant *source, gpointer page)
{
  WeirWorkspace *workspace = weir_report_page_get_workspace (page);
  g_autoptr (WeirSelection) earlier = NULL;
  const char *address;
  const char *choices;

  g_variant_get (source, "(^&ay^&ay)", &address, &choices);
  earlier = weir_selection_parse (choices);
  if (workspace != NULL)
    weir_source_chooser_present_again (gtk_widget_get_ancestor (page, WEIR_TYPE_LIST_VIEW),
                                       workspace, address, earlier, import_chosen);
}

/* ---- Showing ---- */

/* The folder's record has only a hash in place of a query. */
static char *
dup_shown_address (const char *address)
{
  g_autofree char *known = g_strndup (
      address, weir_signed_link_is_hidden (address) ? strcspn (address, "?") : strlen (address));
  g_autofree char *bare = weir_url_strip_login (known);
  g_autofree char *masked = weir_url_mask_secrets (bare);

  return weir_text_printable (masked);
}

static void
copy_address (GSimpleAction *action, GVariant *address, gpointer page)
{
  g_autofree char *shown = dup_shown_address (g_variant_get_bytestring (address));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (page), shown);
}

static void
append_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static GMenu *
new_menu (const WeirSourceFacts *source)
{
  GMenu *menu = g_menu_new ();

  if (!weir_signed_link_is_hidden (source->address))
    append_item (menu, _ ("Choose _Files Again…"), "sources.choose",
                 g_variant_new ("(^ay^ay)", source->address,
                                source->choices != NULL ? source->choices : ""));
  append_item (menu, _ ("_Copy Address"), "sources.copy",
               g_variant_new_bytestring (source->address));
  append_item (menu, _ ("_Remove Source"), "sources.remove",
               g_variant_new_bytestring (source->address));
  return menu;
}

static char *
describe_files (const WeirSourceStanding *standing)
{
  g_autofree char *size = g_format_size (standing->bytes);

  if (standing->saved == standing->files)
    /* Translators: %s is a size. */
    return g_strdup_printf (ngettext ("%'u file, %s", "%'u files, %s", standing->files),
                            standing->files, size);
  /* Translators: %s is the size of the saved files. */
  return g_strdup_printf (
      ngettext ("%'u of %'u file saved, %s", "%'u of %'u files saved, %s", standing->files),
      standing->saved, standing->files, size);
}

static char *
describe_check (gint64 time)
{
  g_autofree char *when = weir_report_page_describe_time (time);

  /* Translators: %s is like "today at 14:03" or "on 3 Feb 2026 at 14:03". */
  return time > 0 ? g_strdup_printf (_ ("Checked %s"), when) : g_strdup (_ ("Not checked yet"));
}

static void
add_source (WeirReportPage *page, const WeirSourceStanding *standing)
{
  const WeirSourceFacts *source = standing->source;
  g_autofree char *address = dup_shown_address (source->address);
  g_autofree char *choices = weir_source_describe_choices (source->choices);
  g_autofree char *check = describe_check (source->checked_at);
  g_autofree char *files = describe_files (standing);
  g_autofree char *subtitle = standing->files > 0 ? g_strjoin (" · ", choices, files, check, NULL)
                                                  : g_strjoin (" · ", choices, check, NULL);
  g_autofree char *key = g_strjoin ("\n", source->address, source->choices, NULL);
  g_autoptr (GMenu) menu = new_menu (source);

  weir_report_page_add_row (page, &(WeirReportRow){ .icon_name = "folder-remote-symbolic",
                                                    .title = address,
                                                    .subtitle = subtitle,
                                                    .menu = G_MENU_MODEL (menu),
                                                    .key = key });
}

static void
add_sum (WeirReportPage *page, const char *title, const WeirSourceStanding *sum)
{
  g_autofree char *files = describe_files (sum);

  weir_report_page_add_row (
      page,
      &(WeirReportRow){ .icon_name = "view-list-symbolic", .title = title, .subtitle = files });
}

static void
show (WeirReportPage *page, gpointer result)
{
  GPtrArray *standings = result;
  const WeirSourceStanding *links = NULL;
  WeirSourceStanding rest = { 0 };
  guint n_sources = 0;

  for (guint i = 0; i < standings->len; i++)
    {
      const WeirSourceStanding *standing = standings->pdata[i];

      if (standing->source == NULL)
        links = standing;
      else if (n_sources++ < MAX_ROWS)
        add_source (page, standing);
      else
        rest = (WeirSourceStanding){ .files = rest.files + standing->files,
                                     .saved = rest.saved + standing->saved,
                                     .bytes = rest.bytes + standing->bytes };
    }
  if (n_sources > MAX_ROWS)
    {
      guint n_more = n_sources - MAX_ROWS;
      g_autofree char *title =
          g_strdup_printf (ngettext ("And %'u more", "And %'u more", n_more), n_more);

      add_sum (page, title, &rest);
    }
  if (links != NULL && n_sources > 0)
    add_sum (page, _ ("Single Links"), links);
}

GtkWidget *
weir_sources_page_new (WeirWorkspace *workspace)
{
  static const WeirReportKind kind = { .query = weir_engine_find_sources_async,
                                       .free_result = (GDestroyNotify) g_ptr_array_unref,
                                       .show = show,
                                       .poll_seconds = 60 };
  static const GActionEntry entries[] = {
    { .name = "choose", .activate = choose_again, .parameter_type = "(ayay)" },
    { .name = "copy", .activate = copy_address, .parameter_type = "ay" },
    { .name = "remove", .activate = remove_source, .parameter_type = "ay" },
  };
  GtkWidget *page = weir_report_page_new (&kind, _ ("Sources"), workspace);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), page);
  gtk_widget_insert_action_group (page, "sources", G_ACTION_GROUP (actions));
  return page;
}
