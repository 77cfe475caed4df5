#include "weir-selection.h"

#include <fnmatch.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-zip-link.h"

#define FORM "(^as^as^as^as^asu)"
/* A selection that opens zips is stored as a pair of the form above and this one. */
#define ZIP_FORM "(b^as)"

/* A source remembers this many different selections. */
#define MAX_UNITED 1000

static int
compare_lines (gconstpointer first, gconstpointer second)
{
  return strcmp (*(char *const *) first, *(char *const *) second);
}

static GStrv
or_empty (GStrv strings)
{
  static char *empty[] = { NULL };

  return strings != NULL ? strings : empty;
}

WeirSelection *
weir_selection_copy (const WeirSelection *self)
{
  g_autofree char *text = weir_selection_to_string (self);

  return weir_selection_parse (text);
}

void
weir_selection_free (WeirSelection *self)
{
  g_clear_pointer (&self->other, weir_selection_free);
  g_strfreev (self->include);
  g_strfreev (self->exclude);
  g_strfreev (self->choices);
  g_strfreev (self->left_out_types);
  g_strfreev (self->only_types);
  g_strfreev (self->opened_zips);
  g_free (self);
}

static gboolean
opens_any_zip (const WeirSelection *self)
{
  return self->opens_zips || or_empty (self->opened_zips)[0] != NULL;
}

char *
weir_selection_to_string (const WeirSelection *self)
{
  WeirSelection parts = self != NULL ? *self : (WeirSelection){ 0 };
  g_autoptr (GVariant) value = g_variant_ref_sink (g_variant_new (
      FORM, or_empty (parts.include), or_empty (parts.exclude), or_empty (parts.choices),
      or_empty (parts.left_out_types), or_empty (parts.only_types), parts.depth));
  g_autoptr (GVariant) with_zips = g_variant_ref_sink (
      g_variant_new ("(*" ZIP_FORM ")", value, parts.opens_zips, or_empty (parts.opened_zips)));
  g_autofree char *own = g_variant_print (opens_any_zip (&parts) ? with_zips : value, FALSE);
  g_autofree char *others = parts.other != NULL ? weir_selection_to_string (parts.other) : NULL;

  return g_strjoin ("\n", own, others, NULL);
}

WeirSelection *
weir_selection_parse (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text != NULL && text[0] != '\0' ? text : " ", "\n", -1);
  WeirSelection *first = NULL;

  for (guint i = MIN (g_strv_length (lines), MAX_UNITED); i > 0; i--)
    {
      g_autoptr (GVariant) value =
          g_variant_parse (G_VARIANT_TYPE ("(asasasasasu)"), lines[i - 1], NULL, NULL, NULL);
      g_autoptr (GVariant) with_zips =
          g_variant_parse (G_VARIANT_TYPE ("((asasasasasu)(bas))"), lines[i - 1], NULL, NULL, NULL);
      WeirSelection *self = g_new0 (WeirSelection, 1);

      if (with_zips != NULL && value == NULL)
        g_variant_get (with_zips, "(*" ZIP_FORM ")", &value, &self->opens_zips, &self->opened_zips);
      if (value != NULL)
        g_variant_get (value, FORM, &self->include, &self->exclude, &self->choices,
                       &self->left_out_types, &self->only_types, &self->depth);
      self->other = first;
      first = self;
    }
  return first;
}

char *
weir_selection_unite (const char *first, const char *second)
{
  g_autofree char *everything = weir_selection_to_string (NULL);
  g_autofree char *both = g_strjoin ("\n", second, first, NULL);
  g_auto (GStrv) lines = g_strsplit (both, "\n", -1);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  gboolean has_everything = g_strv_contains ((const char *const *) lines, everything);

  /* A selection that wants every file wants no member of a zip. */
  if (has_everything)
    g_ptr_array_add (kept, everything);
  for (gsize i = 0; lines[i] != NULL && kept->len < MAX_UNITED; i++)
    if ((!has_everything || g_str_has_prefix (lines[i], "((")) &&
        !g_ptr_array_find_with_equal_func (kept, lines[i], g_str_equal, NULL))
      g_ptr_array_add (kept, lines[i]);
  g_ptr_array_sort (kept, compare_lines);
  return g_strjoinv ("\n", (GStrv) kept->pdata);
}

guint
weir_selection_get_depth (const WeirSelection *self)
{
  guint depth = 0;

  for (; self != NULL && self->depth > 0; self = self->other)
    depth = MAX (depth, self->depth);
  return self == NULL ? depth : 0;
}

/* Tries @path without up to @n_skipped of its first folders. */
static gboolean
matches (const char *glob, const char *path, guint n_skipped)
{
  g_autofree char *whole = NULL;

  if (strchr (glob, '/') == NULL)
    return fnmatch (glob, weir_file_name_get_base (path), 0) == 0;

  whole = g_strconcat (glob + strspn (glob, "/"), g_str_has_suffix (glob, "/") ? "*" : "", NULL);
  while (fnmatch (whole, path, 0) != 0)
    {
      path = strchr (path, '/');
      if (path == NULL || n_skipped-- == 0)
        return FALSE;
      path++;
    }
  return TRUE;
}

static gboolean
matches_any (GStrv globs, const char *path, guint n_skipped)
{
  for (globs = or_empty (globs); *globs != NULL; globs++)
    if (matches (*globs, path, n_skipped))
      return TRUE;
  return FALSE;
}

static gboolean
is_chosen (const WeirSelection *self, const char *path)
{
  const char *best = "+";

  for (GStrv choice = or_empty (self->choices); *choice != NULL; choice++)
    if (strlen (*choice) >= strlen (best) &&
        (g_str_has_suffix (*choice, "/") ? g_str_has_prefix (path, *choice + 1)
                                         : g_str_equal (path, *choice + 1)))
      best = *choice;
  return best[0] == '+';
}

static gboolean
passes_globs (const WeirSelection *self, const char *path, guint n_skipped)
{
  return !matches_any (self->exclude, path, n_skipped) &&
         (or_empty (self->include)[0] == NULL || matches_any (self->include, path, n_skipped));
}

static gboolean
is_too_deep (const WeirSelection *self, const char *path)
{
  guint depth = 0;

  for (const char *slash = strchr (path, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    depth++;
  return self->depth > 0 && depth > self->depth;
}

static gboolean
wants_file (const WeirSelection *self, const char *path)
{
  g_autofree char *type = NULL;

  if (is_too_deep (self, path) || !passes_globs (self, path, 1) || !is_chosen (self, path))
    return FALSE;
  if (or_empty (self->left_out_types)[0] == NULL && or_empty (self->only_types)[0] == NULL)
    return TRUE;

  type = weir_file_name_dup_extension (path);
  return weir_selection_wants_type (self, type != NULL ? type : "");
}

static gboolean
takes_as_folder (const WeirSelection *self, const char *zip_folder)
{
  return zip_folder != NULL &&
         (self->opens_zips ||
          g_strv_contains ((const char *const *) or_empty (self->opened_zips), zip_folder));
}

gboolean
weir_selection_wants_file (const WeirSelection *self, const char *path)
{
  g_autofree char *zip_folder = weir_zip_link_dup_folder (path);

  while (self != NULL && (takes_as_folder (self, zip_folder) || !wants_file (self, path)))
    self = self->other;
  return self != NULL;
}

gboolean
weir_selection_wants_type (const WeirSelection *self, const char *type)
{
  if (or_empty (self->only_types)[0] != NULL)
    return g_strv_contains ((const char *const *) self->only_types, type);
  return !g_strv_contains ((const char *const *) or_empty (self->left_out_types), type);
}

static gboolean
wants_folder (const WeirSelection *self, const char *folder)
{
  for (GStrv glob = or_empty (self->exclude); *glob != NULL; glob++)
    if ((g_str_has_suffix (*glob, "/") || g_str_has_suffix (*glob, "/*")) &&
        matches (*glob, folder, 1))
      return FALSE;

  for (GStrv choice = or_empty (self->choices); *choice != NULL; choice++)
    if (**choice == '+' && g_str_has_prefix (*choice + 1, folder))
      return TRUE;
  return is_chosen (self, folder);
}

gboolean
weir_selection_wants_folder (const WeirSelection *self, const char *folder)
{
  while (self != NULL && !wants_folder (self, folder))
    self = self->other;
  return self != NULL;
}

/* A zip is left out by its own name as well as by its folder's. */
static gboolean
opens_zip (const WeirSelection *self, const char *folder)
{
  static const char *const endings[] = { ".zip", ".ZIP" };

  if (!takes_as_folder (self, folder))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (endings) && or_empty (self->exclude)[0] != NULL; i++)
    {
      g_autofree char *path =
          g_strdup_printf ("%.*s%s", (int) strlen (folder) - 1, folder, endings[i]);

      if (matches_any (self->exclude, path, 1))
        return FALSE;
    }
  return wants_folder (self, folder);
}

gboolean
weir_selection_opens_zip (const WeirSelection *self, const char *folder)
{
  while (self != NULL && !(folder != NULL ? opens_zip (self, folder) : opens_any_zip (self)))
    self = self->other;
  return self != NULL;
}

gboolean
weir_selection_wants_listed (const WeirSelection *self, const char *path, const char *url)
{
  g_autofree char *member = weir_zip_link_dup_path (url);
  g_autofree char *folder = NULL;

  if (path == NULL)
    return !weir_selection_opens_zip (self, NULL);
  if (member == NULL || strlen (member) >= strlen (path))
    return weir_selection_wants_file (self, path);

  folder = g_strndup (path, strlen (path) - strlen (member));
  while (self != NULL && !(opens_zip (self, folder) && wants_file (self, path)))
    self = self->other;
  return self != NULL;
}

gboolean
weir_selection_wants_link (const WeirSelection *self, const char *url, const char *name)
{
  g_autofree char *path = NULL;
  g_autofree char *named = NULL;

  if (or_empty (self->include)[0] == NULL && or_empty (self->exclude)[0] == NULL)
    return TRUE;
  if (name != NULL && !g_str_has_suffix (name, "/"))
    return passes_globs (self, name, G_MAXUINT);

  path = weir_file_name_dup_url_path (url);
  if (path != NULL && name != NULL)
    named = g_strconcat (name, weir_file_name_get_base (path), NULL);
  return path == NULL || passes_globs (self, named != NULL ? named : path, G_MAXUINT);
}
