#include "weir-index.h"

#include <string.h>

#include "weir-file-name.h"
#include "weir-url.h"

/* GLib's tables hold numbers as pointers. */
static gpointer
as_pointer (guint64 number)
{
  return GSIZE_TO_POINTER (number); /* NOLINT(performance-no-int-to-ptr) */
}

static const WeirPageLink *
get_link (const WeirIndex *self, guint index)
{
  return &g_array_index (self->page->links, WeirPageLink, index);
}

static WeirIndexTarget
get_target (const WeirIndex *self, guint index)
{
  return g_array_index (self->targets, WeirIndexTarget, index);
}

char *
weir_index_dup_link (const WeirIndex *self, guint index, char **name)
{
  char *url = weir_page_link_dup_url (get_link (self, index));

  weir_index_place_locate (self->place, url, get_link (self, index)->text, name);
  return url;
}

/* ---- What the page is like ---- */

/* "Index of names" is the title of an article, unless the folder is called "names". */
static gboolean
is_caption_of_index (const char *caption, const WeirIndexPlace *place)
{
  g_autofree char *name = g_path_get_basename (place->folder);
  const char *rest = caption != NULL ? strcasestr (caption, "Index of") : NULL;

  if (rest == NULL)
    return caption != NULL && (strcasestr (caption, "Directory list") != NULL ||
                               strcasestr (caption, "Directory contents") != NULL);
  rest += strlen ("Index of");
  rest += strspn (rest, ": ");
  return rest[0] == '.' || strchr (rest, '/') != NULL ||
         (weir_index_place_is_folder (place) && (rest[0] == '\0' || strstr (rest, name) != NULL));
}

static gboolean
says_next (const char *text)
{
  g_autofree char *lowered = g_ascii_strdown (text, -1);

  return g_str_has_prefix (lowered, "next") || g_str_has_suffix (lowered, " more") ||
         g_strv_contains ((const char *const[]){ "more", ">", "›", "»", "→", NULL }, lowered);
}

/* Returns how surely a link leads to the next page, from 0 for not at all. */
static guint64
rate_next_page (const WeirPageLink *link, WeirIndexTarget target, const char *url, const char *from)
{
  gboolean stays =
      target.lead == WEIR_LEADS_HERE
          ? target.has_query
          : target.lead == WEIR_LEADS_BELOW && !link->has_details && target.is_numbered_page;
  gboolean keeps_order;
  guint64 number;

  if (target.acts || g_str_equal (url, from))
    return 0;
  if (link->is_next && (stays || target.has_query || target.lead == WEIR_LEADS_BELOW))
    return G_MAXUINT64;
  if (stays && says_next (link->text))
    return G_MAXUINT64 - 1;
  if (link->relation != NULL || link->has_details || !target.is_in_query ||
      (target.has_usual_key && target.lead != WEIR_LEADS_HERE))
    return 0;
  number = weir_index_find_later_page (from, url, &keeps_order);
  return number > 0 && number < G_MAXUINT32 ? (G_MAXUINT32 - number) * 2 + keeps_order : 0;
}

static void
count_child (WeirIndex *self, const WeirPageLink *link, WeirIndexTarget target)
{
  gboolean is_folder = target.is_folder || link->says_folder ||
                       (target.is_in_query && !target.is_file && !target.has_file_name);

  self->n_children++;
  self->n_shown_children += target.is_shown;
  self->n_detailed_children += target.is_shown && link->has_details;
  self->n_folders += is_folder;
  self->n_shown_folders +=
      target.is_shown && (is_folder || !(target.has_file_name || target.is_web_page));
  self->n_query_children += target.is_in_query && target.is_shown;
  self->marks_folders |= target.is_folder && !target.is_in_query && target.is_shown;
  if (target.is_shown)
    g_hash_table_add (self->lists, as_pointer (link->block));
}

static void
count_other_link (WeirIndex *self, const WeirPageLink *link, WeirIndexTarget target)
{
  gboolean says_parent = strcasestr (link->text, "Parent Directory") != NULL;

  self->n_other_files += target.has_file_name;
  self->n_namesake_files += target.is_in_namesake && target.is_shown;
  self->n_detailed_others += target.has_file_name && target.is_shown && link->has_details;
  self->n_shown_siblings +=
      target.lead == WEIR_LEADS_ASIDE && target.is_in_ancestor && target.is_shown;
  self->has_parent_link |=
      says_parent || (g_str_has_prefix (link->text, "..") && target.lead != WEIR_LEADS_AWAY);
  if (says_parent || g_str_has_prefix (link->text, ".."))
    self->parent_block = link->block;
  self->has_bare_parent |= g_str_equal (link->target, "..");
  self->has_slashed_parent |=
      (says_parent || g_str_equal (link->text, "../")) && g_str_has_suffix (link->target, "/");
  self->has_sort_link |= target.is_in_query && (strstr (link->target, "C=N") != NULL ||
                                                strstr (link->target, "sort=n") != NULL ||
                                                strstr (link->target, "sort=size") != NULL);
  self->is_marked |= says_parent || strstr (link->target, "//caddyserver.com") != NULL;
}

WeirIndex *
weir_index_new (WeirListing *listing,
                const WeirPageLinks *page,
                const WeirIndexPlace *place,
                const char *url)
{
  WeirIndex *self = g_new0 (WeirIndex, 1);
  guint64 best_rating = 0;

  self->page = page;
  self->place = place;
  self->targets = g_array_sized_new (FALSE, FALSE, sizeof (WeirIndexTarget), page->links->len);
  self->lists = g_hash_table_new (NULL, NULL);
  self->next_page = -1;

  for (guint i = 0; i < page->links->len && weir_listing_goes_on (listing); i++)
    {
      const WeirPageLink *link = get_link (self, i);
      g_autofree char *link_url = weir_page_link_dup_url (link);
      g_autofree char *name = NULL;
      WeirIndexTarget target = weir_index_place_locate (place, link_url, link->text, &name);
      guint64 rating = rate_next_page (link, target, link_url, url);

      g_array_append_val (self->targets, target);
      if (rating > best_rating)
        self->next_page = (int) i;
      best_rating = MAX (best_rating, rating);
      if (rating == 0 && weir_index_is_child (link, target))
        count_child (self, link, target);
      else if (link->relation == NULL)
        count_other_link (self, link, target);
    }

  if (g_hash_table_size (self->lists) == 0 && self->parent_block != 0)
    g_hash_table_add (self->lists, as_pointer (self->parent_block));
  self->is_marked |= (self->has_sort_link && weir_index_place_is_folder (place)) ||
                     is_caption_of_index (page->title, place) ||
                     is_caption_of_index (page->heading, place);
  return self;
}

void
weir_index_free (WeirIndex *self)
{
  g_array_unref (self->targets);
  g_hash_table_unref (self->lists);
  g_free (self->verdicts);
  g_free (self);
}

/* ---- Verdicts ---- */

static gboolean
is_entry (WeirLinkVerdict verdict)
{
  return verdict == WEIR_LINK_FILE || verdict == WEIR_LINK_OUTSIDE_FILE ||
         verdict == WEIR_LINK_FOLDER || verdict == WEIR_LINK_UNKNOWN;
}

/* A plain link is better than one with a query, which may only show a preview. */
static guint
rank (const WeirIndex *self, guint index)
{
  return (self->verdicts[index] == WEIR_LINK_FOLDER) * 8 + !get_target (self, index).has_query * 4 +
         get_target (self, index).is_shown * 2 + (get_link (self, index)->size > 0);
}

/* A plain link to a file can stand beside a folder of the same name, as in a bucket. Two rows that
 * name their files by numbers can also show one name. */
static gboolean
are_namesakes (const WeirIndex *self, guint file, guint other)
{
  if (get_target (self, file).is_named_by_text && get_target (self, other).is_named_by_text)
    return get_link (self, file)->row != get_link (self, other)->row;
  return self->verdicts[file] == WEIR_LINK_FILE && self->verdicts[other] == WEIR_LINK_FOLDER &&
         !get_target (self, file).has_query && get_target (self, other).is_folder &&
         get_link (self, file)->row != get_link (self, other)->row;
}

/* A link that reaches into a listed subfolder repeats a row of that folder's own index. */
static void
drop_links_into_folders (WeirIndex *self, GHashTable *best)
{
  for (guint i = 0; i < self->targets->len; i++)
    if (get_target (self, i).is_deeper &&
        (is_entry (self->verdicts[i]) || self->verdicts[i] == WEIR_LINK_STRAY))
      {
        g_autofree char *name = NULL;
        guint first;

        g_free (weir_index_dup_link (self, i, &name));
        name[strcspn (name, "/")] = '\0';
        first = GPOINTER_TO_UINT (g_hash_table_lookup (best, as_pointer (weir_url_hash (name))));
        if (first > 0 && self->verdicts[first - 1] == WEIR_LINK_FOLDER)
          self->verdicts[i] = WEIR_LINK_REPEAT;
      }
}

static void
keep_best_links (WeirIndex *self, WeirListing *listing)
{
  /* This table maps the hash of each name to the number of its best link, counted from 1. */
  g_autoptr (GHashTable) best = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->targets->len && weir_listing_goes_on (listing); i++)
    {
      g_autofree char *name = NULL;
      g_autofree char *url =
          is_entry (self->verdicts[i]) ? weir_index_dup_link (self, i, &name) : NULL;
      /* Two files that are served from elsewhere may have one name. */
      const char *identity = self->verdicts[i] == WEIR_LINK_OUTSIDE_FILE ? url : name;
      gpointer key = url != NULL ? as_pointer (weir_url_hash (identity)) : NULL;
      guint rival = url != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (best, key)) : 0;

      if (url == NULL ||
          (rival > 0 && (are_namesakes (self, i, rival - 1) || are_namesakes (self, rival - 1, i))))
        continue;
      if (rival > 0 && rank (self, i) <= rank (self, rival - 1))
        {
          self->verdicts[i] = WEIR_LINK_REPEAT;
          continue;
        }
      if (rival > 0)
        self->verdicts[rival - 1] = WEIR_LINK_REPEAT;
      g_hash_table_insert (best, key, as_pointer (i + 1));
    }
  drop_links_into_folders (self, best);
}

/* A row may have further links, such as one to a preview. They count only if they show a name. */
static void
settle_row (WeirIndex *self, guint first, guint end)
{
  gboolean is_accounted = FALSE;

  for (guint i = first; i < end; i++)
    is_accounted |= is_entry (self->verdicts[i]) || (self->verdicts[i] == WEIR_LINK_NAVIGATION &&
                                                     get_link (self, i)->text[0] != '\0' &&
                                                     get_target (self, i).lead == WEIR_LEADS_ABOVE);
  for (guint i = first; i < end && is_accounted; i++)
    if (self->verdicts[i] == WEIR_LINK_STRAY && get_target (self, i).acts)
      self->verdicts[i] = WEIR_LINK_ACTION;
    else if (self->verdicts[i] == WEIR_LINK_STRAY && !get_target (self, i).is_shown)
      self->verdicts[i] = WEIR_LINK_REPEAT;
}

/* Once some rows are served from another folder, every link into that folder is a row. */
static void
take_fellow_files (WeirIndex *self)
{
  g_autoptr (GHashTable) parents = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->targets->len; i++)
    if (self->verdicts[i] == WEIR_LINK_OUTSIDE_FILE)
      g_hash_table_add (parents, as_pointer (get_target (self, i).parent_hash));
  for (guint i = 0; i < self->targets->len; i++)
    {
      WeirIndexTarget target = get_target (self, i);

      if ((self->verdicts[i] == WEIR_LINK_NAVIGATION || self->verdicts[i] == WEIR_LINK_STRAY) &&
          target.lead >= WEIR_LEADS_BELOW && (target.has_file_name || target.is_web_page) &&
          !target.has_query && get_link (self, i)->relation == NULL &&
          g_hash_table_contains (parents, as_pointer (target.parent_hash)))
        self->verdicts[i] = WEIR_LINK_OUTSIDE_FILE;
    }
}

void
weir_index_judge_links (WeirIndex *self, WeirListing *listing, WeirIndexFacts facts)
{
  guint first = 0;

  facts.marks_folders |= self->marks_folders || (self->is_marked && self->has_slashed_parent &&
                                                 self->n_detailed_children > 0);
  facts.has_bare_parent = self->has_bare_parent;
  facts.has_details = self->n_detailed_children + self->n_detailed_others > 0;
  facts.has_children = self->n_children > 0;
  facts.has_pages |= self->next_page >= 0;
  self->verdicts = g_new0 (guint8, self->targets->len + 1);

  for (guint i = 0; i < self->targets->len; i++)
    {
      const WeirPageLink *link = get_link (self, i);
      gboolean is_in_list = g_hash_table_size (self->lists) == 0 ||
                            g_hash_table_contains (self->lists, as_pointer (link->block));

      self->verdicts[i] = weir_index_judge (&facts, link, get_target (self, i), is_in_list);
      if (i + 1 < self->targets->len && get_link (self, i + 1)->row == link->row)
        continue;
      settle_row (self, first, i + 1);
      first = i + 1;
    }

  if (!facts.takes_any_file)
    take_fellow_files (self);
  if (facts.is_index && self->next_page >= 0)
    {
      WeirIndexTarget next = get_target (self, self->next_page);
      gboolean stays = next.lead == WEIR_LEADS_HERE || next.lead == WEIR_LEADS_BELOW;

      self->verdicts[self->next_page] = stays ? WEIR_LINK_NEXT_PAGE : WEIR_LINK_STRAY;
    }
  keep_best_links (self, listing);
}
