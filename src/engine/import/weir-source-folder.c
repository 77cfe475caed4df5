#include "config.h"

#include "weir-source-folder.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-ftp-wildcard.h"
#include "weir-store-sources.h"
#include "weir-url.h"

#define MAX_SAMPLES 64

static char *
dup_top (const char *path)
{
  return path != NULL && strchr (path, '/') != NULL ? g_strndup (path, strcspn (path, "/")) : NULL;
}

/* A window's list keeps its old sources, so only one that is being listed was given just now.
 * An update also lists an old source, whose server may have moved if it has not answered. */
static gboolean
is_given_too (WeirListTools *tools, const WeirSourceFacts *rival)
{
  return rival->is_listed && (tools->mode != WEIR_ENGINE_INTERACTIVE ||
                              (weir_store_is_being_listed (tools->store, rival->number) &&
                               !weir_store_has_only_old_files (tools->store, rival->number)));
}

static void
set_top_apart (WeirStore *store, WeirSourceFacts *source, const WeirSourceFacts *rival)
{
  g_autofree char *name =
      weir_source_facts_name_apart (source->own_top, source->address, rival->address);

  source->top = weir_store_is_top_taken (store, name)
                    ? g_strdup_printf ("%s %.6s", name, source->id)
                    : g_steal_pointer (&name);
}

/* The matches of a wildcard may be saved with no folder. An update knows only sources that have
 * one, so such a source gets a name that is its alone, and that is never made. */
static char *
dup_nominal_top (const WeirSourceFacts *source)
{
  g_autoptr (WeirSelection) selection = weir_ftp_wildcard_find (source->address) != NULL
                                            ? weir_selection_parse (source->choices)
                                            : NULL;
  g_autofree char *public = NULL;

  if (weir_selection_get_depth (selection) != 1)
    return NULL;
  public = weir_source_facts_dup_public (source->address);
  return g_strdup_printf ("wildcard-%016" G_GINT64_MODIFIER "x", (guint64) weir_url_hash (public));
}

void
weir_source_folder_reserve (WeirListTools *tools, guint number, const WeirEntry *first_request)
{
  g_autoptr (WeirListingRequest) request = weir_listing_request_parse (first_request->listing);
  g_autoptr (WeirSourceFacts) source = weir_store_load_source (tools->store, number);
  g_autoptr (GPtrArray) rivals = NULL;

  if (source == NULL || source->top != NULL)
    return;
  g_free (source->own_top);
  source->top = dup_nominal_top (source);
  source->own_top = source->top != NULL ? g_strdup (source->top) : dup_top (request->folder);
  rivals = weir_store_load_rivals (tools->store, source);
  for (guint i = 0; i < rivals->len && source->top == NULL; i++)
    if (is_given_too (tools, rivals->pdata[i]))
      set_top_apart (tools->store, source, rivals->pdata[i]);
  weir_store_save_source (tools->store, source);
}

/* On one server, another path mostly holds other data, as 2023/data and 2024/data do. Their sizes
 * and times may even agree by chance, so only a checksum shows a move. */
static gboolean
is_same_file (const WeirFile *row, const WeirListedFile *file)
{
  g_autoptr (WeirUrl) before = weir_url_parse (row->links.url, NULL);
  g_autoptr (WeirUrl) now = weir_url_parse (file->url, NULL);

  if (before == NULL || now == NULL)
    return FALSE;
  if (g_str_equal (before->path, now->path) ||
      (file->checksum != NULL && g_strcmp0 (file->checksum, row->expected.checksum) == 0))
    return TRUE;
  return (!g_str_equal (before->host, now->host) || before->port != now->port) &&
         (file->size == 0 || file->size == row->expected.size || file->size == row->saved.size);
}

/* A source has moved if at least half of a sample of its files are at the new address. */
static gboolean
has_moved (WeirStore *store, const WeirSourceFacts *rival, const WeirListing *listing)
{
  guint n_samples = MIN (listing->files->len, MAX_SAMPLES);
  guint n_same = 0;

  for (guint i = 0; i < n_samples; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile,
                                                   (guint64) i * listing->files->len / n_samples);
      g_autofree char *path = weir_source_facts_replace_top (file->name, rival->top);
      g_autoptr (WeirFile) row = weir_store_find_by_path (store, rival->number, path, NULL, NULL);

      n_same += row != NULL && is_same_file (row, file);
    }
  return n_same > 0 && n_same * 2 >= weir_store_count_files_of (store, rival->number, n_samples);
}

static void
take_over (WeirStore *store, WeirSourceFacts *source, WeirSourceFacts *rival)
{
  g_autofree char *choices = source->choices;

  weir_store_merge_sources (store, rival->number, source->number);
  g_free (source->id);
  source->id = g_steal_pointer (&rival->id);
  source->top = g_steal_pointer (&rival->top);
  source->choices = weir_selection_unite (rival->is_forgotten ? NULL : rival->choices, choices);
  source->since = MAX (source->since, rival->since + rival->is_forgotten);
}

static void
tell_choice (WeirListing *listing,
             const WeirSourceFacts *source,
             const WeirSourceFacts *holder,
             gboolean is_move)
{
  g_autofree char *address = weir_url_mask_secrets (holder->address);

  if (is_move)
    /* Translators: a folder's name, and an address. */
    weir_listing_remark (listing, _ ("“%s” now follows this address in place of %s"), source->top,
                         address);
  else
    /* Translators: two names of folders, and an address. */
    weir_listing_remark (listing, _ ("saved in “%s”, because “%s” has the files of %s"),
                         source->top, holder->top, address);
}

static void
choose (WeirListTools *tools, WeirSourceFacts *source, WeirListing *listing)
{
  g_autoptr (GPtrArray) rivals = weir_store_load_rivals (tools->store, source);
  const WeirSourceFacts *holder = NULL;

  for (guint i = 0; i < rivals->len && source->top == NULL; i++)
    {
      WeirSourceFacts *rival = rivals->pdata[i];
      gboolean is_empty = weir_store_count_files_of (tools->store, rival->number, 1) == 0;

      if (rival->top == NULL)
        continue;
      /* A source with no file here gives up its folder. Another queue may still have its rows. */
      if (!is_given_too (tools, rival) && (is_empty ? g_str_equal (rival->top, source->own_top)
                                                    : has_moved (tools->store, rival, listing)))
        {
          take_over (tools->store, source, rival);
          if (!is_empty)
            tell_choice (listing, source, rival, TRUE);
        }
      else if (!is_empty && g_ascii_strcasecmp (rival->top, source->own_top) == 0)
        holder = rival;
    }
  if (source->top == NULL && holder != NULL)
    {
      set_top_apart (tools->store, source, holder);
      tell_choice (listing, source, holder, FALSE);
    }
  else if (source->top == NULL)
    source->top = g_strdup (source->own_top);
}

char *
weir_source_folder_choose (WeirListTools *tools, guint number, WeirListing *listing)
{
  g_autofree char *own_top = listing->files->len > 0
                                 ? dup_top (g_array_index (listing->files, WeirListedFile, 0).name)
                                 : NULL;
  g_autoptr (WeirSourceFacts) source = weir_store_load_source (tools->store, number);

  if (source == NULL || (own_top == NULL && listing->files->len > 0))
    return NULL;
  if (own_top != NULL && (source->top == NULL || g_strcmp0 (source->own_top, own_top) != 0))
    {
      g_clear_pointer (&source->top, g_free);
      g_free (source->own_top);
      source->own_top = g_steal_pointer (&own_top);
      choose (tools, source, listing);
      weir_store_save_source (tools->store, source);
    }
  return g_steal_pointer (&source->top);
}
