#include "config.h"

#include "weir-source-removal.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-queries.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"
#include "weir-url.h"

static char *
dup_bare (const char *address)
{
  char *bare = weir_url_strip_login (address);
  gsize length = strcspn (bare, "?#");

  bare[length - (length > 0 && bare[length - 1] == '/')] = '\0';
  return bare;
}

/* Weir shows no address's query, so the rest is enough if it fits only one source. */
static WeirSourceFacts *
find_source (WeirIntake *intake, const char *address)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  WeirSourceFacts *exact = weir_store_find_source (store, NULL, address);
  g_autoptr (GPtrArray) sources = NULL;
  g_autofree char *wanted = NULL;

  if (exact != NULL)
    return exact;

  sources = weir_store_load_sources_of (store, intake->options->folder);
  wanted = dup_bare (address);
  for (guint i = sources->len; i-- > 0;)
    {
      g_autofree char *bare = dup_bare (((WeirSourceFacts *) sources->pdata[i])->address);

      if (!g_str_equal (bare, wanted))
        g_ptr_array_remove_index (sources, i);
    }
  return sources->len == 1 && (strchr (address, '?') == NULL || strstr (address, "***") != NULL)
             ? g_ptr_array_steal_index (sources, 0)
             : NULL;
}

/* Unlike most lines of the record, this one cannot be worked out again from the folder, so the user
 * is told if it could not be written. */
static gboolean
set_forgotten (WeirIntake *intake, const char *address, gboolean is_forgotten, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  g_autoptr (WeirSourceFacts) source = find_source (intake, address);

  if (source == NULL)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                           _ ("This address names none of the folder’s sources, or several"));
      return FALSE;
    }
  weir_source_facts_set_forgotten (source, is_forgotten);
  weir_store_save_source (store, source);
  if (!weir_intake_commit (intake, error) || !weir_store_flush (store, error))
    return FALSE;

  if (!weir_record_note_source (intake->tools->record, source->number) && source->recorded != 0)
    weir_publisher_add_problem (
        intake->tools->publisher,
        _ ("The folder’s record cannot be written, so other programs do not know of this change yet."));
  return TRUE;
}

gboolean
weir_source_removal_catch_up (WeirIntake *intake, GError **error)
{
  g_autoptr (GPtrArray) forgotten =
      weir_store_load_forgotten_sources (weir_intake_begin_batch (intake), NULL);

  return weir_intake_commit (intake, error) &&
         (forgotten->len == 0 ||
          weir_query_each_span (intake->tools->store, NULL, weir_store_remove_forgotten,
                                intake->report->rows, NULL, error));
}

gboolean
weir_source_removal_forget (WeirIntake *intake, const char *address, GError **error)
{
  return set_forgotten (intake, address, TRUE, error) &&
         weir_source_removal_catch_up (intake, error);
}

gboolean
weir_source_removal_undo (WeirIntake *intake, const char *address, GError **error)
{
  return set_forgotten (intake, address, FALSE, error);
}
